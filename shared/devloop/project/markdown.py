"""People's and models' words as Markdown that shows them, and does nothing else."""

import re

_MARKUP = re.compile(
    r"""
      [\\`*\[\]<|~${]                   # `$` is maths, and `{` a diff on GitLab
    | (?<![^\W_])_ | _(?![^\W_])        # inside a word it is no emphasis
    | &(?=\#?\w+;)
    | :(?=//) | (?<=www)\.              # a bare link would swallow the backslash that follows it
    | ^[-+=>:/\#]                       # blocks, and GitLab's quick actions
    | \#$                               # a heading drops these at its end
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")
_REFERENCE = re.compile(r"[@#!%&~](?=[\w\"\\])|\bGH-(?=\d)|/(?=\d)|\[(?=\w)", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1b\x7f]")


def one_line(text: str) -> str:
    return " ".join(_CONTROL.sub(" ", text).split())


def inline(text: str) -> str:
    """One line, for a heading, a list item, a table cell, a link's label or a paragraph."""
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", one_line(text)))


def paragraphs(text: str) -> str:
    """Each line as a paragraph."""
    return "\n\n".join(filter(None, map(inline, text.splitlines())))


def code(text: str) -> str:
    ticks, pad = _ticks(text := one_line(text) or " ", 1), " " * ("`" in text)
    return f"{ticks}{pad}{text}{pad}{ticks}"


def fenced(text: str, language: str = "") -> str:
    return f"{(fence := _ticks(text, 3))}{language}\n{text}\n{fence}"


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def quiet(text: str) -> str:
    """For a pull request, where a forge acts on `@name`, `closes #1`, an issue's address and `[skip ci]`.

    Forges look for those in the rendered text, so a backslash does not stop them. A zero-width space does.
    """
    return _REFERENCE.sub("\\g<0>\u200b", text)
