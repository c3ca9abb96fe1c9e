"""The second half of a run: from a verdict to the change that it makes. No bus is needed here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from devloop.contracts import limits
from devloop.contracts.assessment import Assessment, Intake
from devloop.contracts.base import EngineName
from devloop.contracts.events import Request
from devloop.contracts.prd import FIELDS, Change, Item, Passage, Question, Requirement
from devloop.contracts.runs import MemoryUse
from devloop.project.errors import TooLarge
from devloop.project.prd import Prd
from devloop.text.phrases import Words, shorten
from devloop.text.shortlist import canonical
from devloop.text.words import search_terms
from devloop_pm.agenda import Agenda, Verdict, key_of
from devloop_pm.amendment import Amendment
from devloop_pm.chapters import Chapters
from devloop_pm.engine import Engine
from devloop_pm.hearing import known
from devloop_pm.material import Brief, Outline
from devloop_pm.reviews import gathered

TELLING_ROLES = ("background", "goal", "persona", "term")


def check_room(prd: Prd, agenda: Agenda) -> None:
    """Before any comparing, so that the refusal is quick. So only exact repeats are left out of the count."""
    if len(agenda.motions) + len(prd.all(Requirement)) <= limits.REQUIREMENTS:
        return
    replaced = {key for motion in agenda.motions for key in (*motion.retires, *motion.proposal.follows)}
    texts = {canonical(one.text) for one in prd.active(Requirement) if one.id not in replaced}
    texts |= {canonical(motion.proposal.text) for motion in agenda.motions if not motion.proposal.edits}
    if len(texts) > limits.REQUIREMENTS:
        cause = f"That would make {len(texts):,} requirements; the limit is {limits.REQUIREMENTS:,}."
        raise TooLarge(cause, remedy="Split the project.")


def tells_something(intake: Intake) -> bool:
    """Whether a text with no new requirement still changes a chapter, or leaves something to sort."""
    if intake.prepared:
        return intake.prepared.has_chapters
    told = any((entry.guess or entry.role in TELLING_ROLES) and not entry.carried for entry in intake.input.ledger)
    return told or bool(intake.withdrawn)


def needs_review(agenda: Agenda, verdict: Verdict) -> bool:
    return bool(verdict.disputes or (agenda.reviews_additions and verdict.admitted))


def assess(say: Words, agenda: Agenda, verdict: Verdict, *, publishing: bool) -> Assessment:
    held = {key_of(proposal) for dispute in verdict.disputes for proposal in (*dispute.proposals, *dispute.rivals)}
    held |= {
        (one.source.call_id, one.number)
        for one, twin in verdict.repeats
        if not isinstance(twin, str) and (twin.source.call_id, twin.number) in held
    }

    def with_disputed_withheld(intake: Intake) -> Intake:
        numbers = (number for call_id, number in sorted(held) if call_id == intake.input.call_id)
        return intake.model_copy(update={"withheld": (*intake.withheld, *numbers), "dropped": (), "changes": ()})

    twins = (twin for _, twin in verdict.repeats if isinstance(twin, str))
    waits = needs_review(agenda, verdict) and not publishing
    return Assessment(
        unpublished=tuple(map(with_disputed_withheld, agenda.intakes)) if waits else (),
        disputes=tuple(gathered(say, verdict.disputes, [motion.proposal for motion in verdict.admitted if waits])),
        duplicates=tuple(dict.fromkeys(chain(twins, *(intake.repeated for intake in agenda.intakes)))),
        declined=tuple(shorten(one.text, 70) for one in verdict.declined[:3]),
        conventions=() if waits else tuple(one for intake in agenda.intakes for one in intake.conventions),
        departures=tuple(
            dict.fromkeys(
                say("departure", text=shorten(proposal.text, 120), convention=shorten(memory.text, 120))
                for proposal, memory in verdict.departures[:20]
            )
        ),
    )


def chapters_for(
    engine: Engine, say: Words, agenda: Agenda, amendment: Amendment, texts: Mapping[str, str]
) -> Chapters:
    """`texts` are those of the agenda's intakes, by call id."""
    prd, touched = amendment.prd, amendment.touched
    intake = agenda.intakes[0] if agenda.intakes else None
    text, statements = (texts[intake.input.call_id], intake.statements) if intake else ("", ())
    requirements = {
        key: one
        for key, one in amendment.requirements.items()
        if one.status == "active" and (key in touched or key not in prd.all(Requirement))
    }
    outline = Outline(
        brief=Brief(text, statements, say.language, known=known(prd)),
        title=(agenda.redraft and agenda.redraft.title) or prd.title or (intake.title if intake else ""),
        summary=_summary(prd, agenda, touched),
        features=amendment.features,
        requirements=requirements,
        ledger=[entry for entry in amendment.inputs[0].ledger if not entry.carried] if intake else (),
        actors=(intake and intake.actors)
        or list(dict.fromkeys(one.actor for one in requirements.values() if one.actor)),
        terms=intake.terms if intake else (),
    )
    return engine.chapters(outline, amendment, agenda)


def _summary(prd: Prd, agenda: Agenda, touched: set[str]) -> str:
    if agenda.redraft:
        return agenda.redraft.summary
    if not prd.rev:
        return agenda.intakes[0].summary if agenda.intakes else ""
    if agenda.intakes and agenda.intakes[-1].prepared and not agenda.declined:
        # The model saw the summary, and gave a new one if that was needed.
        return agenda.intakes[-1].summary or prd.summary
    return _standing_summary(prd, touched)


def _standing_summary(prd: Prd, touched: set[str]) -> str:
    """A summary goes once it quotes a requirement that has changed, or has a word that only such a one had."""
    gone = [prd.all(Requirement)[key].text for key in touched]
    doubtful = set(search_terms(prd.summary)).intersection(search_terms(" ".join(gone)))
    standing = (one.text for one in prd.active(Requirement) if one.id not in touched)
    for text in chain([prd.title], (one.text for one in prd.active(Passage)), standing):
        if not doubtful:
            break
        doubtful.difference_update(search_terms(text))
    return "" if doubtful or any(text in prd.summary for text in gone) else prd.summary


def convention_notes(
    chapters: Chapters, verdict: Verdict, departures: Sequence[str], memories: Sequence[MemoryUse]
) -> list[Passage]:
    """A first brief's page says which conventions apply. Any page says where a brief departs from one."""
    departed = {memory.id for _, memory in verdict.departures}
    applying = [] if chapters.prd.rev else [memory.text for memory in memories if memory.id not in departed]
    notes = (("convention", applying), ("departure", departures))
    return [chapters.new(Passage, "derived", role=role, text=text) for role, texts in notes for text in texts]


def sorted_questions(chapters: Chapters) -> Iterator[Item]:
    """A statement that is sorted as a question joins the open ones, and one that is sorted otherwise leaves them."""
    roles = {choice.entry.statement.text: choice.role for choice in chapters.agenda.sorted}
    asked = {question.text: question for question in chapters.prd.active(Question) if not question.proposal}
    for text, role in roles.items():
        if role == "question" and text not in asked:
            yield chapters.new(Question, "confirmed", chapter="scope", text=text)
        elif role != "question" and text in asked:
            yield chapters.retired(asked[text])


def make_change(
    request: Request, engine: EngineName, agenda: Agenda, chapters: Chapters, findings: Iterable[Item]
) -> Change:
    amendment = chapters.amendment
    records: dict[str, list[Item]] = defaultdict(list)
    for record in (*amendment.new_features, *amendment.requirements.values(), *agenda.records, *findings):
        records[FIELDS[type(record)]].append(record)
    return Change.model_validate(
        {
            **request.model_dump(include={"call_id", "origin", "iso_ts"}),
            **records,
            "rev": amendment.numbering.rev,
            "engine": engine,
            "language": chapters.outline.brief.language,
            "title": chapters.outline.title,
            "summary": chapters.outline.summary,
            "decision": agenda.decision,
            "redraft": agenda.redraft is not None,
            "inputs": amendment.inputs,
        }
    )
