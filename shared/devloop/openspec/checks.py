"""The rules that one spec file must keep, whatever else is in the folder."""

import re
from collections.abc import Iterator

from devloop.openspec.document import Document
from devloop.openspec.findings import Finding, Place
from devloop.openspec.parsing import DELTA_SECTIONS, Block, DeltaFile, Mention, SpecFile, blocks_in
from devloop.openspec.prose import NORMATIVE, SHORTEST_PURPOSE, fold, is_placeholder

_ADD_A_SCENARIO = 'Add "#### Scenario: Name", with "- **WHEN** …" and "- **THEN** …" under it.'
_NEARLY_A_HEADER = re.compile(
    r"""
      \s*+ (?:[-*+]\s*+)? (?:(?:FROM|TO)[:：]\s*+)? `? \#{2,4} \s*+ Requirement (?:\s*+[：﹕︓]|\s++:)
    | \s*+ (?:[-*+]\s*+)? (?:FROM|TO)： \s*+ `? \#{3}
    | \ {1,3} \#{3} \s*+ Requirement:
    | \#{3} \s*+ 需求 \s*+ [:：]
    """,
    re.VERBOSE | re.IGNORECASE,
)


def check_spec(place: Place, spec: SpecFile) -> Iterator[Finding]:
    document = spec.document
    yield from _check_headers(place, document)
    yield from _check_purpose(place, document)
    for top, _ in document.sections():
        if fold(top.title) in DELTA_SECTIONS:
            remedy = 'Keep all of a main spec\'s requirements under "## Requirements".'
            yield place.error("structure", top.at, f'"## {top.title}" belongs in a change.', remedy)
    if (section := document.find("requirements")) is None:
        yield place.error("structure", 0, "There is no Requirements section.", 'Add "## Requirements".')
        return
    if not (children := document.children(section)):
        yield place.error("structure", section.at, "There is no requirement.", 'Add "### Requirement: Name".')
    for child in children:
        if not any(map(document.under, document.children(child))):
            yield place.error("scenario", child.at, f'"{child.title}" has no scenario.', _ADD_A_SCENARIO)
    for block in _outside(document, spec.blocks):
        message = f'"{block.name}" is outside the Requirements section, where nothing reads it.'
        yield place.error("structure", block.at, message, 'Move it under "## Requirements".')
    yield from _check_repeats(place, "this spec", [Mention(block.name, block.at) for block in spec.blocks])
    for block in spec.blocks:
        yield from _check_statement(place, block)


def check_delta(place: Place, delta: DeltaFile) -> Iterator[Finding]:
    document = delta.document
    yield from _check_headers(place, document)
    if not delta.sections:
        remedy = 'Add one, such as "## ADDED Requirements", or move the file out of specs/.'
        yield place.error("structure", 0, "There is no delta section.", remedy)
    elif not delta:
        remedy = 'Add "### Requirement: Name" under it.'
        yield place.error("structure", delta.sections[0][1], "No delta section holds a requirement.", remedy)
    for side in delta.unpaired:
        remedy = "Write each rename as a FROM: line and then its TO: line."
        yield place.error("structure", side.at, f'"{side.name}" is only half of a rename.', remedy)
    sections = [(verb, start, end, blocks_in(document, start, end)) for verb, start, end in delta.sections]
    for block in _outside(document, [block for *_, blocks in sections for block in blocks]):
        message = f'"{block.name}" is in no delta section, so it is not applied.'
        yield place.warning("structure", block.at, message, 'Move it under one, such as "## ADDED Requirements".')
    for verb, start, end, blocks in sections:
        headers = {block.at for block in blocks}
        for heading in document.headings_in(start, end):
            if verb in ("ADDED", "MODIFIED") and heading.level == 3 and heading.at not in headers:
                remedy = 'If it should be, write "### Requirement: Name".'
                yield place.note("structure", heading.at, f'"### {heading.title}" is not a requirement.', remedy)
    for block in (*delta.added, *delta.modified):
        yield from _check_statement(place, block)
        if not any(body for _, body in block.scenarios):
            yield place.error("scenario", block.at, f'"{block.name}" has no scenario.', _ADD_A_SCENARIO)
    yield from _check_clashes(place, delta)


def _check_clashes(place: Place, delta: DeltaFile) -> Iterator[Finding]:
    entries = {
        "ADDED": [Mention(block.name, block.at) for block in delta.added],
        "MODIFIED": [Mention(block.name, block.at) for block in delta.modified],
        "REMOVED": delta.removed,
        "RENAMED FROM": [old for old, _ in delta.renamed],
        "RENAMED TO": [new for _, new in delta.renamed],
    }
    for section, mentions in entries.items():
        yield from _check_repeats(place, section, mentions)
    for one, other, key, remedy in (
        ("MODIFIED", "REMOVED", str, "Keep one."),
        ("MODIFIED", "ADDED", str, "Keep one."),
        ("ADDED", "REMOVED", str, "Use MODIFIED instead."),
        ("MODIFIED", "RENAMED FROM", str, "Use the new name in MODIFIED."),
        ("ADDED", "RENAMED TO", str, "Use MODIFIED instead of ADDED."),
        ("REMOVED", "RENAMED FROM", fold, "Keep one."),
    ):
        names = {key(mention.name) for mention in entries[other]}
        for name, at in entries[one]:
            if key(name) in names:
                yield place.error("clash", at, f'"{name}" is in both {one} and {other}.', remedy)


def _check_repeats(place: Place, where: str, mentions: list[Mention]) -> Iterator[Finding]:
    first: dict[str, int] = {}
    for name, at in mentions:
        if (earlier := first.setdefault(name, at)) != at:
            message = f'"{name}" is in {where} twice: also on line {earlier + 1}.'
            yield place.error("duplicate", at, message, "Merge the two, or rename one.")


def _check_headers(place: Place, document: Document) -> Iterator[Finding]:
    for at in document.marked:
        if _NEARLY_A_HEADER.match(line := document.lines[at]):
            message = f'"{line.strip()}" is not read as a header, so it would become part of what is above it.'
            remedy = 'Write "### Requirement: Name", in English, unindented, with ASCII colons.'
            yield place.error("malformed-header", at, message, remedy)


def _check_purpose(place: Place, document: Document) -> Iterator[Finding]:
    heading = document.find("purpose")
    remedy = f'Say under "## Purpose" what the capability is for, in {SHORTEST_PURPOSE} characters or more.'
    if heading is None or not (purpose := document.under(heading)):
        yield place.error("purpose", heading.at if heading else 0, "There is no Purpose.", remedy)
    elif is_placeholder("\n".join(document.prose[heading.at + 1 : document.end_of(heading)]).strip()):
        yield place.warning("purpose", heading.at, "The Purpose is a placeholder.", remedy)
    elif len(purpose.encode("utf-16-le", "replace")) // 2 < SHORTEST_PURPOSE:  # As JavaScript counts.
        yield place.warning("purpose", heading.at, "The Purpose is too short.", remedy)


def _check_statement(place: Place, block: Block) -> Iterator[Finding]:
    remedy = "State it under the header, with SHALL or MUST in capitals."
    if not (statement := block.statement):
        yield place.error("statement", block.at, f'"{block.name}" has no text.', remedy)
    elif not NORMATIVE.search(statement):
        yield place.warning("statement", block.at, f'"{block.name}" has no SHALL or MUST.', remedy)


def _outside(document: Document, read: list[Block]) -> list[Block]:
    positions = {block.at for block in read}
    return [block for block in blocks_in(document, 0, len(document.lines)) if block.at not in positions]
