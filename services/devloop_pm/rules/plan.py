"""From a brief's statements to a plan."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from devloop.contracts.statements import Role, Sort
from devloop.text.clauses import title_of as clause_of
from devloop.text.word_lists import first_in
from devloop_pm import drafts
from devloop_pm.material import Brief
from devloop_pm.rules.asks import Ask, without_repeats
from devloop_pm.rules.edits.message import Message, read_message
from devloop_pm.rules.features import Group, group
from devloop_pm.rules.lexicon import CUES, TECHNOLOGIES, say
from devloop_pm.rules.messages import ASKS_FOR_PRODUCT
from devloop_pm.rules.product import summary_of, title_of
from devloop_pm.rules.scopes import Scope
from devloop_pm.rules.screens import views_of
from devloop_pm.rules.sorting import Sorter

_MOST_QUESTIONS, _NAMED_FEATURES = 8, 3
_WHOLE_PRODUCT = re.compile(rf"{ASKS_FOR_PRODUCT.pattern}|an? \w+ that ")


def plan(brief: Brief) -> drafts.PlanDraft:
    message = read_message(brief)
    sorter = _sorted(brief, message)
    # A table of contents names features that their own sections go on to describe.
    described = {ask.scope.feature for ask in sorter.asks}
    asks = without_repeats([ask for ask in sorter.asks if ask.scope.feature or ask.text not in described])
    groups, title = group(asks, brief), title_of(brief, sorter.title)
    cited = {number for ask in asks for number in (*ask.statements, *ask.repeats)}
    by_role: dict[Role, list[int]] = defaultdict(list)
    for number in (statement.number for statement in brief.statements if statement.number not in cited):
        by_role[sorter.context.get(number, "heading")].append(number)
    questions = _doubts(brief, sorter, asks, title) if asks else _clarifications(brief, message)
    return drafts.PlanDraft(
        title=title,
        summary=summary_of(brief),
        features=list(map(_feature, groups)),
        context=[drafts.ContextDraft(role=role, statements=numbers) for role, numbers in by_role.items()],
        guesses={number: guess for number, guess in sorter.guesses.items() if number not in cited},
        actors=[],
        terms=[],
        views=views_of(brief, groups) if asks else [],
        conventions=list(_conventions(brief, asks)),
        questions=list(questions)[:_MOST_QUESTIONS],
        edits=message.edits,
        nearest=message.nearest,
    )


def _sorted(brief: Brief, message: Message) -> Sorter:
    """What the message's remarks leave is sorted as any text. An unclear one beside others waits to be sorted."""
    settled: dict[int, Sort] = dict.fromkeys({*message.talk, *message.unclear, *message.edited}, "context")
    sorter = Sorter(replace(brief, sorted_as={**settled, **brief.sorted_as}) if settled else brief)
    sorter.context |= dict.fromkeys(settled, "note")
    if brief.asked and brief.asked.kind == "unit":
        # Its executor gets all of the answer, so nothing in it waits for a person.
        sorter.guesses.clear()
        sorter.context = dict.fromkeys(sorter.context, "note")
        return sorter
    cited = {number for ask in sorter.asks for number in ask.statements}
    for number in sorted(message.requirements.keys() - cited):
        sorter.asks += (Ask(text, "functional", Scope(), [number]) for text in message.requirements[number])
    if (sorter.asks or message.edits) and not (brief.asked and brief.asked.kind == "clarification"):
        sorter.guesses |= dict.fromkeys(message.unclear, "requirement")
    return sorter


def _feature(found: Group) -> drafts.FeatureDraft:
    requirements = [
        drafts.RequirementDraft(
            text=ask.text,
            kind=ask.kind,
            priority=ask.priority,
            actor=ask.actor if ask.kind == "functional" else "",
            statements=ask.statements,
            repeats=ask.repeats,
            inferred=False,
            own_id=ask.scope.own_id,
            criteria=ask.scope.criteria,
            verbatim=ask.scope.verbatim,
        )
        for ask in found.asks
    ]
    return drafts.FeatureDraft(name=found.name, area=found.area, summary="", requirements=requirements)


def _conventions(brief: Brief, asks: Sequence[Ask]) -> Iterator[drafts.ConventionDraft]:
    for number in dict.fromkeys(ask.statements[-1] for ask in asks if ask.kind == "constraint"):
        text = brief.statements[number - 1].text[:600]
        if found := CUES["convention"].find(text):
            topic = first_in(TECHNOLOGIES, text).replace("_", " ") or clause_of(text[found.end() :].strip() or text, 24)
            yield drafts.ConventionDraft(topic=topic, statement=number)


def _clarifications(brief: Brief, message: Message) -> Iterator[str]:
    if not brief.known:
        yield from (say(brief.language, "ask_what"), say(brief.language, "ask_who"))
        return
    if message.edits or len(message.talk) == len(brief.statements):
        return
    if message.nearest:
        picked = any(said.text == message.nearest[0] for said in brief.statements)
        yield say(brief.language, "ask_wording" if picked else "ask_which", id=message.nearest[0])
        return
    names = [feature.name for feature in brief.known.features.values() if feature.status == "active"]
    features = ("、" if brief.language == "zh" else ", ").join(names[:_NAMED_FEATURES])
    such_as = say(brief.language, "such_as", features=features) if features else ""
    yield say(brief.language, "ask_where", title=brief.known.title, such_as=such_as)
    yield say(brief.language, "ask_how")


def _doubts(brief: Brief, sorter: Sorter, asks: Sequence[Ask], title: str) -> Iterator[str]:
    yield from (say(brief.language, "ask_empty", name=name) for name in dict.fromkeys(sorter.empty_headings))
    if not brief.known and len(asks) == 1 and _WHOLE_PRODUCT.match(asks[0].text):
        yield say(brief.language, "ask_actions", title=title)
