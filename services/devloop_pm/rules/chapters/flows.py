"""Flows: an actor's actions in the order that the brief gives them, with the product's replies between."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from devloop.contracts.prd import Requirement
from devloop.text.parsing.grammar import read
from devloop.text.parsing.lexicon import GRAMMAR, THINGS
from devloop.text.parsing.things import EFFECTS, thing_asked_for
from devloop_pm import drafts
from devloop_pm.material import Outline
from devloop_pm.rules.chapters.background import ask
from devloop_pm.rules.chapters.steps import steps_for
from devloop_pm.rules.lexicon import say

_SHORTEST, _LONGEST, _MOST_FLOWS = 3, 8, 6
_LONGEST_ADDED, _MOST_ADDED = 14, 24


def flows(outline: Outline) -> drafts.FlowsDraft:
    language = outline.brief.language
    found = list(islice(_additions(outline), _MOST_ADDED)) if outline.brief.known else _first_flows(outline)
    open_ends = (step.label for flow in found for step in flow.steps if step.otherwise == say(language, "skipped"))
    # Where the condition is a failure, "if not" is the ordinary way on.
    labels = list(dict.fromkeys(open_ends))
    failing = {label.rpartition(" ")[0] or label for label in labels if GRAMMAR["goes_wrong"].find(label)}
    asked = [label for label in labels if (label.rpartition(" ")[0] or label) not in failing]
    questions = [say(language, "ask_otherwise", condition=label) for label in asked[:3]]
    return drafts.FlowsDraft(flows=found, questions=questions if found else ask(outline, "ask_order"))


def _additions(outline: Outline) -> Iterator[drafts.FlowDraft]:
    """Feedback's steps, under the names that a first brief's flows have, so that they join those."""
    language = outline.brief.language
    for actor, requirements in _by_actor(outline).items():
        for key, held in _by_feature(requirements).items():
            if steps := steps_for(held, language, _LONGEST_ADDED):
                name = say(language, "flow_of", actor=actor, feature=outline.features[key].name)
                yield drafts.FlowDraft(name=name, actor=actor, steps=steps)


def _by_feature(requirements: Sequence[Requirement]) -> dict[str, list[Requirement]]:
    features: dict[str, list[Requirement]] = defaultdict(list)
    for one in requirements:
        features[one.feature_id].append(one)
    return features


def _first_flows(outline: Outline) -> list[drafts.FlowDraft]:
    language = outline.brief.language
    by_actor = _by_actor(outline)
    named = {key for key, one in outline.features.items() if not THINGS["catch_all"].find(one.name)}
    by_feature: list[drafts.FlowDraft] = []
    journeys: list[drafts.FlowDraft] = []
    for actor, requirements in sorted(by_actor.items(), key=lambda pair: -len(pair[1]))[:_MOST_FLOWS]:
        features = _by_feature(requirements)
        drawn = len(by_feature)
        for key, held in features.items():
            if (
                len(by_feature) - drawn < 2
                and key in named
                and len(steps := steps_for(held, language, _LONGEST)) >= _SHORTEST
            ):
                name = say(language, "flow_of", actor=actor, feature=outline.features[key].name)
                by_feature.append(drafts.FlowDraft(name=name, actor=actor, steps=steps))
        if len(features) > 3 or len(by_feature) == drawn:
            path = (
                requirements
                if len(requirements) <= _LONGEST or len(features) < _SHORTEST
                else [_main(held) for key, held in features.items() if key in named]
            )
            # Adding and listing is the whole journey of a very small product.
            if len(steps := steps_for(path, language, _LONGEST)) >= (
                2 if len(outline.requirements) < 12 else _SHORTEST
            ):
                journeys.append(drafts.FlowDraft(name=say(language, "journey", actor=actor), actor=actor, steps=steps))
    return (journeys + by_feature)[:_MOST_FLOWS]


def _by_actor(outline: Outline) -> dict[str, list[Requirement]]:
    """What the product does goes with the person who acted last in that feature."""
    functions = [one for one in outline.requirements.values() if one.kind == "functional"]
    last = {one.feature_id: one.actor for one in reversed(functions) if one.actor}
    usual = next((actor for actor, _ in Counter(one.actor for one in functions if one.actor).most_common(1)), "")
    found: dict[str, list[Requirement]] = defaultdict(list)
    for one in functions:
        actor = one.actor or _trigger(one, outline) or last.get(one.feature_id)
        last[one.feature_id] = actor or _likeliest(one, outline, usual)
        if _is_step(one, feedback=outline.brief.known is not None):
            found[last[one.feature_id]].append(one)
    return found


def _trigger(requirement: Requirement, outline: Outline) -> str:
    """The person in "When a member cancels, …"."""
    actor = read(GRAMMAR["condition"].after(read(requirement.text).condition)).actor
    return actor if actor in outline.actors else ""


def _likeliest(requirement: Requirement, outline: Outline, usual: str) -> str:
    """For a feature in which nobody has acted: whoever it mentions, or acts in its earlier requirements."""
    known, user = outline.brief.known, say(outline.brief.language, "user")
    mentioned = (actor for actor in outline.actors if actor.casefold() in requirement.text[:400].casefold())
    near = known.nearest(requirement.text) if known else ()
    earlier = (one.actor for one in near if one.actor and one.feature_id == requirement.feature_id)
    cast = known.actors if known else outline.actors
    return next(chain(mentioned, earlier), usual or (cast[0] if cast and user not in cast else user))


def _is_step(requirement: Requirement, *, feedback: bool) -> bool:
    reading = read(requirement.text)
    if feedback and (requirement.actor or (reading.shape == "order" and thing_asked_for(reading.action))):
        return not reading.builds
    if reading.shape in ("fact", "name"):
        return reading.shape == "fact" and bool(re.match("(?i)if |如果|若", reading.condition))
    acts = reading.verb and reading.verb not in THINGS["no_step"]
    return bool(acts) and not (reading.builds or "不能" in reading.action[:12] or "必须" in reading.action[:12])


def _main(requirements: Sequence[Requirement]) -> Requirement:
    """What a person comes to a feature for: making something, if it allows that."""
    return min(requirements, key=lambda one: (not read(one.text).actor, EFFECTS.get(read(one.text).verb) != "create"))
