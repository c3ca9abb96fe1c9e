"""Background, personas and glossary: mostly the brief's own context, put where a reader looks for it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import filterfalse, islice

from devloop.contracts.prd import Need, Requirement
from devloop.contracts.statements import Role, Statement
from devloop.text.parsing.grammar import read
from devloop.text.parsing.lexicon import THINGS
from devloop.text.parsing.things import actions_in
from devloop.text.parsing.titles import headline
from devloop.text.parsing.wording import capital, is_chinese, listed, sentence, split_label
from devloop_pm import drafts
from devloop_pm.material import Outline
from devloop_pm.rules.definitions import defined, roles_in, spelled_out
from devloop_pm.rules.lexicon import say

_MOST_PASSAGES = 12
_MOST_NEEDS = 6
_MOST_LINKED_TERMS = 200


def context(outline: Outline, role: Role) -> list[Statement]:
    return [entry.statement for entry in outline.ledger if entry.role == role]


def ask(outline: Outline, phrase: str, **values: object) -> list[str]:
    """A question about a first brief. Feedback is not expected to cover every chapter."""
    return [] if outline.brief.known else [say(outline.brief.language, phrase, title=outline.title, **values)]


def background(outline: Outline) -> drafts.BackgroundDraft:
    passages = list(_paragraphs(outline, context(outline, "background")))[:_MOST_PASSAGES]
    goals = [
        drafts.PassageDraft(text=one.text, statements=[one.number])
        for one in context(outline, "goal")
        if not one.text.endswith((":", "："))
    ]
    questions = ([] if passages else ask(outline, "ask_problem")) + ([] if goals else ask(outline, "ask_goal"))
    return drafts.BackgroundDraft(background=passages, goals=goals[:_MOST_PASSAGES], questions=questions)


def _paragraphs(outline: Outline, statements: list[Statement]) -> Iterator[drafts.PassageDraft]:
    """A list becomes one paragraph that opens with its lead-in."""
    runs: list[list[Statement]] = []
    for one in statements[:200]:
        last = runs[-1][-1] if runs else None
        adjoins = last and last.number == one.number - 1 and len(runs[-1]) < 8
        if last and adjoins and (one.form == "item" or outline.brief.text.count("\n", last.end, one.start) < 2):
            runs[-1].append(one)
            continue
        lead = outline.brief.statements[one.parent - 1] if one.parent else None
        runs.append([lead, one] if lead and lead.form == "item" and lead.number == one.number - 1 else [one])
    for run in runs:
        parts = [one.text if one.text[-1] in ".。:：!！?？" else sentence(one.text) for one in run]
        text = ("" if is_chinese(parts[0]) else " ").join(parts)
        yield drafts.PassageDraft(text=text, statements=[one.number for one in run])


def personas(outline: Outline) -> drafts.PersonasDraft:
    user = say(outline.brief.language, "user")
    described = {
        name.casefold(): (text, one.number) for one in context(outline, "persona") for name, text in roles_in(one)
    }
    theirs: dict[str, list[Requirement]] = defaultdict(list)
    functions = [one for one in outline.requirements.values() if one.kind == "functional" or one.actor]
    unnamed = list(outline.actors) == [user]
    for one in functions:
        theirs[one.actor or (user if unnamed else "")].append(one)
    found, questions = [], []
    for actor in outline.actors:
        description, number = described.get(actor.casefold(), ("", 0))
        if outline.brief.known and not (description or theirs[actor]):
            continue
        if not theirs[actor] and actor != user:
            questions += ask(outline, "ask_needs", actor=actor)
        is_new = not (outline.brief.known and actor in outline.brief.known.actors)
        found.append(
            drafts.PersonaDraft(
                name=actor,
                description=sentence(description) if description else _describe(outline, theirs[actor]) * is_new,
                needs=_needs(theirs[actor]),
                statements=[number] if description else [],
            )
        )
    if unnamed:
        questions += ask(outline, "ask_people")
    return drafts.PersonasDraft(personas=found, questions=questions[:3])


def _describe(outline: Outline, requirements: list[Requirement]) -> str:
    names = dict.fromkeys(
        outline.features[one.feature_id].name
        for one in requirements
        if one.kind == "functional" and one.feature_id in outline.features
    )
    named = listed(filterfalse(THINGS["catch_all"].find, names), 5)
    return say(outline.brief.language, "works_with", features=named) if named else ""


def _needs(requirements: list[Requirement]) -> list[Need]:
    """One from each feature before a second from any, so that a few show the whole of the role."""
    seen: dict[str, int] = defaultdict(int)
    ranked = []
    for place, one in enumerate(requirements):
        reading = read(one.text)
        if reading.builds and len(requirements) > 1:
            continue
        seen[one.feature_id] += 1
        shape = reading.shape
        ranked.append((shape in ("fact", "name"), shape not in ("story", "action"), seen[one.feature_id], place))
    needs: dict[str, Need] = {}
    for place in sorted(place for *_, place in sorted(ranked)[:_MOST_NEEDS]):
        reading = read(requirements[place].text)
        title = reading.title(reading.label)
        for text in map(headline, actions_in(title) if len(requirements) < 3 else [title]):
            needs.setdefault(text, Need(text=text, requirement_ids=(requirements[place].id,)))
    return list(needs.values())[:_MOST_NEEDS]


def glossary(outline: Outline) -> drafts.GlossaryDraft:
    meanings = {
        short: (long, one.number) for one in outline.brief.statements[:200] for short, long in spelled_out(one.text)
    }
    meanings |= {defined(one)[0]: (defined(one)[1], one.number) for one in context(outline, "term")}
    searched = islice(outline.requirements.values(), 2000) if outline.terms else ()
    texts = [(one.id, split_label(one.text[:300])[1].casefold()) for one in searched]
    terms = []
    for place, name in enumerate(outline.terms):
        definition, number = meanings.get(name, ("", 0))
        using = [key for key, text in texts if name.casefold() in text] if place < _MOST_LINKED_TERMS else []
        if definition or not (outline.brief.known and name in outline.brief.known.terms):
            terms.append(
                drafts.TermDraft(
                    name=name,
                    definition=capital(definition),
                    statements=[number] if number else [],
                    requirement_ids=using[:3],
                )
            )
    undefined = [term.name for term in terms if not term.definition]
    return drafts.GlossaryDraft(
        terms=terms, questions=ask(outline, "ask_terms", terms=listed(undefined, 5)) if undefined else []
    )
