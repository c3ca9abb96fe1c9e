"""The steps that requirements put in a flow."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from devloop.contracts.base import Language
from devloop.contracts.prd import FlowStep, Requirement, StepKind
from devloop.text.parsing.grammar import read
from devloop.text.parsing.lexicon import GRAMMAR
from devloop.text.parsing.reading import Reading
from devloop.text.parsing.things import EFFECTS, actions_in, base_verb, is_delegated, thing_asked_for
from devloop.text.parsing.titles import headline
from devloop.text.parsing.wording import bare, capital, is_chinese, is_filler, keywords, lower, spaced
from devloop_pm.rules.lexicon import say

_LABEL = 48
_IF = re.compile(r"(?i)(?:if|in case) |如果|假如|若")
_AUXILIARY = re.compile(
    r"(.+?) (is|are|was|were|can|will|does|do|did|(?:has|have)(?= (?:not |\w+e[dn]\b)))(n['’]t|not)? (.+)"
)


def steps_for(requirements: Sequence[Requirement], language: Language, most: int) -> list[FlowStep]:
    """Signing up and in come first, and deleting last. A step that only rewords another is left out."""

    def order(one: Requirement) -> int:
        reading = read(one.text)
        if re.search(r"(?i)^(?:register(?! for)|sign up(?! for)|create an account|注册)", reading.action):
            return -1
        return {"sign_in": 0 if " for " not in reading.action else 1, "delete": 2}.get(
            EFFECTS.get(reading.verb.partition(" ")[0], ""), 1
        )

    steps: dict[tuple[str, ...], FlowStep] = {}
    for one in sorted(requirements[:40], key=order):
        more = {(step.kind, *keywords(re.sub(r"^\w+ly ", "", step.label))): step for step in _steps_of(one, language)}
        if len(steps | more) <= most:
            steps |= {key: step for key, step in more.items() if key not in steps}
    return list(steps.values())


def _steps_of(requirement: Requirement, language: Language) -> Iterator[FlowStep]:
    def step(kind: StepKind, label: str, otherwise: str = "") -> FlowStep:
        return FlowStep(kind=kind, label=label, otherwise=otherwise, requirement_ids=(requirement.id,))

    reading = read(requirement.text)
    by_product = (
        reading.shape in ("system", "fact")
        or is_delegated(reading.action)
        or (reading.shape == "order" and bool(reading.condition or reading.verb in ("display", "show", "展示", "显示")))
    )
    trigger = read(GRAMMAR["condition"].after(reading.condition).rstrip("之后时"))
    if by_product and trigger.actor and trigger.shape == "action" and not _is_state(trigger):
        yield step("action", headline(trigger.action, _LABEL))
    elif condition := _tested(reading, by_product=by_product):
        otherwise = say(language, "skipped")
        if (found := GRAMMAR["otherwise"].find(requirement.text)) and (rest := bare(requirement.text[found.end() :])):
            otherwise = headline(read(lower(rest)).action, _LABEL)
        yield step("decision", as_question(condition), otherwise)
    if reading.shape == "order" and (added := thing_asked_for(reading.action)):
        name = lower(headline(added, _LABEL))
        yield step("action", spaced(say("zh" if is_chinese(reading.action) else "en", "use", text=name)))
    elif reading.shown:
        yield step("action", headline(reading.title(reading.label), _LABEL))
    else:
        for part in actions_in(reading.action)[:4]:
            yield step("system" if by_product else "action", headline(part, _LABEL))


def _is_state(trigger: Reading) -> bool:
    return bool(re.match(r"(?:be|have|do)\b|在|没有|未|无|不", trigger.action))


def _tested(reading: Reading, *, by_product: bool) -> str:
    """The condition that a flow branches on, if there is one."""
    if opening := _IF.match(reading.condition):
        return reading.condition[opening.end() :]
    if by_product and re.search("未|低于|超过|不足", reading.condition):
        return GRAMMAR["condition"].after(reading.condition).removesuffix("时")
    last = GRAMMAR["condition"].after(reading.condition).rpartition(" and ")[2]
    return last if by_product and re.search(r" (?:is|are) (?!\w+ed$)", last) else ""


def as_question(condition: str) -> str:
    """Gives "Is the slot free?" for "the slot is free". The condition stays whole, whatever its length."""
    condition = bare(condition[:160])
    if is_chinese(condition):
        return condition + "吗？"
    if not re.search(r" (?:and|or|but) |,", condition):
        if found := _AUXILIARY.fullmatch(condition):
            subject, verb, negated, rest = found.groups()
            return capital(f"{verb} {subject} {'not ' * bool(negated)}{rest}?")
        words = condition.split()
        for place, (before, word) in enumerate(pairwise(words), 1):
            verb = "have" if word == "has" else base_verb(word) or (word[:-1] if GRAMMAR["finite"].opens(word) else "")
            if (
                verb
                and not is_filler(before)
                and word.endswith("s") != before.endswith("s")
                and not word.endswith("ing")
            ):
                return (
                    " ".join(["Does" if word.endswith("s") else "Do", *words[:place], verb, *words[place + 1 :]]) + "?"
                )
    return f"Is it the case that {condition}?"
