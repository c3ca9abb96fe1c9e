"""A story for each function, whose criteria together hold all of the requirement."""

import re
from collections.abc import Iterator, Sequence

from devloop.contracts.base import Language
from devloop.contracts.prd import Requirement
from devloop.text.parsing.grammar import read, split_criteria
from devloop.text.parsing.lexicon import GRAMMAR
from devloop.text.parsing.reading import Reading
from devloop.text.parsing.things import opens_with_verb, thing_asked_for
from devloop.text.parsing.titles import headline
from devloop.text.parsing.wording import SENTENCE_END, bare, is_chinese, labelled, lower, sentence, spaced
from devloop_pm import drafts
from devloop_pm.material import Outline
from devloop_pm.rules.lexicon import say

_PAUSE = re.compile(r"(, |; |，|；|,(?=[\u3400-\u9fff]))")
_MUST = re.compile(
    r"((?:[^\s,:]++ ){0,7}?[^\s,:]++) (?:must|shall|should|will|has to|needs? to)(n['’]t| not)? (?!never)(.+)"
)
_OTHERS = re.compile(r"s\b.* their")
_THEIR = re.compile(r"\b(?:their|his or her|his/her)\b")
_DIGIT = re.compile(r"\d")
_MOST_CRITERIA = 12


def stories(outline: Outline, requirements: Sequence[Requirement]) -> drafts.StoriesDraft:
    told = (one for one in requirements if one.kind == "functional" or read(one.text).shape == "story")
    return drafts.StoriesDraft(stories=[_story(one, outline) for one in told if one.kind != "out_of_scope"])


def _story(requirement: Requirement, outline: Outline) -> drafts.StoryDraft:
    reading = read(requirement.text)
    language: Language = "zh" if is_chinese(requirement.text) else "en"
    feature = outline.features.get(requirement.feature_id)
    return drafts.StoryDraft(
        title=headline(reading.title(feature.name if feature else "")),
        actor=requirement.actor or say(outline.brief.language, "user"),
        want=_want(reading, language) or requirement.text,
        benefit=reading.benefit,
        requirement_ids=[requirement.id],
        criteria=list(dict.fromkeys(_criteria(requirement.text, reading, language))) or [requirement.text],
    )


def _want(reading: Reading, language: Language) -> str:
    action = bare(reading.action)
    if reading.actor and reading.shape == "action" and not _OTHERS.search(action):
        action = _THEIR.sub("my", action).replace("themselves", "myself")
    if reading.shown:
        shown = (reading.label if reading.shown == "：" else reading.shown) + "".join(action.partition("：")[1:])
        want = say(language, "want_view", text=shown)
    elif reading.shape == "fact" and (bidden := _MUST.fullmatch(action)):
        rest = re.sub(r"^be (?=(?:\w+ly )?\w+ed\b)", "", bidden[3])
        want = say(language, "want_thing", text=f"{lower(bidden[1])} {'not ' * bool(bidden[2])}{rest}")
    elif reading.shape == "system":
        want = say(language, "want_system", subject=reading.subject, action=action)
    elif reading.shape == "order" and (asked := thing_asked_for(action)):
        want = say(language, "want_thing", text=asked)
    elif reading.shape == "name":
        is_value = not (action[:1].isupper() or is_chinese(action))
        article = "a " * bool(re.match(r"(?i)(?![aeiou]|the )(?:\w+ )?(?:button|link|page|form) (?:to|for) ", action))
        want = say(language, "want_thing", text=article + lower(labelled(reading.label * is_value, action)))
    elif (
        reading.shape == "fact"
        or re.match("显示|展示|.{0,8}(?:必须|不能)", action)
        or (reading.shape == "story" and language == "zh" and not _is_verbal(action))
    ):
        want = say(language, "want_fact", text=lower(action))
    else:
        supported = language == "zh" and not (reading.actor or _is_verbal(action))
        want = say(language, "want_support" if supported else "want_action", text=action)
    want = spaced(want[:3]) + want[3:]
    if not reading.condition:
        return want
    return f"{reading.condition}，{want}" if language == "zh" else f"{want} {lower(reading.condition)}"


def _is_verbal(action: str) -> bool:
    return opens_with_verb(action) or bool(GRAMMAR["before_verb"].opens(action))


def _criteria(text: str, reading: Reading, language: Language) -> Iterator[str]:
    main, written = split_criteria(text)
    first, *more = SENTENCE_END.split(main)
    # A story is put as something to check, less its motive, unless the motive hides a condition.
    if (
        reading.shape == "story"
        and len(first) < 500
        and not _DIGIT.search(reading.benefit)
        and not GRAMMAR["limit"].find(reading.benefit)
    ):
        checks = language == "en" or _is_verbal(reading.action)
        first = say(language, "can", actor=lower(reading.actor), action=reading.action) if checks else reading.action
    parts = [part for one in [first, *more] for part in _conditions(one)]
    if written:
        parts += [part for one in SENTENCE_END.split(written) for part in re.split("; |；", one)]
    parts = [part for part in parts if bare(part)]
    last = _MOST_CRITERIA - 1
    yield from map(sentence, parts[:last])
    if parts[last:]:
        yield sentence("; ".join(parts[last:]))


def _conditions(text: str) -> Iterator[str]:
    """Cuts before each clause that a tester would check by itself."""
    first, *rest = _PAUSE.split(text)
    clauses, depth, previous = [first], 0, first
    for pause, clause in zip(rest[::2], rest[1::2], strict=True):
        depth += previous.count("(") + previous.count("（") - previous.count(")") - previous.count("）")
        opening = re.sub(r"^(?:and |并且?|且)", "", clause)
        limits = GRAMMAR["limit"].opens(opening) or opening.rstrip(".").endswith(" only")
        needs_main = len(clauses) == 1 and GRAMMAR["condition"].opens(first)
        if not depth and (
            GRAMMAR["otherwise"].opens(opening)
            or (limits and not needs_main and not opening.startswith(("unless", "except", "but", "但", "除非")))
        ):
            yield "".join(clauses)
            clauses = [opening]
        else:
            clauses += [pause, clause]
        previous = clause
    yield "".join(clauses)
