"""The failures in what a test runner printed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from devloop_indexer.code.diagnosis.traces import Reported, frame_of, reported

_HEADINGS = {
    "pytest": r"_++ (?P<test>[^_ ].*|_\S.*) _+",
    "unittest": r"(?:FAIL|ERROR): (?P<test>\w++ \(.*)",
    "jest": r"\s*+● (?!Console$)(?P<test>.+)",
    "vitest": r"\s*+FAIL\s++(?:\|[^|]*+\| |\S++  )?(?P<file>[^>\[]+?\.\w++)(?: > (?P<test>.+)| \[ .* \])",
    "unhandled": r"⎯++ (?P<test>Uncaught Exception|Unhandled Rejection) ⎯+",
    "playwright": r"\s*+\d++\) (?:\[[^]]*+\] › )?(?P<file>[^›]+?):\d++:\d++ › (?P<test>[^─]++)─*",
    "surefire": r"(?:\[ERROR\] )?(?!\[|Tests run:)(?P<test>\S.*?)\s(?:-- | )?Time elapsed: [^<]*+<<< (?:FAILURE|ERROR)!",
    "junit 4": r"\d++\) (?P<test>[^(\s]++\([\w.$]++\))",
    "junit 5": r"\s++MethodSource \[className = '(?P<suite>[^']++)', methodName = '(?P<test>[^']++)'.*",
    "gradle": r"(?P<test>[^\s>][^>]*+> .+) FAILED",
    "go": r"\s*+--- FAIL: (?P<test>\S++) .*",
    "go output": r"=== (?:RUN|CONT|NAME)\s++(?P<test>\S++)",
}
_PATTERNS = [(runner, re.compile(pattern)) for runner, pattern in _HEADINGS.items()]
_ANY_HEADING = re.compile("|".join(re.sub(r"\(\?P<\w+>", "(?:", pattern) for pattern in _HEADINGS.values()))
_END = re.compile(
    r"={3,}|-{3,} \w|⎯{3,}|\[(?:INFO|ERROR|WARNING)\]|\s*+(?:(?:PASS|FAIL|ok)\b|Test Suites:|● Console|Retry #\d)"
    r"|\s*+(?:--- (?:PASS|SKIP)|\d++ (?:failed|flaky|passed)\b|JUnit \w++:)"
)
_JEST_FILE = re.compile(r"\s*+FAIL\s.*?(\S+\.[cm]?[jt]sx?)(?: \(.*\))?")
_PYTEST_SUMMARY = re.compile(r"(?:FAILED|ERROR) (?P<file>[^:]+?\.py)(?:::(?P<test>[^\[ ]++(?:\[.*?\])?))?(?: - (.*))?")
_TALLY = re.compile(r"\s++\d++ (failed|flaky|passed|skipped|interrupted|did not run)\b")


@dataclass
class _Block:
    runner: str
    test: str
    file: str
    lines: list[str] = field(default_factory=list)


def printed_failures(lines: Sequence[str]) -> list[Reported]:
    blocks = _blocks(lines)
    flaky = set(_flaky(lines))
    summary = {
        (found["test"] or found["file"]).replace("::", ".", 1 if "[" in line else -1): (found["file"], found[3] or "")
        for line in lines
        if (found := _PYTEST_SUMMARY.fullmatch(line))
    }
    # Go names a test again for each subtest that fails.
    parents = {block.test.rpartition("/")[0] for block in blocks if block.runner == "go"}
    failures = []
    for block in blocks:
        if (block.runner == "go" and block.test in parents and not block.lines) or (block.file, block.test) in flaky:
            continue
        file, message = summary.pop(re.sub(r"^ERROR (at \w+ of|collecting) ", "", block.test), (block.file, ""))
        failures.append(reported(block.test, file, block.lines, message))
    failures += [reported(test, file, (), message) for test, (file, message) in summary.items()]
    return failures or list(_bare_traces(lines))


def _blocks(lines: Sequence[str]) -> list[_Block]:
    blocks: list[_Block] = []
    go_output: dict[str, list[str]] = {}
    current, file, after_heading = None, "", False
    for line in lines:
        if _ANY_HEADING.fullmatch(line):
            runner, said = next((name, found.groupdict()) for name, one in _PATTERNS if (found := one.fullmatch(line)))
            test = ".".join(filter(None, [said.get("suite"), said["test"] or said["file"]])).strip()
            block = _Block(runner, test, said.get("file") or (file if runner == "jest" else ""))
            if runner == "go output":
                block.lines = go_output.setdefault(test, [])
            else:
                blocks.append(block)
            if runner == "go":
                block.lines = go_output.pop(test, [])
            elif runner == "vitest" and after_heading and current:
                # Vitest prints one error under the headings of all the tests that share it.
                block.lines = current.lines
            current, after_heading = block, True
            continue
        after_heading = False
        if _END.match(line):
            current = None
            file = found[1] if (found := _JEST_FILE.fullmatch(line)) else file
        elif current:
            current.lines.append(line)
    return blocks


def _flaky(lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Playwright prints the failed attempts of tests that passed in the end, and lists those last."""
    heading, listing = re.compile(_HEADINGS["playwright"]), False
    for line in lines:
        if tally := _TALLY.match(line):
            listing = tally[1] == "flaky"
        elif listing and (found := heading.fullmatch(f"1) {line.strip()}")):
            yield found["file"], found["test"].strip()


def _bare_traces(lines: Sequence[str]) -> Iterator[Reported]:
    """Stack traces with no runner around them, as in a crash or a server's log."""
    start = last = None
    for at, line in enumerate([*lines, *[""] * 8]):
        if frame_of(line):
            if start is None:
                above = range(at - 1, max(at - 7, last or -1), -1)
                start = next((one for one in above if re.search(r"Error|Exception|^panic", lines[one])), at)
            last = at
        elif start is not None and last is not None:
            chained = line.startswith("Traceback") and any("above exception" in one for one in lines[at - 2 : at])
            if chained:
                last = at
            elif (
                at - last > 7
                or line.startswith("Traceback")
                or re.match(r"[\w.$]*(Error|Exception)\b", line)
                and frame_of("".join(lines[at + 1 : at + 2]))
            ):
                yield reported("", "", lines[start:at])
                start = None
