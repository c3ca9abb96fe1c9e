"""Recall@10 of a commit's files from its subject: `devloop code impact` beside plain BM25.

python -m bench.code_quality --repo DIR --cases FILE
python -m bench.code_quality --repo DIR --suffixes .go --windows 5 [--save FILE]
"""

import argparse
import json
import os
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from math import log
from pathlib import Path
from statistics import fmean, stdev
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from devloop_indexer.code.analysis import Analysis, analyze
from devloop_indexer.code.impact import impact_of_requirement
from devloop_indexer.code.impact.changes import changes_in
from devloop_indexer.code.languages import is_test
from devloop_indexer.code.search.terms import terms

CUTOFF, WINDOW, CASES, MOST_FILES = 10, 33, 30, 10
K1, B = 1.2, 0.75

_TYPED = re.compile(r"(?:feat|fix)\b(?:[(\[](.*?)[)\]])?!?\s*[:：]?\s*(.*)", re.IGNORECASE)
_PULL_REQUEST = re.compile(r"\s*\(#\d+\)")

Window = dict[str, Any]


class Bm25:
    """Okapi BM25 over path and content as one text, with the product's own identifier splitting and stemming."""

    def __init__(self, analysis: Analysis, paths: list[str]) -> None:
        self._counts = {path: Counter(terms(f"{path}\n{analysis.text(path)}")) for path in paths}
        mean = fmean(counts.total() for counts in self._counts.values())
        self._damping = {path: K1 * (1 - B + B * counts.total() / mean) for path, counts in self._counts.items()}

    def rank(self, text: str) -> list[str]:
        scores: dict[str, float] = {}
        for term in dict.fromkeys(terms(text)):
            holders = {path: counts[term] for path, counts in self._counts.items() if term in counts}
            rarity = log(1 + (len(self._counts) - len(holders) + 0.5) / (len(holders) + 0.5))
            for path, count in holders.items():
                scores[path] = scores.get(path, 0) + rarity * count * (K1 + 1) / (count + self._damping[path])
        return sorted(scores, key=lambda path: -scores[path])


def _git(repo: Path, *arguments: str) -> str:
    return subprocess.run(["git", "-C", repo, *arguments], capture_output=True, check=True).stdout.decode(
        errors="replace"
    )


def _candidates(repo: Path, head: str, under: str, suffixes: tuple[str, ...], typed: bool) -> Iterator[dict[str, Any]]:
    """Commits that modify or delete 1-10 source files, newest first."""
    for line in _git(repo, "log", "--first-parent", "--min-parents=1", "--format=%H %s", head, "--").split("\n")[:-1]:
        commit, _, subject = line.partition(" ")
        parts = _TYPED.match(subject)
        if subject.startswith("Merge ") or (typed and not parts):
            continue
        changes = changes_in(_git(repo, "diff", "--name-status", "-z", "--no-renames", f"{commit}^", commit))
        paths = [each.path for each in changes if each.status != "added" and not is_test(each.path)]
        paths = [path for path in paths if path.startswith(under) and path.endswith(suffixes)]
        if 1 <= len(paths) <= MOST_FILES:
            text = _PULL_REQUEST.sub("", " ".join(filter(None, parts.groups())) if parts else subject)
            yield {"commit": commit, "subject": subject, "requirement": text, "gold": paths}


def windows(repo: Path, head: str, under: str, suffixes: tuple[str, ...], *, typed: bool = True) -> Iterator[Window]:
    """Each 33 commits give the oldest 30 that change a file of their base, the parent of the oldest."""
    candidates = _candidates(repo, head, under, suffixes, typed)
    while len(batch := list(islice(candidates, WINDOW))[::-1]) == WINDOW:
        base = _git(repo, "rev-parse", f"{batch[0]['commit']}^").strip()
        present = set(_git(repo, "ls-tree", "-r", "-z", "--name-only", base).split("\0"))
        cases = [case | {"gold": gold} for case in batch if (gold := [p for p in case["gold"] if p in present])]
        yield {"base_commit": base, "cases": [case for case in cases if case["requirement"].strip()][:CASES]}


@contextmanager
def cut_at(repo: Path, base: str) -> Iterator[Analysis]:
    """A new repository whose only history is that of `base`, with an empty cache."""
    with TemporaryDirectory() as scratch, patch.dict(os.environ, XDG_CACHE_HOME=f"{scratch}/cache"):
        objects = _git(repo, "rev-parse", "--path-format=absolute", "--git-path", "objects")
        _git(Path(scratch), "init", "-q", "cut")
        cut = Path(scratch, "cut")
        (cut / ".git/objects/info/alternates").write_text(objects)
        _git(cut, "update-ref", "--no-deref", "HEAD", base)
        _git(cut, "read-tree", base)
        # A mirror may lack its largest files, which is no reason to stop.
        subprocess.run(["git", "-C", cut, "checkout-index", "-a"], capture_output=True, check=False)
        yield analyze(cut)


def recalls(repo: Path, window: Window) -> Iterator[dict[str, float]]:
    with cut_at(repo, window["base_commit"]) as analysis:
        suffixes = tuple({Path(path).suffix for case in window["cases"] for path in case["gold"]})
        sources = [path for path in analysis.files if path.endswith(suffixes) and not is_test(path)]
        everything, told = Bm25(analysis, list(analysis.files)), Bm25(analysis, sources)
        for case in window["cases"]:
            text, gold = case["requirement"], set(case["gold"])
            rankings = {
                "devloop": [file.path for file in impact_of_requirement(analysis, text, limit=CUTOFF).files],
                "bm25_sources": told.rank(text),
                "bm25_all_files": everything.rank(text),
            }
            yield {name: len(gold.intersection(paths[:CUTOFF])) / len(gold) for name, paths in rankings.items()}


def _summary(rows: list[dict[str, float]]) -> dict[str, float]:
    """The lead is over `bm25_sources`, which is told the suffixes of the answers and that none is a test."""
    leads = [row["devloop"] - row["bm25_sources"] for row in rows]
    figures = {name: fmean(row[name] for row in rows) for name in rows[0]} | {"lead": fmean(leads)}
    figures["lead_standard_error"] = stdev(leads) / len(leads) ** 0.5 if len(leads) > 1 else 0
    return {"cases": len(rows)} | {name: round(value, 3) for name, value in figures.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repo", type=Path, required=True, help="a full clone; it is only read")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--cases", type=Path, help="a window of cases, or a list of them")
    source.add_argument("--suffixes", nargs="+", help="build cases from the commits that change such files")
    parser.add_argument("--under", default="", help="count only the files in this folder, such as src/")
    parser.add_argument("--head", default="HEAD")
    parser.add_argument("--windows", type=int, default=1, help="how many windows of 30 cases, going back in time")
    parser.add_argument("--any-subject", action="store_true", help="for a history with no feat: and fix: subjects")
    parser.add_argument("--save", type=Path, help="write the cases here instead of scoring them")
    given = parser.parse_args()
    if given.cases:
        read = json.loads(given.cases.read_text())
        chosen = read if isinstance(read, list) else [read]
    else:
        built = windows(given.repo, given.head, given.under, tuple(given.suffixes), typed=not given.any_subject)
        chosen = list(islice(built, given.windows))
    if not chosen:
        parser.error(f"fewer than {WINDOW} commits fit; try --any-subject, or other --suffixes")
    if given.save:
        given.save.write_text(json.dumps(chosen, indent=1, ensure_ascii=False))
        return
    rows: list[dict[str, float]] = []
    for window in chosen:
        rows += (scored := list(recalls(given.repo, window)))
        print(json.dumps({"base_commit": window["base_commit"][:10]} | _summary(scored)), flush=True)
    print(json.dumps(_summary(rows)))


if __name__ == "__main__":
    main()
