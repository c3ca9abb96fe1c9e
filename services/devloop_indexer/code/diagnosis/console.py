"""The failures in what a test runner printed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from devloop_indexer.code.diagnosis.traces import CHAINS, Reported, frame_of, reported

GAP = 8
"""The most lines between two frames of one trace."""

_HEADINGS = {
    "pytest": r"_++ (?P<test>[^_ ].*|_\S.*) _+",
    "unittest": r"(?:FAIL|ERROR): (?P<test>\w++ \(.*)",
    "jest": r"\s*+● (?!Console$)(?P<test>.+)",
    "vitest": r"\s*+FAIL\s++(?:\|[^|]*+\| |\S++  )?(?P<file>[^>\[]+?\.\w++)(?: > (?P<test>.+)| \[ .* \])",
    "unhandled": r"⎯++ (?P<test>Uncaught Exception|Unhandled Rejection) ⎯+",
    "playwright": r"\s*+\d++\) (?:\[[^]]*+\] › )?(?P<file>[^›]+?):\d++:\d++ › (?P<test>[^─]++)─*",
    "surefire": r"(?:\[ERROR\] )?(?!\[|Tests run:)(?P<test>\S.*?) (?:-- | )?Time elapsed: [^<]*+<<< \w++!",
    "junit 4": r"\d++\) (?P<test>[^(\s]++\([\w.$]++\))",
    "junit 5": r"\s++MethodSource \[className = '(?P<suite>[^']++)', methodName = '(?P<test>[^']++)'.*",
    "gradle": r"(?P<test>[^\s>][^>]*+> .+) FAILED",
    "go": r"\s*+--- FAIL: (?P<test>\S++) .*",
    "go output": r"=== (?:RUN|CONT|NAME)\s++(?P<test>\S++)",
}
_PATTERNS = [(runner, re.compile(pattern)) for runner, pattern in _HEADINGS.items()]
_ANY_HEADING = re.compile("|".join(re.sub(r"\(\?P<\w+>", "(?:", pattern) for pattern in _HEADINGS.values()))
_END = re.compile(
    r"={3,}|ok\s|⎯{3,}|\[(?:INFO|ERROR|WARNING)\]|\s*+(?:(?:PASS|FAIL)(?:\s|$)|Test Suites:|● Console|Retry #\d)"
    r"|\s*+(?:--- (?:PASS|SKIP)|\d++ (?:failed|flaky|passed)\b|JUnit \w++:)"
)
_JEST_FILE = re.compile(r"\s*+FAIL\s.*?(\S+\.[cm]?[jt]sx?)(?: \(.*\))?")
_PYTEST_SUMMARY = re.compile(r"(?:FAILED|ERROR) (?P<file>[^:]+?\.py)(?:::(?P<test>[^\[ ]++(?:\[.*?\])?))?(?: - (.*))?")
_PYTEST_SECTION = re.compile(r"={3,} |-{3,} \w")
_TRACE_START = re.compile(
    r"Traceback \(|panic: |Exception in thread|(?:Uncaught )?[\w.$]*(?:Error|Exception)(?:[: ]|$)"
)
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
    read: dict[int, Reported] = {}
    for block in blocks:
        if (block.runner == "go" and block.test in parents and not block.lines) or (block.file, block.test) in flaky:
            continue
        file, message = summary.pop(re.sub(r"^ERROR (at \w+ of|collecting) ", "", block.test), (block.file, ""))
        if id(block.lines) not in read:
            read[id(block.lines)] = reported("", "", block.lines, message)
        failures.append(read[id(block.lines)]._replace(test=block.test, file=file))
    # With --tb=line, pytest prints one place a failure, in the summary's order.
    places = [[line] for line in lines if frame_of(line)] if summary and not blocks else []
    for at, (test, (file, message)) in enumerate(summary.items()):
        failures.append(reported(test, file, places[at] if len(places) == len(summary) else (), message))
    return failures or list(_bare_traces(lines))


def _blocks(lines: Sequence[str]) -> list[_Block]:
    blocks: list[_Block] = []
    go_output: dict[str, list[str]] = {}
    current, file, after_heading, in_pytest = None, "", False, False
    for line in lines:
        # pytest quotes source and captured output, which can look like anything.
        if _ANY_HEADING.fullmatch(line) and (line[0] == "_" or not in_pytest):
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
            current, after_heading, in_pytest = block, True, runner == "pytest"
            continue
        after_heading = False
        if (_PYTEST_SECTION if in_pytest else _END).match(line):
            current, in_pytest = None, in_pytest and line[0] != "="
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
    runs: list[list[int]] = []
    for at in (at for at, line in enumerate(lines) if frame_of(line)):
        between = [line.lstrip() for line in lines[runs[-1][1] + 1 : at]] if runs else []
        chained = any(line.startswith(CHAINS) for line in between)
        if runs and (chained or (len(between) < GAP and not any(map(_TRACE_START.match, between)))):
            runs[-1][1] = at
        else:
            runs.append([at, at])
    end = 0
    for first, last in runs:
        above = range(first - 1, max(first - 2 * GAP, end) - 1, -1)
        start = next((at for at in above if _TRACE_START.match(lines[at].lstrip())), first)
        # Python gives its message after the last frame.
        end = last + 1
        yield reported("", "", lines[start : end + 4 * lines[last].lstrip().startswith("File ")])
