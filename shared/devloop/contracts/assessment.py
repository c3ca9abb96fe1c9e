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


class Intake(Model):
    """One text, planned. The ledger of `input` has only the statements that no proposal cites."""

    input: Input
    statements: tuple[Statement, ...]
    proposals: tuple[Proposal, ...]
    withheld: tuple[int, ...] = ()
    """The numbers of the proposals that a dispute holds."""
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


class Reading(Model):
    label: str
    retires: tuple[str, ...]
    text: str


class Dispute(Model):
    """`proposals` contradict the PRD's `against`, or `rivals` that came before them in the same text."""

    call_id: str
    proposals: tuple[Proposal, ...]
    against: tuple[Cited, ...]
    rivals: tuple[Proposal, ...] = ()
    why: str
    wording: str = ""
    """What the one requirement of `against` is to read, where the proposal's own text would lose part of it."""
    readings: tuple[Reading, ...] = ()
    targets: tuple[tuple[str, ...], ...] = ()
    """Where it gathers several changes: for each proposal, those of `against` that it replaces."""

    additions: tuple[str, ...] = ()
    """The new requirements of the same feedback, which wait with it and land whatever is decided."""

    def replaced_by(self, place: int) -> tuple[str, ...]:
        return self.targets[place] if self.targets else tuple(cited.id for cited in self.against)


class Assessment(Model):
    unpublished: tuple[Intake, ...] = ()
    disputes: tuple[Dispute, ...] = ()
    duplicates: tuple[str, ...] = ()
    declined: tuple[str, ...] = ()
    conventions: tuple[Convention, ...] = ()
    departures: tuple[str, ...] = ()
    """What the person is told where the text departs from the company's memory."""
