"""The module map's words: what each module holds, and what it is built with."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from devloop.contracts.prd import Feature, Requirement
from devloop.text.clauses import title_of
from devloop.text.phrases import Words
from devloop_architect.blueprint import Blueprint
from devloop_architect.rules.placing import module_named_by
from devloop_architect.rules.technology import Technology, chosen_in, is_setup
from devloop_architect.survey import Survey

_MOST_FEATURES, _MOST_QUOTED = 12, 3


def describe_modules(say: Words, blueprint: Blueprint, survey: Survey) -> None:
    """Rewrites those that the change touches, bar what a person wrote and what came from the repository."""
    holders, was = blueprint.holders(), blueprint.before.holders
    changed = {*survey.touched, *(new.id for new in survey.news)}
    touched = {units[key].module for units in (holders, was) for key in changed if key in units}
    members: dict[str, list[Requirement]] = defaultdict(list)
    for key, requirement in survey.wanted.items():
        members[holders[key].module].append(requirement)
    stacks = _stacks(say, blueprint, survey)
    for name, module in blueprint.modules.items():
        words = {"stack": stacks[name]} if survey.restacked or name not in blueprint.before.modules else {}
        if name in touched and members[name]:
            words["responsibility"] = _responsibility(say, survey, members[name])
        if not module.seeded:
            blueprint.modules[name] = module.model_copy(update={k: words[k] for k in words if k not in module.edited})


def _responsibility(say: Words, survey: Survey, held: Sequence[Requirement]) -> str:
    """Its features if it has several, else a few of its requirements."""
    held = [requirement for requirement in held if requirement.kind == "functional"] or held
    features = [survey.prd.all(Feature)[key].name for key in dict.fromkeys(own.feature_id for own in held)]
    if len(features) > 1:
        listed, left = features[:_MOST_FEATURES], len(features) - _MOST_FEATURES
    else:
        # Those without a number come first, so that a changed limit seldom makes a new version of the map.
        quoted = sorted(held, key=lambda own: any(map(str.isdigit, own.text)))[:_MOST_QUOTED]
        listed, left = [title_of(own.text) for own in quoted], len(held) - _MOST_QUOTED
    return say("more" if left > 0 else "all", listed=say("semicolon").join(listed))


def _stacks(say: Words, blueprint: Blueprint, survey: Survey) -> dict[str, str]:
    """A constraint that opens with a module's name is for that module alone, and any other is for all."""
    stated: dict[str, list[Technology]] = defaultdict(list)
    names = [name for name in blueprint.modules if name != say("platform")]
    for requirement in filter(is_setup, survey.wanted.values()):
        stated[module_named_by(requirement.text, names)] += chosen_in(requirement.text)
    in_code = Counter(module.stack for module in blueprint.modules.values() if module.seeded)
    usual = max(in_code, key=in_code.__getitem__, default="")
    stacks = {}
    for name in blueprint.modules:
        replaced = {own.family for own in stated[name]} - {""}
        chosen = [*(general for general in stated[""] if general.family not in replaced), *stated[name]]
        stacks[name] = say.join(list({own.name.casefold(): own.name for own in chosen}.values())) or usual
    return stacks
