"""What a decision or an edit would reopen, worked out before it is made and without an engine."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import Literal

from devloop.contracts.assessment import Dispute, Proposal
from devloop.contracts.inbox import Cost, ReopenedUnit, StoryAtStake, UnitAtStake
from devloop.contracts.prd import Requirement, Story
from devloop.project.prd import Prd
from devloop.project.review import ACCEPT, REFUSE, Choice, choices, operation_of, stands
from devloop.project.state import Project


def of_requirement(project: Project, requirement: Requirement, action: Literal["change", "remove"]) -> Cost:
    ids = [requirement.id] if requirement.status == "active" else []
    return _of_requirements(project, ids, ()) if action == "change" else _of_requirements(project, (), ids)


def of_story(project: Project, story: Story) -> Cost:
    """Of other acceptance criteria. The rest of a story is in no contract."""
    return _cost(project, [story], ()) if story.status == "active" else Cost()


def of_option(project: Project, review: Dispute, option: str) -> Cost:
    return of_choices(project, choices(project.prd, review, option))


def of_choices(project: Project, chosen: Iterable[Choice]) -> Cost:
    changed: list[str] = []
    retired: list[str] = []
    for choice in chosen:
        replaced, admitted = _effect(project.prd, choice)
        retired += replaced
        for proposal in admitted:
            edited = proposal.edits if proposal.edits and stands(project.prd, proposal.edits) else None
            if edited:
                (retired if proposal.kind == "out_of_scope" else changed).append(edited.id)
            if proposal.kind != "out_of_scope" and not (edited and edited.id in project.design.holders):
                # The new requirement takes the place of the first that it replaces.
                changed += islice((key for key in replaced if key in project.design.holders), 1)
    return _of_requirements(project, changed, set(retired).difference(changed))


def _effect(prd: Prd, choice: Choice) -> tuple[list[str], Sequence[Proposal]]:
    """The requirements that give way, and the proposals that are admitted. A priority is in no unit's contract."""
    line, reading = choice.line, choice.reading
    standing = [cited.id for cited in line.against if stands(prd, cited)]
    if choice.option == REFUSE:
        return [], line.rivals
    if choice.option == ACCEPT and operation_of(line) == "reprioritise":
        return [], ()
    if not reading:
        return standing, line.proposals
    admitted = line.proposals[:1] if reading.text else ()
    if reading.text and reading.text != line.proposals[0].text:
        admitted = (line.proposals[0].model_copy(update={"edits": None, "kind": "functional"}),)
    return [key for key in standing if key in reading.retires], admitted


def _of_requirements(project: Project, changed: Collection[str], retired: Collection[str]) -> Cost:
    stories = {story.id: story for key in (*changed, *retired) for story in project.prd.stories_of.get(key, ())}
    return _cost(project, stories.values(), retired, changed)


def _cost(project: Project, stories: Collection[Story], retired: Collection[str], changed: Iterable[str] = ()) -> Cost:
    design, work = project.design, project.work
    gone = {*retired}
    concerned = (*changed, *retired, *(key for story in stories for key in story.requirement_ids))
    reopened = {design.holders[key].id for key in concerned if key in design.holders}
    requirements = project.prd.all(Requirement)
    units, flagged = [], []
    for unit in design.units.values() if reopened else ():
        status = work.progress(unit.id).status
        if unit.id in reopened:
            left = any(key not in gone and _is_wanted(requirements[key]) for key in unit.requirement_ids)
            units.append(ReopenedUnit(id=unit.id, title=unit.title, status=status, effect="redo" if left else "remove"))
        elif not reopened.isdisjoint(unit.depends_on):
            flagged.append(UnitAtStake(id=unit.id, title=unit.title, status=status))
    return Cost(
        stories=tuple(StoryAtStake(id=one.id, title=one.title, status=work.standing(one.id).status) for one in stories),
        units=tuple(units),
        flagged=tuple(flagged),
        passed=sum(one.status == "passed" for one in units),
    )


def _is_wanted(requirement: Requirement) -> bool:
    """The design may be behind: what has gone since is in its unit still, and a successor will be."""
    return bool(requirement.superseded_by) or (requirement.status == "active" and requirement.kind != "out_of_scope")
