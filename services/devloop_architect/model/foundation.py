"""What is settled before any unit is cut: modules, the data model, conventions and ADRs."""

import re
from collections.abc import Collection, Iterator

from devloop.agents.replies import repeated, unknown
from devloop.contracts.design import Conventions, DataField, EntityDefinition, Module, Transition
from devloop.project import graph
from devloop.project.agreement import entity_faults
from devloop_architect import records
from devloop_architect.blueprint import Blueprint
from devloop_architect.drafts import AdrDraft, InsightDraft
from devloop_architect.model import replies
from devloop_architect.survey import Survey

_FIELD = re.compile(r"([^\s:：]+) ?[:：] ?([^;；]+?) ?(?:[;；] ?(.*))?")
_TRANSITION = re.compile(r"(.+?) ?(?:->|→) ?([^:：]+?)(?: ?[:：] ?(.*))?")


def as_amendment(reply: replies.Architecture) -> replies.Amendment:
    return replies.Amendment.model_validate(reply.model_dump())


def apply(blueprint: Blueprint, survey: Survey, reply: replies.Amendment) -> list[str]:
    """Gives the reply's faults. If it has any, the blueprint is left half changed."""
    faults = [
        *_remove(blueprint, reply.remove),
        *_put_modules(blueprint, reply),
        *_put_entities(blueprint, reply),
        *_put_conventions(blueprint, reply.conventions),
        *_put_records(blueprint, survey, reply),
    ]
    faults += (fault.message for fault in graph.faults(graph.graph_of(blueprint.modules)))
    owned = [*blueprint.modules, *(entity.module for entity in blueprint.before.entities.values())]
    return [*faults, *entity_faults(blueprint.entities, owned)]


def usual_stack(blueprint: Blueprint) -> str:
    stacks = [module.stack for module in blueprint.modules.values() if module.stack]
    return max(stacks, key=stacks.count, default="")


def field_line(field: DataField) -> str:
    return f"{field.name}: {field.type}" + (f"; {field.note}" if field.note else "")


def transition_line(transition: Transition) -> str:
    return f"{transition.source} -> {transition.target}: {transition.trigger}"


def _remove(blueprint: Blueprint, names: Collection[str]) -> Iterator[str]:
    for name in names:
        if name in blueprint.adrs:
            records.supersede(blueprint, name)
        elif blueprint.entities.pop(name, None):
            _drop_from_units(blueprint, name)
        elif not blueprint.insights.pop(name, None):
            yield f"`remove` names {name}, which is no entity, ADR or insight. A module goes with its last unit."


def _drop_from_units(blueprint: Blueprint, name: str) -> None:
    """Their code has the entity too, so they are to be done again."""
    for key, unit in blueprint.units.items():
        kept = tuple(used for used in unit.contract.data if used.name != name)
        if kept != unit.contract.data and "data" not in unit.edited:
            blueprint.change_unit(key, unit.contract.model_copy(update={"data": kept}))


def _put_modules(blueprint: Blueprint, reply: replies.Amendment) -> Iterator[str]:
    yield from repeated("module", (module.name for module in reply.modules))
    usual = usual_stack(blueprint)
    for name, old in blueprint.modules.items() if reply.stack else ():
        if old.stack == usual and not old.seeded and "stack" not in old.edited:
            blueprint.modules[name] = old.model_copy(update={"stack": reply.stack})
    for module in reply.modules:
        blank = Module(name=module.name, responsibility="", stack=reply.stack or usual, depends_on=())
        old = blueprint.modules.get(module.name, blank)
        # Units rest on the dependencies that it has, so it can only gain more.
        given = {**dict(module), "depends_on": tuple(dict.fromkeys((*old.depends_on, *module.depends_on)))}
        fields = [name for name in ("responsibility", "stack", "depends_on") if given[name] and name not in old.edited]
        new = old if old.seeded else old.model_copy(update={name: given[name] for name in fields})
        if old is blank and not (new.responsibility and new.stack):
            yield f"The module {module.name} needs a `responsibility`, and a `stack` of its own or for all."
        blueprint.modules[module.name] = new


def _put_entities(blueprint: Blueprint, reply: replies.Amendment) -> Iterator[str]:
    """An entity that exists keeps what the reply does not mention."""
    yield from repeated("entity", (entity.name for entity in reply.entities))
    for entity in reply.entities:
        name = entity.name
        old = blueprint.entities.get(name) or EntityDefinition(name=name, module="", purpose="", fields=())
        fields = {field.name: field for field in old.fields}
        transitions = {f"{one.source} -> {one.target}": one for one in old.transitions}
        rules = dict.fromkeys(old.rules, True)
        for line in entity.remove:
            head = line.partition(":")[0]
            if not (rules.pop(line, None) or fields.pop(head, None) or transitions.pop(head, None)):
                yield f"{name} has no field, transition or rule “{line}” to remove."
        yield from repeated(f"field of {name}", (line.partition(":")[0] for line in entity.fields))
        for line in entity.fields:
            if found := _FIELD.fullmatch(line):
                fields[found[1]] = DataField(name=found[1], type=found[2].replace(" | ", "|"), note=found[3] or "")
            else:
                yield f"The field “{line}” of {name} should read “name: type” or “name: type; note”."
        given: dict[str, list[str]] = {}
        for line in entity.transitions:
            if found := _TRANSITION.fullmatch(line):
                triggers = given.setdefault(key := f"{found[1]} -> {found[2]}", [])
                triggers += filter(None, [found[3]])
                transitions[key] = Transition(source=found[1], target=found[2], trigger="; ".join(triggers))
            else:
                yield f"The transition “{line}” of {name} should read “from -> to: what causes it”."
        if not (entity.module or name in blueprint.entities):
            yield f"The entity {name} needs a `module` that owns it."
        blueprint.entities[name] = EntityDefinition(
            name=name,
            module=entity.module or old.module,
            purpose=entity.purpose or old.purpose,
            fields=tuple(fields.values()),
            transitions=tuple(transitions.values()),
            rules=tuple(rules | dict.fromkeys(entity.rules, True)),
        )


def _put_conventions(blueprint: Blueprint, reply: replies.Conventions) -> Iterator[str]:
    if not (given := {name: value for name, value in reply if value}):
        return
    blueprint.conventions = new = Conventions(**{**dict(blueprint.conventions or reply), **given})
    if missing := [name for name in ("layout", "api", "test_command") if not getattr(new, name)]:
        yield f"`conventions` needs {', '.join(missing)}."


def _put_records(blueprint: Blueprint, survey: Survey, reply: replies.Amendment) -> Iterator[str]:
    standing = [key for key, adr in blueprint.adrs.items() if not adr.superseded or key in reply.remove]
    for cited in (*(adr.cites for adr in reply.adrs), *(insight.cites for insight in reply.insights)):
        yield from unknown("An ADR or insight", cited, survey.wanted, "a requirement that is in scope")
    for adr in reply.adrs:
        yield from unknown(f"The ADR “{adr.title}”", adr.supersedes, standing, "a standing ADR")
        draft = AdrDraft(**adr.model_dump(), requirement_ids=list(adr.cites))
        records.add_adr(blueprint, survey, draft, tuple(key for key in adr.supersedes if key in standing))
    drafts = (InsightDraft(**dict(one), requirement_ids=list(one.cites), modules=[]) for one in reply.insights)
    records.add_insights(blueprint, survey, drafts)
