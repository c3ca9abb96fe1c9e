"""The single tests in a test file, found by the conventions of pytest, Jest and its like, Go and JUnit."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

_TITLE = r"""\(\s*(?:"(?P<a>[^"\n]+)"|'(?P<b>[^'\n]+)'|`(?P<c>[^`\n]+)`)"""
_START = re.compile(
    r"^[ \t]*+(?P<marks>(?:@.*\n[ \t]*+){0,10})(?:"
    r"(?:async )?def (?P<python>test\w*)|func (?:\([^()\n]*\) )?(?P<go>Test\w+)|(?:public )?void (?P<java>\w+)\(|"
    r"(?:public )?class (?P<suite>\w*Test\w*)|"
    rf"(?P<call>(?:x?it|x?test|x?describe|t\.Run)(?:\.\w+)*)(?:\([^()]{{0,500}}\))?{_TITLE})",
    re.MULTILINE,
)
_SKIPPED = re.compile(r"^x|\.(skip|todo|fixme)\b|@(Disabled|Ignore|skip)\b")


class Case(Struct, frozen=True):
    title: str
    group: str
    """The titles of the `describe` blocks or the class around it."""
    line: int
    body: str


def cases_in(text: str) -> Iterator[Case]:
    """Tests that are always skipped are left out."""
    groups: list[tuple[int, str, bool]] = []
    line, counted = 1, 0
    for found, following in pairwise([*_START.finditer(text), None]):
        assert found
        line += text.count("\n", counted, found.end("marks"))
        counted = found.end("marks")
        depth = found.start("marks") - found.start()
        groups = [group for group in groups if group[0] < depth]
        title = next(filter(None, found.group("python", "go", "java", "suite", "a", "b", "c")))
        marks, call = found["marks"], found["call"] or ""
        skipped = bool(_SKIPPED.search(call or marks)) or any(off for _, _, off in groups)
        body = text[found.start() : following.start() if following else None]
        is_group = found["suite"] or "describe" in call
        if not (is_group or skipped or (found["java"] and "Test" not in marks and not title.startswith("test"))):
            described = re.search(r'@DisplayName\("(.*)"\)', marks) or re.search(r':\n\s*"""(.+)', body[:500])
            title += f" ({described[1].strip(chr(34))})" if described else ""
            yield Case(title, " ".join(name for _, name, _ in groups), line, body)
        groups.append((depth, title, skipped))
