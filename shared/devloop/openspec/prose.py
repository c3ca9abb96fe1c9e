"""Any text as lines that neither OpenSpec nor a Markdown viewer takes for structure, and back."""

import re

NORMATIVE = re.compile(r"\b(?:SHALL|MUST)\b", re.ASCII)
"""ASCII word edges, as in OpenSpec, so that 系统SHALL支持 counts."""
SHORTEST_PURPOSE = 50

_PLACEHOLDER = re.compile(r"(?:TBD|TODO)\b|(?i:tbd|todo)[ \t]*(?:$|[\n:\-–—.,;()\[\]{}])")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\ufeff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ACTIVE = re.compile(
    r"""
      [\\`*\[\]<~$|] | \b_ | _\b | &(?=\#?\w+;)
    | ^[-+=>\#] | \#(?=\#|$)
    | (?<=<)!               # OpenSpec sees a comment's opening even behind a backslash
    | (?<=TBD\ )-           # and this in the Purpose that it writes as a placeholder
    """,
    re.VERBOSE,
)
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")


def tidy(text: str) -> str:
    """One line that UTF-8 can hold, with single spaces."""
    return " ".join(_INVISIBLE.sub(" ", _SURROGATE.sub("\ufffd", text)).split())


def tidy_lines(text: str) -> str:
    return "\n".join(filter(None, map(tidy, text.splitlines())))


def escape(text: str) -> str:
    """Each line becomes a paragraph."""
    return "\n\n".join(_ACTIVE.sub(r"\\\g<0>", line) for line in tidy_lines(text).split("\n"))


def unescape(text: str) -> str:
    return _ESCAPED.sub(r"\1", text)


def is_placeholder(purpose: str) -> bool:
    after = purpose.partition("TBD - created by archiving change ")[2]
    return bool(_PLACEHOLDER.match(purpose)) or ". Update Purpose after archive." in after


def fold(name: str) -> str:
    """Two names with one fold are a typing mistake, never two requirements."""
    return " ".join(name.lower().split())


def slug(text: str) -> str:
    """A folder name for a capability or a change. Different texts can share one."""
    name = "-".join(re.findall(r"[^\W_]+", text.lower()))[:48].strip("-")
    return name if name not in ("", "archive") else f"{name or 'untitled'}-1"
