"""What a run made of a person's words, kept for as long as any of them waits for a decision."""

from devloop.contracts.base import EngineName, Model
from devloop.contracts.fields import Hash
from devloop.contracts.prd import Input, Kind, Priority, Source, ViewKind
from devloop.contracts.statements import Statement


class Cited(Model):
    id: str
    rev: int
    text: str
    kind: Kind
    priority: Priority


class Heading(Model):
    """A feature that may have no id yet."""

    name: str
    area: str = ""
    summary: str = ""


class Comparison(Model):
    """What a model found when it planned a requirement, with the PRD before it."""

    prd_rev: int
    label: str
    """The id that the reply gave the requirement."""

    against: tuple[str, ...] = ()
    """What it cannot stand beside: ids of requirements and of conventions, and labels of the same reply."""

    why: str = ""


class Proposal(Model):
    """A requirement that is not in the PRD yet."""

    number: int
    """Its place among those of its source's call."""
    text: str
    kind: Kind
    priority: Priority
    actor: str
    inferred: bool
    source: Source
    feature: Heading
    statements: tuple[int, ...] = ()
    repeats: tuple[int, ...] = ()
    edits: Cited | None = None
    """The requirement whose new text it is, by the person's own say."""
    follows: tuple[str, ...] = ()
    """The requirements that stood in its place in an earlier copy of the document."""
    merged: bool = False
    """It is a revised document's change to `edits`, with people's changes kept. Its feature holds too."""
    returns: bool = False
    """A revised document asks again for what a person removed or refused, so it waits for a decision."""
    why: str = ""
    """What the person is told of one that follows or returns."""

    title: str = ""
    definition: str = ""
    own_id: str = ""
    criteria: tuple[str, ...] = ()
    question: str = ""
    """What to ask the person, if this is the proposed answer."""

    compared: Comparison | None = None


class Sketch(Model):
    """A view that may have no id yet."""

    name: str
    slug: str
    kind: ViewKind
    features: tuple[Heading, ...]


class Convention(Model):
    topic: str
    text: str


class Prepared(Model):
    """A model's reply that also holds the chapters for its plan, so that a decision needs no further draft."""

    engine: EngineName
    prd_rev: int
    reply_hash: Hash
    shown: tuple[str, ...]
    """The ids of the stories and findings that the model saw whole."""

    has_chapters: bool
    reviewed_terms: tuple[str, ...] = ()
    """The names of the terms that the reply redefines. A review decides those, so its chapters leave them out."""


class Reading(Model):
    label: str
    retires: tuple[str, ...]
    text: str


class TermEdit(Model):
    id: str
    name: str
    before: str
    after: str


class Answered(Model):
    """An open question of the PRD."""

    id: str
    text: str


class Dispute(Model):
    """A change that waits for a person.

    `proposals` would take the place of the PRD's `against`, or of `rivals` that came before them in the same text.
    """

    call_id: str
    proposals: tuple[Proposal, ...] = ()
    against: tuple[Cited, ...] = ()
    rivals: tuple[Proposal, ...] = ()
    why: str = ""
    wording: str = ""
    """What the one requirement of `against` is to read, where the proposal's own text would lose part of it."""
    readings: tuple[Reading, ...] = ()
    term: TermEdit | None = None
    answered: Answered | None = None
    """The question that it would close."""

    lines: tuple["Dispute", ...] = ()
    """If it is a review of several changes and additions. Its other fields then sum up the changes."""
    is_uncontested: bool = False
    """It would need no decision by itself, as a new requirement does not. It lands with any option for its review."""


class Intake(Model):
    """One text, planned. The ledger of `input` has only the statements that no proposal cites."""

    input: Input
    statements: tuple[Statement, ...]
    proposals: tuple[Proposal, ...]
    withheld: tuple[int, ...] = ()
    """The numbers of the proposals that a dispute holds."""
    changes: tuple[Dispute, ...] = ()
    """The exact edits that its remarks ask for. Their proposals are withheld."""
    nearest: tuple[Cited, ...] = ()
    """The requirements that an unclear remark may be about."""
    dropped: tuple[str, ...] = ()
    """The requirements that an earlier copy of the document stated, and this one does not."""
    withdrawn: tuple[str, ...] = ()
    """Likewise its background and goals, as they were worded."""
    lapsed: tuple[Input, ...] = ()
    """Likewise its unsure statements, restated as ones that need no sorting."""
    repeated: tuple[str, ...] = ()
    """The requirements that a pasted copy states, if it changes nothing."""
    title: str = ""
    summary: str = ""
    actors: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    views: tuple[Sketch, ...] = ()
    conventions: tuple[Convention, ...] = ()
    questions: tuple[str, ...] = ()
    prepared: Prepared | None = None


class Assessment(Model):
    unpublished: tuple[Intake, ...] = ()
    disputes: tuple[Dispute, ...] = ()
    duplicates: tuple[str, ...] = ()
    declined: tuple[str, ...] = ()
    conventions: tuple[Convention, ...] = ()
    departures: tuple[str, ...] = ()
    """What the person is told where the text departs from the company's memory."""
