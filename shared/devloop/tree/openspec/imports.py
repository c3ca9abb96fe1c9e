"""Main specs that come in from outside: joined as one document, and read back from it."""

import re
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

from devloop.contracts.prd import Frame
from devloop.openspec.bases import fingerprint
from devloop.openspec.parsing import SpecFile
from devloop.openspec.reading import read_spec

LONE_SPEC = "spec.md"
MARKER = "# OpenSpec capability: "
MARKED = re.compile(rf"^{MARKER}(.+)\n\n", re.MULTILINE)
_HEADER = re.compile(r"###\s*Requirement:", re.IGNORECASE)
_SECTION = "## Requirements\n"


class Span(NamedTuple):
    """A requirement: `text[start:end]` is its header and all that is under it."""

    name: str
    mark: str
    start: int
    end: int


class Told(NamedTuple):
    """What a requirement's block says, as the PRD holds it."""

    title: str
    text: str
    criteria: tuple[str, ...]


def join_specs(specs: Mapping[str, str]) -> str:
    return "\n\n".join(f"{MARKER}{capability}\n\n{text}" for capability, text in specs.items())


def is_import(text: str) -> bool:
    return MARKED.match(text) is not None


def split_specs(text: str) -> Iterator[tuple[Frame, list[Span]]]:
    marks = list(MARKED.finditer(text))
    for mark, end in zip(marks, [*(one.start() for one in marks[1:]), len(text)], strict=True):
        spec = SpecFile(text[mark.end() : end])
        if spec.blocks:
            lines = spec.document.lines
            starts = list(accumulate((len(line) + 1 for line in lines), initial=mark.end()))
            head, tail = text[mark.end() : starts[spec.blocks[0].at]], text[starts[spec.blocks[-1].end] : end]
            spans = [Span(one.name, fingerprint(one), starts[one.at], starts[one.end] - 1) for one in spec.blocks]
            yield Frame(capability=mark[1], head=head.rstrip(), tail=tail.strip()), spans


def as_spec(block: str) -> str:
    return _SECTION + block


def told_by(quote: str) -> Told | None:
    """None unless the quote is one whole requirement of a spec."""
    if not _HEADER.match(quote) or len(found := read_spec(as_spec(quote)).requirements) != 1:
        return None
    (one,) = found
    criteria = (
        f"{each.name}: {' '.join(f'{step.keyword} {step.text}' for step in each.steps)}" for each in one.scenarios
    )
    return Told(one.name, " ".join(one.text.split()) or one.name, tuple(text.strip() for text in criteria))


def imported(text: str, quote: str) -> Told | None:
    """For a requirement that came from a spec and has not been reworded since."""
    told = told_by(quote)
    return told if told and told.text == text else None
