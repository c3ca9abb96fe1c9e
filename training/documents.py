"""Labelled documents: a sentence a line, after its label. A line of `---` parts two documents."""

from collections.abc import Iterator
from pathlib import Path

from devloop.text.classifier import Sentence

LABELS = "FNKXQC"
"""In the order of `Chances`. H marks a heading."""


def documents(file: Path) -> list[str]:
    return [part.strip() for part in file.read_text("utf-8").split("\n---\n")]


def sentences(document: str) -> Iterator[tuple[Sentence, str]]:
    """Each with its label."""
    heading = lead_in = ""
    for place, line in enumerate(document.splitlines()):
        label, text = line[:1], line[2:].strip()
        if label == "H":
            # The first heading names the product.
            heading, lead_in = text.lstrip("# ") if place or text.startswith("##") else "", ""
        elif text:
            is_item = text.startswith("- ")
            yield Sentence(text.removeprefix("- "), lead_in if is_item and lead_in else heading, is_item), label
            lead_in = lead_in if is_item else text * text.endswith((":", "："))


def as_typed(document: str) -> str:
    """Without its labels."""
    return "\n".join(line[2:] for line in document.splitlines())
