"""A change's proposal, design and tasks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, TypeVar

from devloop.contracts.design import Unit
from devloop.contracts.prd import Change, Passage, Requirement
from devloop.openspec.prose import escape, tidy
from devloop.openspec.writing import write_tasks
from devloop.project.data_model import diff_entity
from devloop.project.data_model_markdown import conventions_markdown, diff_markdown, entity_markdown
from devloop.project.design import Design
from devloop.project.markdown import inline, paragraphs
from devloop.project.prd import Prd
from devloop.text.phrases import Words, shorten
from devloop.tree.openspec.deltas import DeltaSpec

T = TypeVar("T")

# OpenSpec warns of a Why that is past 1,000 characters.
MOST_REASONS, LONGEST_REASON = 4, 140
MOST_LISTED = 20

TaskState = Literal["open", "passed", "replaced", "skipped"]
"""The last two are of a contract that a later change replaced or removed: after it had passed, or before."""


class Task(NamedTuple):
    unit_id: str
    rev: int
    module: str
    text: str


def proposal(
    say: Words,
    before: Design,
    after: Design,
    revisions: Sequence[Change],
    deltas: Sequence[DeltaSpec],
    units: Sequence[Unit],
) -> str:
    reasons = [(one.origin, text) for one in revisions for text in _reasons(one, before.prd, after.prd)]
    lead = say("why_said" if reasons else "why_design", prd_rev=after.prd.rev, design_rev=after.rev)
    changes = [*(line for one in deltas for line in _changes(say, one)), *_exclusions(say, before, after, revisions)]
    sections = {
        "Why": f"{lead}\n\n{_listed(say, reasons, MOST_REASONS, _said)}".rstrip(),
        "What Changes": "\n".join(changes) or f"- {say('no_delta')}",
        "Impact": "\n".join(_impact(say, before, after, units)) or f"- {say('no_work')}",
    }
    return _file(sections)


def is_restored(before: Design, unit: Unit) -> bool:
    """Its contract was changed, and then changed back."""
    return unit.id in before.units and before.units[unit.id].contract_hash == unit.contract_hash


def design(say: Words, before: Design, after: Design, units: Sequence[Unit]) -> str:
    used = {unit.module for unit in units}
    modules = [one for name, one in after.modules.items() if name in used or one != before.modules.get(name)]
    adrs = [one for key, one in after.adrs.items() if key not in before.adrs and not one.superseded]
    lapsed = [one for key, one in before.adrs.items() if after.adrs[key].superseded and not one.superseded]
    told = [
        _part(one.name, one.responsibility, say, stack=one.stack, depends_on=say.join(one.depends_on))
        for one in modules
    ]
    told += [say("module_removed", name=inline(name)) for name in before.modules if name not in after.modules]
    decided = [
        _part(
            f"{one.id} {one.title}",
            f"{one.context}\n{one.decision}",
            say,
            consequences=one.consequences,
            alternatives=" / ".join(one.alternatives),
        )
        for one in adrs
    ]
    decided += [say("adr_lapsed", id=one.id, title=inline(one.title)) for one in lapsed]
    insights = [insight for key, insight in after.insights.items() if key not in before.insights]
    conventions = after.conventions if after.conventions != before.conventions else None
    sections = {
        "Context": say("context", title=inline(after.prd.title), design_rev=after.rev, prd_rev=after.prd.rev),
        "Modules": "\n\n".join(told) or say("no_modules"),
        "Data Model": "\n\n".join(_entities(say, before, after)),
        "Conventions": conventions_markdown(say.language, conventions, before.conventions) if conventions else "",
        "Decisions": "\n\n".join(decided) or say("no_decisions"),
        "Risks / Trade-offs": "\n".join(f"- {inline(insight.text)}" for insight in insights),
    }
    return _file({title: text for title, text in sections.items() if text})


def _entities(say: Words, before: Design, after: Design) -> Iterator[str]:
    """A new entity in full; of one that was there, only what differs."""
    for name in {**after.entities, **before.entities}:
        old, new = before.entities.get(name), after.entities.get(name)
        if new and not old:
            yield entity_markdown(say.language, new)
        elif diff := diff_entity(name, old, new):
            yield diff_markdown(say.language, diff)


def tasks(say: Words, listed: Sequence[Task], states: Sequence[TaskState]) -> str:
    """A skipped task has no box: a tick would be untrue, and an empty box would ask for the work."""
    groups: dict[str, list[tuple[str, bool]]] = {}
    skipped = []
    for task, state in zip(listed, states, strict=True):
        if state == "skipped":
            skipped.append(f"\n{say('task_skipped', text=escape(tidy(task.text)))}\n")
        else:
            text = say("task_replaced", text=task.text) if state == "replaced" else task.text
            groups.setdefault(task.module, []).append((text, state != "open"))
    return "".join([write_tasks(list(groups.items())) if groups else f"{say('no_work')}\n", *skipped])


def added_since(say: Words, generated: str) -> str:
    """What follows a person's text in a change that holds more than they wrote about."""
    return f"\n---\n\n{say('added_since')}\n\n{generated}"


def _reasons(change: Change, before: Prd, after: Prd) -> Iterable[str]:
    """What people said in one revision, less what a later revision of the same change has taken back."""
    passages = (after.standing(Passage).get(passage.id) for passage in change.passages)
    goals = [
        goal.text for goal in passages if goal and (goal.role, goal.basis) == ("goal", "stated") and not goal.outdated
    ]
    written = [requirement for requirement in change.requirements if requirement.status == "active"]
    standing = [requirement for requirement in written if after.wordings.get(requirement.id) == requirement.text]
    said = (requirement for requirement in standing if not requirement.inferred)
    decision = change.decision if standing == written else ""
    # To accept a proposed answer is no reason for a change.
    known = before.all(Requirement)
    quotes = [
        _words(one)
        for one in said
        if not (one.id in known and known[one.id].inferred and known[one.id].text == one.text)
    ]
    # Requirements that come from neighbouring sentences quote some of the same words.
    quotes = [quote for quote, following in pairwise([*quotes, ""]) if quote not in following]
    # A decision may be only the label of an option, so it is quoted only for lack of their own words.
    return dict.fromkeys(filter(None, (*goals, *(quotes or [decision]))))


def _said(reason: tuple[str, str]) -> str:
    origin, text = reason
    return f"{escape(shorten(tidy(origin), 40))}: {escape(shorten(tidy(text), LONGEST_REASON))}"


def _words(requirement: Requirement) -> str:
    """A row of a table, or a quote of several lines, is mostly markup."""
    quote = requirement.source.quote
    return requirement.text if "\n" in quote or "|" in quote else quote.lstrip("-*+• ")


def _changes(say: Words, delta: DeltaSpec) -> Iterator[str]:
    lines = [
        *(say("added", name=name) for name in delta.added),
        *(say("retold" if name in delta.retold else "modified", name=name) for name in delta.modified),
        *(say("renamed", old=old, new=new) for old, new in delta.renamed.items()),
        *(say("removed", name=name) for name in delta.removed),
    ]
    yield "- " + say("retired" if delta.retires else "capability", name=escape(delta.capability))
    yield _listed(say, lines, MOST_LISTED, str, "  ")


def _exclusions(say: Words, before: Design, after: Design, revisions: Sequence[Change]) -> Iterator[str]:
    """No spec holds what is out of scope, so only the proposal can tell of it."""
    standing, earlier = after.prd.standing(Requirement), before.prd.wordings
    written = {one.id: standing[one.id] for change in revisions for one in change.requirements if one.id in standing}
    if excluded := [one for one in written.values() if one.kind == "out_of_scope" and one.text != earlier.get(one.id)]:
        yield f"- {say('excluded')}"
        yield _listed(say, excluded, MOST_LISTED, lambda one: f"{escape(tidy(one.text))} ({one.id})", "  ")


def _impact(say: Words, before: Design, after: Design, fresh: Sequence[Unit]) -> Iterator[str]:
    fresh = [unit for unit in fresh if not is_restored(before, unit)]
    groups = {
        "units_redo": [one for one in fresh if one.id in before.units],
        "units_new": [one for one in fresh if one.id not in before.units],
        "units_gone": [one for key, one in before.units.items() if key not in after.units],
    }
    for key, units in groups.items():
        if units:
            yield f"- {say(key)}"
            yield _listed(say, units, MOST_LISTED, lambda one: f"{one.id} {inline(one.title)}", "  ")
    if kept := len(after.units) - len(fresh):
        yield f"- {say('units_kept', number=kept)}"


def _part(title: str, text: str, say: Words, **facts: str) -> str:
    listed = "\n".join(f"- {say(key, text=inline(value))}" for key, value in facts.items() if value)
    return "\n\n".join(filter(None, (f"### {inline(title)}", paragraphs(text), listed)))


def _listed(say: Words, things: Sequence[T], most: int, worded: Callable[[T], str], indent: str = "") -> str:
    more = [say("more", number=len(things) - most)] if len(things) > most else []
    return "\n".join(f"{indent}- {line}" for line in (*map(worded, things[:most]), *more))


def _file(sections: dict[str, str]) -> str:
    return "\n\n".join(f"## {title}\n\n{text}" for title, text in sections.items()) + "\n"
