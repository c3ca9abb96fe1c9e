"""From a brief's statements to a plan."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from devloop.contracts.statements import Role
from devloop.text.parsing.grammar import read, titles_of
from devloop.text.parsing.lexicon import TECHNOLOGY_TOPICS, first_in
from devloop.text.parsing.things import deeds_in
from devloop.text.parsing.titles import headline
from devloop.text.parsing.wording import listed, sentence
from devloop_pm import drafts
from devloop_pm.material import Brief
from devloop_pm.rules.asks import Ask, without_repeats
from devloop_pm.rules.context import is_question
from devloop_pm.rules.definitions import acronyms, defined, roles_in, spelled_out
from devloop_pm.rules.features import Group, group
from devloop_pm.rules.lexicon import CUES, say
from devloop_pm.rules.product import summary_of, title_of
from devloop_pm.rules.screens import views_of
from devloop_pm.rules.sorting import Sorter

_MOST_NAMES = 40
_MOST_QUESTIONS = 8


def plan(brief: Brief) -> drafts.PlanDraft:
    sorter = Sorter(brief)
    if not sorter.asks:
        sorter = Sorter(brief, eager=True)
    described = {ask.scope.feature for ask in sorter.asks}
    sorter.context |= {
        number: "heading" for ask in sorter.asks if _is_entry(ask, described) for number in ask.statements
    }
    asks = without_repeats([ask for ask in sorter.asks if not _is_entry(ask, described)])
    for ask in asks:
        # "User" in feedback on a Chinese PRD is its 用户, not a second persona.
        if ask.actor in ("User", "用户"):
            ask.scope = replace(ask.scope, actor=say(brief.language, "user"))
    groups = group(asks, brief)
    title = title_of(brief, sorter.title)
    actors = _actors(brief, sorter, asks)
    spelling = {actor.casefold(): actor for actor in actors}
    by_role: dict[Role, list[int]] = defaultdict(list)
    cited = {number for ask in asks for number in (*ask.statements, *ask.repeats)}
    for number, role in sorter.context.items():
        if number not in cited:
            by_role[role].append(number)
    return drafts.PlanDraft(
        title=title,
        summary=summary_of(brief),
        features=[_feature(one, spelling) for one in groups],
        context=[drafts.ContextDraft(role=role, statements=numbers) for role, numbers in by_role.items()],
        actors=actors or ([] if brief.known or not asks else [say(brief.language, "user")]),
        terms=_terms(brief, by_role.get("term", []), asks),
        views=views_of(brief, groups) if asks else [],
        conventions=list(_conventions(brief, asks)),
        questions=list(_doubts(brief, sorter, asks, title) if asks else _clarifications(brief))[:_MOST_QUESTIONS],
    )


def _is_entry(ask: Ask, described: set[str]) -> bool:
    """A table of contents names features that their own sections go on to describe."""
    return ask.text in described and not ask.scope.feature


def _feature(one: Group, spelling: Mapping[str, str]) -> drafts.FeatureDraft:
    requirements = [
        drafts.RequirementDraft(
            text=ask.text,
            kind=ask.kind,
            priority=ask.scope.priority,
            actor=spelling.get((actor := ask.actor).casefold(), actor) if _is_theirs(ask) else "",
            statements=ask.statements,
            repeats=ask.repeats,
            inferred=False,
        )
        for ask in one.asks
    ]
    titles = titles_of((ask.text for ask in one.functions[:8]), one.name, 4)
    summary = sentence(listed(titles)) if len(titles) > 1 else ""
    return drafts.FeatureDraft(name=one.name, area=one.area, summary=summary, requirements=requirements)


def _actors(brief: Brief, sorter: Sorter, asks: Sequence[Ask]) -> list[str]:
    described = [brief.statements[number - 1] for number, role in sorter.context.items() if role == "persona"]
    names = [name for statement in described for name, _ in roles_in(statement)]
    names += [name for name, _ in Counter(ask.actor for ask in asks if _is_theirs(ask)).most_common()]
    spelling = {name.casefold(): name for name in (brief.known.actors if brief.known else ())}
    return list(dict.fromkeys(spelling.setdefault(name.casefold(), name) for name in names if name))[:_MOST_NAMES]


def _is_theirs(ask: Ask) -> bool:
    return ask.kind == "functional" or read(ask.text).shape == "story"


def _terms(brief: Brief, definitions: Sequence[int], asks: Sequence[Ask]) -> list[str]:
    names = [defined(brief.statements[number - 1])[0] for number in definitions]
    spelled = [short for one in brief.statements[:200] for short, _ in spelled_out(one.text)]
    unexplained = [] if brief.known else acronyms(ask.text for ask in asks)[:5]
    explained = " ".join(names)
    return list(dict.fromkeys([*filter(None, names), *(one for one in spelled + unexplained if one not in explained)]))


def _conventions(brief: Brief, asks: Sequence[Ask]) -> Iterator[drafts.ConventionDraft]:
    for number in dict.fromkeys(ask.statements[-1] for ask in asks if ask.kind == "constraint"):
        text = brief.statements[number - 1].text[:600]
        if found := CUES["convention"].find(text):
            topic = first_in(TECHNOLOGY_TOPICS, text).replace("_", " ") or headline(text[found.end() :] or text, 24)
            yield drafts.ConventionDraft(topic=topic, statement=number)


def _clarifications(brief: Brief) -> Iterator[str]:
    if not brief.known:
        yield from (say(brief.language, "ask_what"), say(brief.language, "ask_who"))
        return
    features = listed((one.name for one in brief.known.features.values() if one.status == "active"), 3)
    such_as = say(brief.language, "such_as", features=features) if features else ""
    yield say(brief.language, "ask_where", title=brief.known.title, such_as=such_as)
    yield say(brief.language, "ask_how")


def _doubts(brief: Brief, sorter: Sorter, asks: Sequence[Ask], title: str) -> Iterator[str]:
    noted = (brief.statements[number - 1].text for number, role in sorter.context.items() if role == "note")
    yield from (text for text in noted if is_question(text) and len(text) > 8)
    yield from (say(brief.language, "ask_empty", name=name) for name in dict.fromkeys(sorter.empty_headings))
    if brief.known:
        return
    readings = [read(ask.text) for ask in asks if ask.kind == "functional"]
    if all(reading.builds for reading in readings):
        yield say(brief.language, "ask_actions", title=title)
    effects = {deed.effect for reading in readings[:50] for deed in deeds_in(reading.action)}
    added = [
        one.thing
        for one in readings
        if one.verb in ("add", "新增", "添加", "创建") and one.shape != "story" and one.thing
    ]
    if added and 1 < len(readings) <= 50 and effects.isdisjoint({"edit", "delete", "manage"}):
        yield say(brief.language, "ask_change", things=added[0])
