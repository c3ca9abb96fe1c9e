"""How a text differs from its earlier version, and so which of its statements an engine must plan."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from devloop.contracts.prd import Change, Input, Resent
from devloop.contracts.statements import LedgerEntry, Sort, Statement
from devloop.project.prd import Prd
from devloop.project.statements import stated_by
from devloop.text.shortlist import Shortlist
from devloop_pm.resent.history import History, histories
from devloop_pm.resent.ledgers import Original, Originals, sorted_before, without_guesses
from devloop_pm.resent.lines import Line, read_lines
from devloop_pm.resent.pairing import likeness
from devloop_pm.resent.versions import Version, earlier_version, lines_of

LIKE_A_REMOVED_LINE = 0.75


@dataclass(frozen=True, eq=False)
class OldLine:
    line: Line
    parent: Line | None
    original: Original
    is_former: bool = False
    """The earlier version lacked it, and a text before or beside that one had it."""

    @property
    def entry(self) -> LedgerEntry:
        return self.original.entry


class Differences:
    """Empty for a text that has no earlier version."""

    def __init__(self, prd: Prd | None = None, statements: Sequence[Statement] = ()) -> None:
        self.prd, self.statements = prd or Prd(), statements
        self.resent: Resent | None = None
        self.lines: Sequence[Line] = ()
        self.was: dict[int, OldLine] = {}
        """By number, the line that each new one was."""

        self.missing: list[OldLine] = []
        """The lines that the new text lacks. Only a whole version drops them."""

        self.changed: set[int] = set()
        """The lines of `was` that now say something else."""

        self.stale: dict[str, list[OldLine]] = {}
        """Requirement id → those of its lines that were changed or dropped."""

        self.kept: dict[int, Original] = {}
        """By number, the statements that keep what became of them before."""

        self.headings: set[int] = set()
        """The new header rows, and the new headings that have nothing new under them."""

        self.unsure: set[int] = set()
        """The statements that another text had, and that still wait to be sorted."""

        self._changes: Sequence[Change] = ()

    def compare(self, arrivals: Sequence[str], filename: str | None, changes: Sequence[Change]) -> None:
        """`arrivals` are the project's call ids, and `changes` its revisions, oldest first."""
        is_brief = self.prd.rev and (filename or self.statements[1:])
        self.lines, self._changes = read_lines(self.statements) if is_brief else (), changes
        if is_brief and (version := earlier_version(self.prd, arrivals, filename, self.lines)):
            self.resent = "whole" if version.is_whole else "excerpt"
            self._pair(version)
            self.changed = {number for number, old in self.was.items() if self._differs(self.lines[number - 1], old)}
            self._find_stale()
            self.kept = {
                number: old.original
                for number, old in self.was.items()
                if number not in self.changed and self.stale.keys().isdisjoint(old.entry.requirement_ids)
            }
            self._find_headings()
        # A statement that comes again, in any text, keeps the role that a person gave it.
        for number, original in sorted_before(self.prd, self.statements).items():
            if original.entry.guess:
                self.unsure.add(number)
            elif number not in self.was:
                self.kept[number] = original

    @cached_property
    def histories(self) -> dict[str, History]:
        return histories(self.prd, self._changes)

    @cached_property
    def settled(self) -> frozenset[int]:
        """The statements that need no plan."""
        return frozenset((*self.kept, *self.headings))

    @property
    def sorted_as(self) -> dict[int, Sort]:
        """By number, the roles that people gave to settled statements."""
        return {number: entry.sorted_as for number, (_, entry) in self.kept.items() if entry.sorted_as}

    @property
    def lost(self) -> list[str]:
        """The active requirements whose lines were changed or dropped."""
        return [key for key in self.stale if key in self.prd.wordings]

    @property
    def repeated(self) -> tuple[str, ...]:
        """The active requirements whose lines are unchanged."""
        entries = (old.entry for number, old in self.was.items() if number in self.kept)
        return tuple(requirement.id for entry in entries for requirement in stated_by(self.prd, entry))

    @property
    def withdrawn(self) -> tuple[str, ...]:
        """The background and the goals that are gone, as they were worded."""
        told = (old for old in self._gone if old.entry.role in ("background", "goal"))
        return tuple(old.entry.statement.text for old in told if old.line.key not in self._keys)

    @property
    def lapsed(self) -> tuple[Input, ...]:
        """The unsure statements that are gone, restated as ones that need no sorting."""
        waiting = {self.lines[number - 1].key for number in (*self.kept, *self.unsure)} if self.resent else ()
        return without_guesses(old.original for old in self._gone if old.entry.guess and old.line.key not in waiting)

    def leans_on_parent(self, old: OldLine) -> bool:
        """Whether its requirement took words from the lead-in or the label above it."""
        if old.parent is None or old.line.form == "row":
            return False
        opening = old.parent.text.rstrip(":： ")
        starts = (f"{opening}:", f"{opening}：", *[opening] * (old.parent.form != "heading"))
        texts = (self.histories[key].first.text for key in old.entry.requirement_ids)
        return any(text.startswith(starts) and not old.line.text.startswith(starts) for text in texts)

    @cached_property
    def _keys(self) -> set[str]:
        return {line.key for line in self.lines}

    @property
    def _gone(self) -> list[OldLine]:
        dropped = self.missing if self.resent == "whole" else []
        return [*dropped, *(self.was[number] for number in sorted(self.changed))]

    def _pair(self, version: Version) -> None:
        originals, sent = Originals(self.prd), version.sent
        old = [_old_line(version.lines, originals.of(sent, entry), entry) for entry in sent.ledger]
        self.was = {number: old[was - 1] for number, was in sorted(version.pairs.items())}
        paired = set(version.pairs.values())
        self.missing = [was for was in old if was.line.number not in paired]
        if added := [line for line in self.lines if line.number not in self.was and line.form != "heading"]:
            self._pair_with_former(added, list(_former_lines(originals, old)))

    def _pair_with_former(self, added: Sequence[Line], former: Sequence[OldLine]) -> None:
        """A line that comes back, as from an older version, is not new."""
        by_key, removed = {old.line.key: old for old in former}, Shortlist()
        for key, old in by_key.items():
            if self.prd.wordings.keys().isdisjoint(old.entry.requirement_ids):
                removed.add(key, old.line.text)
        for line in added:
            near = (key for key in removed.nearest(line.text, 1) if line.key not in by_key and key not in self._keys)
            key = next((key for key in near if likeness(line.text, by_key[key].line.text) >= LIKE_A_REMOVED_LINE), "")
            if found := by_key.get(key or line.key):
                self.was[line.number] = found

    def _differs(self, line: Line, old: OldLine) -> bool:
        entry, was = old.entry, old.line
        if line.form == "heading" and self.statements[line.number - 1].form == "row":
            return False
        is_gone = entry.became != "context" and self.prd.wordings.keys().isdisjoint(entry.requirement_ids)
        is_asked_anew = not entry.requirement_ids and line.priority not in ("unset", was.priority)
        if line.key != was.key or (is_gone and (old.is_former or is_asked_anew)):
            return True
        if line.kind is None or was.kind is None or entry.sorted_as:
            return False
        # Under another heading, the same words may be asked for where they were only told, or were ruled out.
        if was.kind == "out_of_scope" != line.kind or line.is_context != was.is_context:
            return True
        parent = self.lines[line.parent - 1] if line.parent else None
        return bool(parent and old.parent and parent.key != old.parent.key and self.leans_on_parent(old))

    def _find_headings(self) -> None:
        parents, above_news = set(), set()
        for line in reversed(self.lines):
            old = self.was.get(line.number)
            is_header = self.statements[line.number - 1].form == "row"
            is_bare = line.form == "heading" and line.number in parents and (is_header or line.number not in above_news)
            if line.number not in self.kept and is_bare and not (old and old.entry.requirement_ids):
                self.headings.add(line.number)
            elif line.number not in self.kept:
                above_news.add(line.parent)
            parents.add(line.parent)

    def _find_stale(self) -> None:
        """A requirement that the text says twice is not stale while either line stands."""
        standing = [old.entry for number, old in self.was.items() if number not in self.changed]
        stated = {key for entry in standing for key in entry.requirement_ids}
        repeated = {key for entry in standing if entry.became == "duplicate" for key in entry.requirement_ids}
        stale: dict[str, list[OldLine]] = defaultdict(list)
        for old in self._gone:
            for key in old.entry.requirement_ids:
                if key not in (stated if old.entry.became == "duplicate" else repeated):
                    stale[key].append(old)
        self.stale = dict(stale)


def _old_line(lines: Sequence[Line], original: Original, entry: LedgerEntry, *, is_former: bool = False) -> OldLine:
    line = lines[entry.statement.number - 1]
    return OldLine(line, lines[line.parent - 1] if line.parent else None, original, is_former)


def _former_lines(originals: Originals, version: Sequence[OldLine]) -> Iterator[OldLine]:
    """Those of any text that gave, or were refused, a requirement of which the version says nothing. Oldest first."""
    stated = {key for old in version for key in old.entry.requirement_ids}
    keys = {old.line.key for old in version}
    read: dict[str, Sequence[Line]] = {}
    for sent, entry in originals:
        is_decided = entry.requirement_ids or entry.became == "declined" or entry.sorted_as
        if is_decided and stated.isdisjoint(entry.requirement_ids):
            lines = read.get(sent.call_id) or read.setdefault(sent.call_id, lines_of(sent))
            if (old := _old_line(lines, Original(sent, entry), entry, is_former=True)).line.key not in keys:
                yield old
