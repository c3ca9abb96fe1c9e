"""Flows: an actor's actions in the order that the brief gives them, with the product's replies between."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from devloop.contracts.base import Language
from devloop.contracts.prd import FlowStep, Requirement, StepKind
from devloop_pm import drafts
from devloop_pm.engine import Outline
from devloop_pm.rules.chapters.background import ask
from devloop_pm.rules.grammar import read
from devloop_pm.rules.lexicon import GRAMMAR, THINGS, say
from devloop_pm.rules.things import EFFECTS, actions_in
from devloop_pm.rules.wording import bare, headline, lower

_SHORTEST, _LONGEST, _MOST_FLOWS = 3, 8, 6
_LABEL = 48
_IF = re.compile(r"(?i)(?:if|in case) |如果|假如|若")
_ORDER = {"sign_in": 0, "delete": 2}


def flows(outline: Outline) -> drafts.FlowsDraft:
    language = outline.brief.language
    by_actor = _by_actor(outline)
    named = {key for key, one in outline.features.items() if not THINGS["catch_all"].find(one.name)}
    by_feature: list[drafts.FlowDraft] = []
    journeys: list[drafts.FlowDraft] = []
    for actor, requirements in sorted(by_actor.items(), key=lambda pair: -len(pair[1]))[:_MOST_FLOWS]:
        features: dict[str, list[Requirement]] = defaultdict(list)
        for one in requirements:
            features[one.feature_id].append(one)
        drawn = len(by_feature)
        for key, held in features.items():
            if len(by_feature) - drawn < 2 and key in named and len(steps := _steps(held, language)) >= _SHORTEST:
                name = say(language, "flow_of", actor=actor, feature=outline.features[key].name)
                by_feature.append(drafts.FlowDraft(name=name, actor=actor, steps=steps))
        # Feedback shows only a corner of the product, which is no ground for a journey through all of it.
        if not outline.brief.known and (len(features) > 3 or len(by_feature) == drawn):
            path = (
                requirements
                if len(requirements) <= _LONGEST or len(features) < _SHORTEST
                else [_main(held) for key, held in features.items() if key in named]
            )
            # Adding and listing is the whole journey of a very small product.
            if len(steps := _steps(path, language)) >= (2 if len(outline.requirements) < 5 else _SHORTEST):
                journeys.append(drafts.FlowDraft(name=say(language, "journey", actor=actor), actor=actor, steps=steps))
    found = (journeys + by_feature)[:_MOST_FLOWS]
    silent = say(language, "skipped")
    open_ends = dict.fromkeys(step.label for flow in found for step in flow.steps if step.otherwise == silent)
    questions = [say(language, "ask_otherwise", condition=label.rstrip("?？")) for label in open_ends][:3]
    return drafts.FlowsDraft(flows=found, questions=questions if found else ask(outline, "ask_order"))


def _by_actor(outline: Outline) -> dict[str, list[Requirement]]:
    """What the product does goes with the person who acted last in that feature."""
    functions = [one for one in outline.requirements.values() if one.kind == "functional"]
    usual = Counter(one.actor for one in functions if one.actor).most_common(1)
    fallback = usual[0][0] if usual else say(outline.brief.language, "user")
    last = {one.feature_id: one.actor for one in reversed(functions) if one.actor}
    found: dict[str, list[Requirement]] = defaultdict(list)
    for one in functions:
        trigger = read(GRAMMAR["condition"].after(read(one.text).condition)).actor
        last[one.feature_id] = (
            one.actor or (trigger if trigger in outline.actors else "") or last.get(one.feature_id, fallback)
        )
        reading = read(one.text)
        acts = reading.shape not in ("fact", "name") and reading.verb and reading.verb not in THINGS["no_step"]
        if acts and not (reading.builds or re.search("不能|必须", reading.action[:12])):
            found[last[one.feature_id]].append(one)
    return found


def _main(requirements: Sequence[Requirement]) -> Requirement:
    """What a person comes to a feature for: making something, if it allows that."""
    return min(requirements, key=lambda one: (not read(one.text).actor, EFFECTS.get(read(one.text).verb) != "create"))


def _steps(requirements: Sequence[Requirement], language: Language) -> list[FlowStep]:
    def order(one: Requirement) -> int:
        return _ORDER.get(EFFECTS.get(read(one.text).verb.partition(" ")[0], ""), 1)

    steps: dict[str, FlowStep] = {}
    for one in sorted(requirements[:40], key=order):
        more = {step.label: step for step in _steps_of(one, language)}
        if len(steps | more) <= _LONGEST:
            steps |= more
    return list(steps.values())


def _steps_of(requirement: Requirement, language: Language) -> Iterator[FlowStep]:
    def step(kind: StepKind, label: str, otherwise: str = "") -> FlowStep:
        return FlowStep(kind=kind, label=label, otherwise=otherwise, requirement_ids=(requirement.id,))

    reading = read(requirement.text)
    by_product = reading.shape == "system" or (
        reading.shape == "order" and (reading.condition or reading.verb in ("display", "show", "展示", "显示"))
    )
    if opening := _IF.match(reading.condition):
        otherwise = say(language, "skipped")
        if (found := GRAMMAR["otherwise"].find(requirement.text)) and (rest := bare(requirement.text[found.end() :])):
            otherwise = headline(read(lower(rest)).action, _LABEL)
        question = headline(reading.condition[opening.end() :] or reading.condition, _LABEL + 16)
        yield step("decision", question + ("？" if language == "zh" else "?"), otherwise)
    elif by_product and (trigger := read(GRAMMAR["condition"].after(reading.condition).rstrip("之后时"))).actor:
        yield step("action", headline(trigger.action, _LABEL))
    for part in actions_in(reading.action)[:4]:
        yield step("system" if by_product else "action", headline(part, _LABEL))
