"""One failure as a runner reports it: its message, and its stack in Python, JavaScript, Java or Go."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

LONGEST_LINE = 1000
CHAINS = ("The above exception was", "During handling of the above", "Caused by:", "[cause]:")

_ESCAPE = re.compile(r"(?:\x1b|#x1B|\ufffd|␛|\^\[)\[[0-9;?]*+[A-Za-z]|\x1b[\]_][^\x07\x1b\n]*+(?:\x07|\x1b\\)?")
_STAMP = r"(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d++)?(?:Z|[+-]\d\d:?\d\d)?"
_PREFIX = re.compile(
    r"\ufeff?(?:[\w.-]+[-_]\d+ ++\| ?)?"  # Docker Compose
    rf"(?:(?:[^\t]*+\t[^\t]*+\t\ufeff?)?(?:\[{_STAMP}\]:?|{_STAMP})(?: \d\d[OE]\+?)?(?: |$))?"  # CI
    r"(?:#\d++ \d++\.\d++ |[@\w/.-]++[: ]test[\w:-]*: |##\[error\])?"  # BuildKit; Turborepo and pnpm
)
_FRAMES = {
    "python": (
        r'[\s|]*+(?:E\s++)?File "(?P<path>[^"]++)", line (?P<line>\d{1,9})(?:, in (?P<function>.+))?',
        r"(?P<path>(?:[A-Za-z]:)?[^\s:][^:]*\.py):(?P<line>\d{1,9}):(?: in (?P<function>\S+)| .*)?",
    ),
    "java": (
        r"\s++(?:at )?(?:[\w.@$-]*+/){0,2}(?P<function>[\w.$<>]++)"
        r"\((?P<path>[\w$-]++\.(?:java|kt)):(?P<line>\d{1,9})\).*",
        r"\s++[\w.$]++ at (?P<path>\w++\.(?:java|kt)):(?P<line>\d{1,9})",
    ),
    "go": (r"\s++(?:Error Trace:\s++)?(?P<path>(?:[A-Za-z]:)?[^:]+\.go):(?P<line>\d{1,9})(?: \+0x\w++|: .*|:)?",),
    "script": (
        r"\s*+at (?:async )?(?P<function>[^(]+?) \((?P<path>.+?):(?P<line>\d{1,9})(?::\d++)?\)(?: \{)?",
        r"\s*+at (?:async )?(?P<path>.+?):(?P<line>\d{1,9}):\d++(?: \{)?",
        r"\s*+❯ (?:(?P<function>(?:new )?[^\s/\\]++) )?(?P<path>.+?):(?P<line>\d{1,9}):\d++",
    ),
}
_PATTERNS = [(language, re.compile(pattern)) for language, patterns in _FRAMES.items() for pattern in patterns]
_NUMBERED = re.compile(r":\d|, line \d")
_NOISE = re.compile(r"[\s\d>|^~_─⎯-]*+$|\s*+>?\s*+\d++ ?\||\s*+(?:Traceback \(|\[.*›)|.* ›.*──")


class RawFrame(NamedTuple):
    path: str
    line: int
    function: str
    language: str


class Reported(NamedTuple):
    test: str
    file: str
    """The test's file as the runner spells it, if it says."""
    message: str
    frames: tuple[RawFrame, ...]
    """The root cause's innermost frame first."""


def clean_lines(text: str) -> Iterator[str]:
    """Without colours, and without what CI systems put before each line."""
    for line in _ESCAPE.sub("", text).replace("\xa0", " ").splitlines():
        prefix = _PREFIX.match(line, 0, 300)
        yield line[prefix.end() if prefix else 0 :][:LONGEST_LINE].rstrip()


def frame_of(line: str) -> RawFrame | None:
    if _NUMBERED.search(line):
        for language, pattern in _PATTERNS:
            if found := pattern.fullmatch(line):
                path, function = found["path"], found.groupdict().get("function") or ""
                if language == "java":
                    path = "/".join([*function.split(".")[:-2], path])
                return RawFrame(path, int(found["line"]), function, language)
    return None


def reported(test: str, file: str, lines: Sequence[str], message: str = "") -> Reported:
    chain: list[list[RawFrame]] = [[]]
    for line in lines:
        if frame := frame_of(line):
            chain[-1].append(frame)
        elif line.lstrip().startswith(CHAINS):
            chain.append([])
    # Python prints the cause first and the innermost call last. The others do the opposite.
    if is_python := any(frame.language == "python" for part in chain for frame in part):
        frames = [frame for part in chain for frame in reversed(part)]
    else:
        frames = [frame for part in reversed(chain) for frame in part]
    return Reported(test, file, _message(lines, is_python) or message, tuple(dict.fromkeys(frames)))


def _message(lines: Sequence[str], is_python: bool) -> str:
    marked = [at for at, line in enumerate(lines) if line.startswith("E  ")]
    if marked:
        last = max((at for at, line in enumerate(lines[: marked[-1]]) if line.startswith(CHAINS)), default=0)
        said = [lines[at][1:] for at in marked if at >= last]
        return next((line for line in said if not line.startswith("    ") and not frame_of(line)), said[0]).strip()
    if is_python:
        last = max(at for at, line in enumerate(lines) if frame_of(line))
        return next((line for line in lines[last + 1 :] if line[:1].strip()), "")
    told = (line.strip() for line in lines if not _NOISE.match(line))
    first = next(told, "").removeprefix("=> ")
    if first.endswith(":"):
        first = f"{first} {next(told, '')}".strip()
    values = (line.strip() for line in lines if line.lstrip().startswith(("Expected: ", "Received: ")))
    return "; ".join([first, *list(values)[:2]])
