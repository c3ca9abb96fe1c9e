"""Metrics: the numbers that the brief states in its goals and qualities."""

import re
from collections.abc import Iterator

from devloop.text.parsing.grammar import read, split_criteria
from devloop.text.parsing.lexicon import GRAMMAR, NUMBER, THINGS
from devloop.text.parsing.titles import headline, shorten
from devloop.text.parsing.wording import bare, capital, is_chinese, is_filler, split_label
from devloop_pm import drafts
from devloop_pm.material import Outline
from devloop_pm.rules.chapters.background import ask, context
from devloop_pm.rules.kinds import quality_of
from devloop_pm.rules.lexicon import say
from devloop_pm.rules.scopes import section_of

# A unit may touch its number, as in "5s", where a word could not.
_UNIT = "|".join(sorted(THINGS["unit"].entries, key=len, reverse=True))
_TARGET = re.compile(
    rf"(?:{THINGS['bound'].pattern}\s?)?(?<![a-z\d.]){NUMBER}\s?"
    rf"(?:{_UNIT})(?![a-z])(?:\s?(?:以内|以下|以上|内))?",
    re.IGNORECASE | re.ASCII,
)
_PERIOD = re.compile(r"(?:weeks?|months?|years?|个月|年)内?$")
_MEASURES = {"available": "availability", "load": "load time", "loads": "load time", "respond": "response time"}
_MEASURED = ("performance", "reliability", "usability", "maintainability")
_MOST = 60


def metrics(outline: Outline) -> drafts.MetricsDraft:
    found: dict[str, drafts.MetricDraft] = {}
    for metric in _stated(outline):
        name = metric.name if metric.name.casefold() not in found else f"{metric.name} ({metric.target})"
        found.setdefault(name.casefold(), metric.model_copy(update={"name": name}))
        if len(found) == _MOST:
            break
    unmeasured = (
        one.text
        for one in outline.requirements.values()
        if one.kind == "non_functional" and quality_of(one.text) in _MEASURED[:2] and not re.search(r"\d", one.text)
    )
    questions = [question for text in unmeasured for question in ask(outline, "ask_target", text=shorten(text, 90))]
    questions = questions[:2] + ([] if found else ask(outline, "ask_numbers"))
    return drafts.MetricsDraft(metrics=list(found.values()), questions=questions)


def _stated(outline: Outline) -> Iterator[drafts.MetricDraft]:
    for goal in context(outline, "goal"):
        if named := _name_and_target(goal.text.replace(" | ", ": ")):
            yield drafts.MetricDraft(
                name=named[0], target=named[1], method="", statements=[goal.number], requirement_ids=[]
            )
    for one in outline.requirements.values():
        if one.kind == "non_functional" and (named := _name_and_target(one.text)):
            quality = quality_of(one.text)
            yield drafts.MetricDraft(
                name=named[0],
                target=named[1],
                method=say(outline.brief.language, f"measure_{quality}") if quality in _MEASURED else "",
                statements=[statement.number for statement in outline.statements_of[one.id]],
                requirement_ids=[one.id],
            )


def _name_and_target(text: str) -> tuple[str, str] | None:
    """The words before a sentence's first quantity name it, if they say enough; the rest is the target."""
    main, criteria = split_criteria(text[:400])
    label, body = (headline(main), criteria) if criteria and not _TARGET.search(main) else split_label(main)
    numbers = [found for found in _TARGET.finditer(body) if not re.match("[一两](?:个(?!月)|次|条|人)|one ", found[0])]
    if not numbers:
        return None
    # In "reach 50 shops within three months" the months are only the deadline.
    number = next((found for found in numbers if not _PERIOD.search(found[0])), numbers[0])
    start = max((pause.end() for pause in re.finditer("[，；;]", body[: number.start()])), default=0)
    before = read(body).action.partition(number[0])[0] if read(body).shape == "story" else body[start : number.start()]
    after = re.split("[，；;。,]", body[number.end() :])[0]
    if found := THINGS["measure"].opens(after.strip()):
        return capital(found[0]), bare(number[0])
    if re.search(r"(?:support|handle|serve)s? $", before) and (counted := re.search(r"\d ([a-z ]+s)$", number[0])):
        return label or capital(counted[1]), shorten(body[number.start() :], 90)
    words = GRAMMAR["modal"].without(before).replace(" be ", " ").split()
    while words and is_filler(words[-1]):
        words.pop()
    words[-1:] = [_MEASURES.get(word, word) for word in words[-1:]]
    name = (
        ("" if is_chinese(before) and " " not in before.strip() else " ").join(
            words[words[0] in GRAMMAR["determiners"] :]
        )
        if words
        else ""
    )
    telling = len(name.split()) > 1 if name.isascii() else len(name) > 2 and number is numbers[0]
    # "Performance" is a heading, and less of a name than "Application load time".
    if label and not (telling and section_of(label)):
        return label, shorten(body[number.start() :], 90)
    if telling:
        return headline(name), shorten(body[number.start() :], 90)
    deadline = next((f" {found[0]}" for found in numbers if found is not number and _PERIOD.search(found[0])), "")
    target = bare(number[0]) + (deadline if deadline.isascii() else f"（{deadline.strip()}）")
    return headline(bare(body.replace(deadline.strip(), "") if deadline.isascii() else body)), target
