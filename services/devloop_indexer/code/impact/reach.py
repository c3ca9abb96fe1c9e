"""Who uses a set of files, however far away, and which tests that leads to."""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from posixpath import basename, commonpath, dirname, splitext

from msgspec import Struct

from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.impact.history import History
from devloop_indexer.code.impact.model import AffectedTest, Priority
from devloop_indexer.code.kinds import is_runnable_test
from devloop_indexer.code.languages import SCRIPTS, language_of

OFTEN = 0.3
"""The share of a file's commits that another must be in to count as changing with it."""

_TEST_AFFIX = re.compile(r"^test_|[._-](test|spec|cy|e2e)(-d)?$|(?<=[a-z\d])(Tests?|IT)$")


class Step(Struct, frozen=True):
    distance: int
    via: str
    """The file that it imports."""
    origin: str

    def __str__(self) -> str:
        link = "depends on" if self.distance > 1 else "is implemented by"
        return f"imports {self.via}" + (f", which {link} {self.origin}" if self.via != self.origin else "")


def reach(
    analysis: Analysis, origins: Iterable[str], stale: Mapping[str, Sequence[str]] | None = None
) -> dict[str, Step]:
    """Nearest first, starting with the origins themselves. `stale` has importers that the graph no longer shows."""
    files, followed = analysis.files, set[str]()
    steps = {path: Step(0, path, path) for path in origins}
    waiting = deque(steps)
    while waiting:
        path = waiting.popleft()
        users = [(user, path) for user in (*analysis.importers.get(path, ()), *(stale or {}).get(path, ()))]
        # Who calls an interface runs its implementations. They do not run each other.
        for via in files[path].implements if path in files else ():
            if via not in followed and not files[path].is_test:
                followed.add(via)
                users += [(user, via) for user in analysis.importers[via] if via not in files[user].implements]
        for user, via in users:
            if user not in steps:
                steps[user] = Step(steps[path].distance + 1, via, steps[path].origin)
                waiting.append(user)
    return steps


def companions(analysis: Analysis, history: History, origins: Iterable[str]) -> dict[str, tuple[float, str]]:
    """The files that often change with one of the origins: how often, and the evidence."""
    found: dict[str, tuple[float, str]] = {}
    for origin in origins:
        for path, (count, total) in history.companions(origin).items():
            if path in analysis.files and count / total >= max(OFTEN, found.get(path, (0, ""))[0]):
                found[path] = count / total, f"changed with {origin} in {count} of its {total} commits"
    return found


def namesakes(analysis: Analysis, paths: Collection[str]) -> dict[str, list[str]]:
    """The tests that are named after each file. Of two files with one name, a test belongs to the nearer."""
    tests: dict[tuple[str, str], list[str]] = defaultdict(list)
    sources: dict[tuple[str, str], list[str]] = defaultdict(list)
    for path in dict.fromkeys([*analysis.files, *paths]):
        is_test = path in analysis.files and is_runnable_test(analysis.files[path])
        (tests if is_test else sources)[_subject(path)].append(path)
    found = defaultdict(list)
    for subject in dict.fromkeys(map(_subject, paths)):
        in_folder = defaultdict(list)
        for path in sources[subject]:
            for folder in set(path.split("/")[:-1]):
                in_folder[folder].append(path)
        for test in tests.get(subject, ()):
            # A thousand folders may each have a `service.ts`, so a test's rarest folder narrows the choice first.
            rivals = min(filter(None, map(in_folder.get, test.split("/")[:-1])), key=len, default=sources[subject])
            nearness = {path: _shared(test, path) for path in rivals}
            nearest = max(nearness.values(), default=None)
            for path in (path for path, near in nearness.items() if near == nearest):
                found[path].append(test)
    return dict(found)


def affected_tests(
    analysis: Analysis,
    steps: Mapping[str, Step],
    others: Iterable[AffectedTest] = (),
    relevance: Mapping[str, float] | None = None,
) -> tuple[AffectedTest, ...]:
    """P0 tests an origin, P1 a file that imports one, and P2 anything further. A test keeps its best priority."""
    runnable = dict.fromkeys(path for path, file in analysis.files.items() if is_runnable_test(file))
    named_after = namesakes(analysis, steps)
    named, importing = [], []
    for path, step in steps.items():
        suffix = f", which depends on {step.origin}" if step.distance else ""
        if path in runnable:
            why = str(step) if step.distance else "is itself changed"
            importing.append(AffectedTest(path, _priority(step.distance - 1), why))
        elif basename(path) == "conftest.py":
            below = (test for test in runnable if test.startswith(path.removesuffix("conftest.py")))
            why = f"has the fixtures of {path}{suffix}"
            importing += [AffectedTest(test, _priority(step.distance + 1), why) for test in below]
        else:
            why = f"is named after {path}{suffix}"
            named += [AffectedTest(test, _priority(step.distance), why) for test in named_after.get(path, ())]
    importing.sort(key=lambda each: -(relevance or {}).get(each.path, 0))
    best: dict[str, AffectedTest] = {}
    for each in sorted([*named, *importing, *others], key=lambda each: each.priority):
        if each.path in runnable:
            best.setdefault(each.path, each)
    return tuple(best.values())


def _priority(distance: int) -> Priority:
    return "P0" if distance <= 0 else "P1" if distance == 1 else "P2"


def _subject(path: str) -> tuple[str, str]:
    """The same for a file and for a test that is named after it."""
    name = _TEST_AFFIX.sub("", splitext(basename(path))[0])
    if name in {"index", "__init__"}:
        name = basename(dirname(path).removesuffix("/__tests__"))
    language = language_of(path)
    return re.sub(r"[_.-]", "", name).lower(), "script" if language in SCRIPTS else language


def _shared(test: str, path: str) -> tuple[int, int]:
    """How near two files are, also when tests mirror the source's folders."""
    return len(set(test.split("/")[:-1]) & set(path.split("/")[:-1])), len(commonpath([test, path]))
