"""Puts drafted modules on the map: a home for each new feature, and true words for those that a change touches."""

from collections import Counter
from collections.abc import Sequence

from devloop.contracts.design import Module
from devloop_architect.blueprint import Blueprint
from devloop_architect.drafts import ModuleDraft
from devloop_architect.engine import Area
from devloop_architect.survey import Survey


def apply(blueprint: Blueprint, survey: Survey, given: Sequence[Area], drafts: Sequence[ModuleDraft]) -> None:
    homes = blueprint.homes = {area.feature.id: area.home for area in given}
    holders = blueprint.holders()
    stirred = {holders[key].module for key in survey.touched if key in holders}
    # A new unit may go to another module than its feature's.
    any_may_grow = any(one.kind != "constraint" for one in survey.fresh)
    stacks = Counter(one.stack for one in blueprint.modules.values() if one.seeded)
    usual = max(stacks, key=stacks.__getitem__, default="")
    spelling = {_key(name): name for name in [*(_name(one.name) for one in reversed(drafts)), *blueprint.modules]}
    for one in (one for one in drafts if one.name.strip()):
        name = spelling[_key(one.name)]
        needs = (spelling.get(_key(need), _name(need)) for need in one.depends_on)
        drafted = _module(one, name, tuple(dict.fromkeys(need for need in needs if need and need != name)))
        homes |= {key: name for key in one.features if homes.get(key) == ""}
        if (old := blueprint.modules.get(name)) is None:
            blueprint.modules[name] = drafted.model_copy(update={"stack": drafted.stack or usual})
        elif not old.seeded:
            # Units rest on the dependencies that it has, so it can only gain more.
            news: dict[str, object] = {"stack": drafted.stack} if survey.restacked else {}
            if any_may_grow or name in stirred or name in homes.values():
                news["responsibility"] = drafted.responsibility or old.responsibility
                news["depends_on"] = tuple(dict.fromkeys(old.depends_on + drafted.depends_on))
            blueprint.modules[name] = old.model_copy(
                update={field: news[field] for field in news if field not in old.edited}
            )


def _module(one: ModuleDraft, name: str, needs: tuple[str, ...]) -> Module:
    return Module(name=name, responsibility=one.responsibility.strip(), stack=one.stack.strip(), depends_on=needs)


def _name(text: str) -> str:
    return " ".join(text.split())[:200]


def _key(text: str) -> str:
    return _name(text).casefold()
