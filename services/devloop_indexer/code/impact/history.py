"""The commits behind HEAD, with files under the names that they have now. Cached, and extended as HEAD moves on."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log, sqrt

from msgspec import Struct
from msgspec.structs import replace

from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.cache import load, save
from devloop_indexer.code.git import git
from devloop_indexer.code.impact.changes import changes_in
from devloop_indexer.code.search.terms import terms

VERSION = "history-1"
MOST_COMMITS = 3000
SWEEP = 50
"""A commit of more files is a reformat or an import, and says nothing of what belongs together."""
LONGEST_SUBJECT = 200
FEW_COMMITS = 100
"""In a shorter history a word is not common for being said once or twice."""


class Commit(Struct, frozen=True, array_like=True, gc=False):
    id: str
    subject: str
    terms: str
    """Between spaces, so that finding one is a substring test."""
    paths: tuple[str, ...]
    """Empty for a sweep."""


class _Saved(Struct):
    head: str
    shallow: str
    """Where a shallow clone ends, which a fetch can move while HEAD stays."""
    commits: list[Commit]


@dataclass(frozen=True)
class History:
    commits: Sequence[Commit]
    """Newest first."""
    notes: tuple[str, ...] = ()

    @cached_property
    def of_file(self) -> dict[str, list[int]]:
        """Each file's commits, as places in `commits`."""
        places = defaultdict(list)
        for place, commit in enumerate(self.commits):
            for path in commit.paths:
                places[path].append(place)
        return dict(places)

    def activity(self, half_life: int) -> dict[str, float]:
        """How much each file has changed. A commit counts half after `half_life` later ones."""
        worth = [0.5 ** (place / half_life) / sqrt(len(each.paths) or 1) for place, each in enumerate(self.commits)]
        return {path: sum(worth[place] for place in places) for path, places in self.of_file.items()}

    def like(self, weights: Mapping[str, float]) -> dict[int, float]:
        """The commits whose subject has some of the terms, each with the share of the terms' worth that it has."""
        scores: dict[int, float] = defaultdict(float)
        total = 0.0
        for term, weight in weights.items():
            if places := self._saying(term):
                worth = weight * log(1 + len(self.commits) / len(places))
                total += worth
                for place in places:
                    scores[place] += worth
        return {place: score / total for place, score in scores.items()}

    def rarity(self, term: str) -> float:
        """1 for a term that no subject has, and less the more have it."""
        count = max(len(self.commits), FEW_COMMITS)
        return log(1 + count / (1 + len(self._saying(term)))) / log(1 + count)

    def _saying(self, term: str) -> list[int]:
        spaced = f" {term} "
        return [place for place, commit in enumerate(self.commits) if spaced in commit.terms]

    def companions(self, path: str) -> dict[str, tuple[int, int]]:
        """The files that changed with it twice or more: in how many of its commits, and of how many."""
        places = self.of_file.get(path, [])
        together = Counter(other for place in places for other in self.commits[place].paths if other != path)
        return {other: (count, len(places)) for other, count in together.items() if count > 1}


def history_of(analysis: Analysis) -> History:
    state = git(analysis.root, "rev-parse", "--is-shallow-repository", "HEAD^{commit}")
    if state is None:
        return History([], ("There is no git history here, so only text and imports were used.",))
    is_shallow, head = state.decode().split()
    shallow = (git(analysis.root, "rev-list", "--count", head) or b"").decode() if is_shallow == "true" else ""
    file = analysis.cache / "history"
    saved = load(file, VERSION, _Saved)
    if saved is None or (saved.head, saved.shallow) != (head, shallow):
        commits = _read(analysis, head, None if shallow or not saved or saved.shallow else saved, bool(shallow))
        if commits is None:
            return History([], ("git could not read the history, so only text and imports were used.",))
        save(file, VERSION, saved := _Saved(head, shallow, commits))
    notes = ["This is a shallow clone; `git fetch --unshallow` gives the ranking more history."] if shallow else []
    if len(saved.commits) == MOST_COMMITS:
        notes.append(f"The newest {MOST_COMMITS:,} commits were used.")
    return History(saved.commits, tuple(notes))


def _read(analysis: Analysis, head: str, saved: _Saved | None, shallow: bool) -> list[Commit] | None:
    if saved and git(analysis.root, "merge-base", "--is-ancestor", saved.head, head) is None:
        saved = None
    command = ["log", "--no-merges", f"-{MOST_COMMITS}", "--format=%x00%x00%h %s", "--encoding=UTF-8", "--no-color"]
    command += ["--name-status", "-z", "--relative", "--no-ext-diff", "--no-textconv"]
    # The oldest commit of a shallow clone seems to add every file.
    command.append("--min-parents=1" if shallow else "--root")
    span = [f"{saved.head}..{head}" if saved else head, "--", *([] if (analysis.root / ".git").exists() else ["."])]
    # A partial clone lacks the contents that an inexact rename is told by.
    printed = git(analysis.root, *command, "-M", "-l200", *span)
    if printed is None and (printed := git(analysis.root, *command, "-M100%", *span)) is None:
        return None
    now: dict[str, str] = {}
    commits = list(_commits(printed, now))
    for old in saved.commits if saved else ():
        commits.append(replace(old, paths=tuple(now.get(path, path) for path in old.paths)))
    return commits[:MOST_COMMITS]


def _commits(printed: bytes, now: dict[str, str]) -> Iterator[Commit]:
    """Fills `now` with the present name of each file that was renamed."""
    for record in printed.decode(errors="replace").split("\0\0"):
        heading, _, rest = record.lstrip("\0").partition("\0")
        if not heading:
            continue
        name, _, subject = heading[:LONGEST_SUBJECT].partition(" ")
        changes = changes_in(rest.lstrip("\n"))
        paths = tuple(now.get(change.path, change.path) for change in changes)
        now |= {change.old_path: path for change, path in zip(changes, paths, strict=True) if change.old_path}
        yield Commit(name, subject, f" {' '.join(terms(subject))} ", paths if len(paths) <= SWEEP else ())
