"""A person's text, cut into the pieces that must each be accounted for."""

from typing import Literal

from devloop.contracts.base import Model

Form = Literal["heading", "sentence", "item", "row", "code", "image"]
Role = Literal[
    "heading", "background", "goal", "persona", "term", "scenario", "question", "example", "reference", "note"
]
Sort = Literal["requirement", "exclusion", "question", "context"]
"""What a statement is to the product. People correct this, and not a `Role`."""
Fate = Literal["requirement", "duplicate", "context", "disputed", "declined"]


class Statement(Model):
    number: int
    """Its place in the text, from 1."""
    form: Form
    text: str
    """Without markup, and with wrapped lines joined."""
    start: int
    end: int
    """`source[start:end]` is the statement as it was typed."""
    parent: int | None = None
    """The number of the heading, lead-in, header row or outer list item that it stands under."""


class LedgerEntry(Model):
    """What became of one statement."""

    statement: Statement
    became: Fate
    """A disputed one waits for a person's decision. A declined one lost it."""
    requirement_ids: tuple[str, ...] = ()
    """For a declined one, those that it lost to."""
    role: Role | None = None
    """What kind of context it is."""
    guess: Sort | None = None
    """Given if the engine is unsure of it. It is then kept as context, and orders no work, until it is sorted."""
    sorted_as: Sort | None = None
    """Given if a person sorted it. No engine may sort it again."""
    carried: bool = False
    """An earlier copy of the same document had it, and this entry repeats that one's."""
    carried_from: tuple[str, int] | None = None
    """The call that first had it, and its number there."""


class StatementView(Model):
    id: str
    text: str
    role: Sort
    """Of an unsure one, the engine's guess."""
    sure: bool
    """An unsure one orders no work until a person sorts it."""
    sorted: bool
    """A person gave it its role."""
    under: tuple[str, ...]
    """The headings and lead-ins that it stands under, outermost first."""
    form: Form
    became: Fate
    requirement_ids: tuple[str, ...]
    """The active requirements that it states."""
    call_id: str
    origin: str
    filename: str | None
