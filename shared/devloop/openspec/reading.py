"""Specs and proposals as plain text, whoever wrote them."""

import re
from typing import cast

from devloop.openspec.document import Document
from devloop.openspec.model import Keyword, Requirement, Scenario, Spec, Step
from devloop.openspec.parsing import Block, SpecFile
from devloop.openspec.prose import unescape
from devloop.openspec.writing import PURPOSE_LEADS, SHALL_LEADS

_BULLET = re.compile(r"[-*+]\s+")
_KEYWORD = re.compile(r"\*\*((?i:GIVEN|WHEN|THEN|AND))[:：]?\*\*|(GIVEN|WHEN|THEN|AND)\b", re.ASCII)


def read_spec(text: str) -> Spec:
    spec = SpecFile(text)
    purpose = spec.document.under(spec.document.find("purpose"))
    return Spec(_unled(purpose, PURPOSE_LEADS), tuple(map(_requirement, spec.blocks)))


def read_proposal(text: str) -> tuple[str, str]:
    """Why, and what changes."""
    document = Document(text)
    return unescape(document.under(document.find("why"))), unescape(document.under(document.find("what changes")))


def _requirement(block: Block) -> Requirement:
    end = next((heading.at for heading in block.headings if heading.level == 4), block.end)
    text = "\n".join(block.document.lines[block.at + 1 : end]).strip()
    scenarios = tuple(Scenario(unescape(name), _steps(body)) for name, body in block.scenarios)
    return Requirement(unescape(block.name), _unled(text, SHALL_LEADS), scenarios)


def _steps(body: str) -> tuple[Step, ...]:
    """A line that opens with no keyword goes on with the step before it."""
    steps: list[tuple[str, list[str]]] = []
    for line in filter(None, map(str.strip, body.split("\n"))):
        bullet = _BULLET.match(line)
        rest = line[bullet.end() :] if bullet else line
        if keyword := _KEYWORD.match(rest):
            steps.append(((keyword[1] or keyword[2]).upper(), [rest[keyword.end() :].lstrip(":：")]))
        elif steps:
            steps[-1][1].append(line)
        else:
            steps.append(("GIVEN", [rest]))
    return tuple(Step(cast(Keyword, word), unescape(" ".join(lines))) for word, lines in steps)


def _unled(text: str, leads: tuple[str, str]) -> str:
    first, _, rest = text.partition("\n")
    return unescape(rest if first in leads else text)
