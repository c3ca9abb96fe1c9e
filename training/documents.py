"""Labelled documents: a sentence a line, after its label. A line of `---` parts two documents."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

LABELS = "FNKXQC"
"""In the order of `Chances`. H marks a heading."""


class Labelled(NamedTuple):
    label: str
    text: str
    heading: str
    is_item: bool


def documents(folder: Path) -> list[str]:
    return [part.strip() for file in sorted(folder.glob("*.txt")) for part in file.read_text("utf-8").split("\n---\n")]


def sentences(document: str) -> Iterator[Labelled]:
    heading = lead_in = ""
    for place, line in enumerate(document.splitlines()):
        label, text = line[:1], line[2:].strip()
        if label == "H":
            # The first heading names the product.
            heading, lead_in = text.lstrip("# ") if place or text.startswith("##") else "", ""
        elif text:
            is_item = text.startswith("- ")
            yield Labelled(label, text.removeprefix("- "), lead_in if is_item and lead_in else heading, is_item)
            lead_in = lead_in if is_item else text * text.endswith((":", "："))


def as_typed(document: str) -> str:
    """Without its labels."""
    return "\n".join(line[2:] for line in document.splitlines())
