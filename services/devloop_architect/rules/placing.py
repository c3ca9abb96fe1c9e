"""Which module each new requirement goes to. A first design is a patch of an empty map."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from devloop.contracts.design import Module
from devloop.contracts.prd import Feature, Requirement
from devloop.text.phrases import Words
from devloop_architect.blueprint import Blueprint
from devloop_architect.engine import Area
from devloop_architect.rules.technology import is_setup
from devloop_architect.survey import Survey

MOST_FEATURES = 12
"""With more features than this, those under one area share a module."""

_ASIDE = re.compile(r"(?<=\S)\s?[(（][^()（）]*+[)）]$")
_ARTICLE = re.compile(r"(?i)(?:the|an?|all|each|every) ")


def place(say: Words, blueprint: Blueprint, survey: Survey, areas: Sequence[Area]) -> dict[str, str]:
    """Requirement id → module, for those that no unit holds. The map gains the modules that it lacks."""
    if not survey.fresh:
        return {}
    spelling = {_key(name): name for name in blueprint.modules}

    def module(name: str) -> str:
        name = _ASIDE.sub("", " ".join(name.split()))[:200] or say("other")
        name = spelling.setdefault(_key(name), name)
        blueprint.modules.setdefault(name, Module(name=name, responsibility="", stack="", depends_on=()))
        return name

    # A person may have renamed or merged modules, so each is known by what it holds.
    holders = blueprint.holders()
    held = [(requirement, holders[key].module) for key, requirement in survey.wanted.items() if key in holders]
    of_feature = _commonest((old.feature_id, name) for old, name in held if old.kind == "functional")
    working = set(of_feature.values())
    shared = _commonest((_support(old), name) for old, name in held if is_setup(old) or name not in working)
    # The repository's modules, which the survey of the code gave to features that have no unit yet.
    designed = {old.feature_id for old, _ in held}
    of_feature |= {area.feature.id: area.home for area in areas if area.home and area.feature.id not in designed}
    functions = [new for new in survey.fresh if new.kind == "functional"]
    if "platform" not in shared and any(_support(new) == "platform" for new in survey.fresh):
        shared["platform"] = module(say("platform"))
    for key, name in _names(survey, of_feature, functions).items():
        of_feature[key] = name if name in blueprint.modules else module(name)

    homes = {}
    for new in survey.fresh:
        own, support = of_feature.get(new.feature_id), _support(new)
        if new.kind == "functional" and own:
            # One stray word does not take a requirement out of a feature that the code does not have.
            homes[new.id] = survey.in_code.get(new.id, own) if blueprint.modules[own].paths else own
        elif support == "platform":
            homes[new.id] = shared[support]
        else:
            named = module_named_by(new.text, dict.fromkeys(of_feature.values()))
            homes[new.id] = own or named or shared.get(support) or module(say(support))
    return homes


def module_named_by(text: str, names: Iterable[str]) -> str:
    """The module whose name opens the text, as in "Reporting is written in Go"."""
    opening = (text[found.end() :] if (found := _ARTICLE.match(text)) else text).casefold()
    named = (name for name in names if opening.startswith(name.casefold()) and len(name) > 1)
    return max((name for name in named if not re.match("[a-z]", opening[len(name) :])), key=len, default="")


def _names(survey: Survey, of_feature: dict[str, str], functions: Sequence[Requirement]) -> dict[str, str]:
    """Feature id → the name of its module, for the features that have none yet."""
    features = survey.prd.all(Feature)
    unplaced = dict.fromkeys(new.feature_id for new in functions if new.feature_id not in of_feature)
    is_large = len(unplaced) + len(set(of_feature.values())) > MOST_FEATURES
    siblings: dict[str, list[str]] = defaultdict(list)
    for key, name in of_feature.items():
        siblings[features[key].area].append(name)

    def name_of(feature: Feature) -> str:
        homes = siblings[feature.area] if feature.area else []
        if len(homes) > 1 and len(set(homes)) == 1:
            return homes[0]
        return feature.area if feature.area and (feature.area in homes or (is_large and not homes)) else feature.name

    return {key: name_of(features[key]) for key in unplaced}


def _support(requirement: Requirement) -> str:
    """The supporting module that would hold it, if no feature's module does."""
    is_definition = requirement.kind == "constraint" and requirement.definition
    return "platform" if is_definition or is_setup(requirement) else "qualities"


def _commonest(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    return dict(pair for pair, _ in reversed(Counter(pairs).most_common()))


def _key(name: str) -> str:
    return name.casefold().removesuffix("s")
