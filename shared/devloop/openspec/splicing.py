"""A spec's text after a merge. What the merge did not touch keeps its bytes."""

import re
from collections.abc import Iterable

from devloop.openspec.document import Document
from devloop.openspec.merging import Slot
from devloop.openspec.parsing import Block, DeltaFile, SpecFile

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|\Z)")
_LINE_END = re.compile(r"\r\n|\r|\n")


def new_spec(capability: str, change: str, delta: DeltaFile) -> SpecFile:
    """With no requirement yet. Where the delta has no usable Purpose, it gets OpenSpec's placeholder."""
    purpose = delta.purpose
    if not purpose or "<!--" in purpose or any(heading.level in (1, 3) for heading in Document(purpose).headings):
        purpose = f"TBD - created by archiving change {change}. Update Purpose after archive."
    return SpecFile(f"# {capability} Specification\n\n## Purpose\n{purpose}\n\n## Requirements\n")


def splice(spec: SpecFile, slots: Iterable[Slot]) -> str:
    document = spec.document
    ending = _LINE_END.search(document.text)
    newline = ending[0] if ending else "\n"
    unended = not document.text.endswith(("\r", "\n"))
    lines: list[str] = _LINE.findall(document.text.removeprefix("\ufeff") + newline * unended)
    slots = list(slots)
    kept = {slot.old.at: slot for slot in slots if slot.old}
    start, end = spec.span or (0, len(document.lines))
    cursor = document.trimmed(start, spec.blocks[0].at if spec.blocks else end)
    out = lines[:cursor]
    for block in spec.blocks:
        slot = kept.get(block.at)
        if rewritten := _rewritten(block, slot, lines, newline):
            out += lines[cursor : block.at] + rewritten
        cursor = block.end
    if spec.span is None:
        out += [newline, "## Requirements", newline]
    for slot in slots:
        if slot.new and not slot.old:
            out += [newline, *(line + newline for line in slot.new.lines)]
    text = "\ufeff" * document.text.startswith("\ufeff") + "".join(out + lines[cursor:])
    return text.removesuffix(newline) if unended else text


def holds_only_requirements(spec: SpecFile) -> bool:
    """Whether deleting the file loses nothing but its title, its Purpose and its requirements."""
    document = spec.document
    spans = [(block.at, _own_end(block)) for block in spec.blocks]
    spans += [(each.at, each.at + 1) for each in document.headings[:1] if each.level == 1]
    if purpose := document.find("purpose"):
        spans.append((purpose.at, document.end_of(purpose)))
    if spec.span:
        spans.append((spec.span[0], spec.span[0] + 1))
    accounted = {at for span in spans for at in range(*span)}
    return all(at in accounted or not line.strip() for at, line in enumerate(document.lines))


def _rewritten(block: Block, slot: Slot | None, lines: list[str], newline: str) -> list[str]:
    own_end = _own_end(block)
    notes = lines[own_end : block.end]
    if slot is None:
        return notes
    if slot.new:
        text = [line + newline for line in slot.new.lines]
        return [*text, newline, *notes] if notes and block.document.lines[own_end] not in slot.new.lines else text
    if slot.name != block.name:
        return [f"### Requirement: {slot.name}{newline}", *lines[block.at + 1 : block.end]]
    return lines[block.at : block.end]


def _own_end(block: Block) -> int:
    """OpenSpec counts a later heading that is no requirement as part of the block, and deletes it with the block."""
    return next((heading.at for heading in block.headings if heading.level <= 3), block.end)
