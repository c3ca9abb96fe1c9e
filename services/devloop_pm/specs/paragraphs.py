"""A brief's statements, joined again into the headings, paragraphs and list items that the person typed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from devloop.contracts.statements import Form, Statement

CRITERIA_WORDS = r"acceptance (?:criteri(?:a|on)|scenarios?|tests?)|验收(?:标准|条件|场景|准则)"
CRITERIA_LABEL = re.compile(
    rf"(?i)\W*+(?:{CRITERIA_WORDS}|ACs?(?=[:：]))\s*+(?:[(（][^()（）]*+[)）])?\s*+(?:[:：]\s*+|$)"
)


@dataclass(eq=False)
class Paragraph:
    form: Form
    text: str
    numbers: list[int]
    """Of its statements."""
    parent: "Paragraph | None" = field(default=None, repr=False)
    spaced: bool = False
    """Whether a blank line comes before it."""
    is_section: bool = False
    """A heading that was typed with hashes. A bold line is a heading too, but nothing says where it ends."""

    def ancestors(self) -> Iterator["Paragraph"]:
        above = self.parent
        while above:
            yield above
            above = above.parent


def paragraphs_of(text: str, statements: Sequence[Statement]) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    holders: dict[int | None, Paragraph] = {}
    end = 0
    for statement in statements:
        gap, parent = text[end : statement.start], holders.get(statement.parent)
        last = paragraphs[-1] if paragraphs else None
        wrapped = last is parent and gap.count("\n") == 1 and gap[-1] == " "
        runs_on = statement.form == "sentence" and ("\n" not in gap or wrapped)
        if last and last.form in ("sentence", "item") and runs_on and not CRITERIA_LABEL.match(statement.text):
            last.text += " " * bool(gap) + statement.text
            last.numbers.append(statement.number)
        else:
            spaced, is_section = gap.count("\n") > 1, text.startswith("#", statement.start)
            paragraphs.append(Paragraph(statement.form, statement.text, [statement.number], parent, spaced, is_section))
        holders[statement.number], end = paragraphs[-1], statement.end
    return paragraphs
