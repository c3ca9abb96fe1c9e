"""What a decision or an edit would reopen, worked out before it is made and without an engine."""

from collections.abc import Collection, Iterable
from itertools import islice
from typing import Literal

from devloop.contracts.assessment import Cited, Dispute, Proposal
from devloop.contracts.inbox import Cost, ReopenedUnit, StoryAtStake, UnitAtStake
from devloop.contracts.prd import Requirement, Story
from devloop.project.prd import Prd
from devloop.project.state import Project


def stands(prd: Prd, cited: Cited) -> bool:
    """Whether it still reads as it did when the conflict was raised."""
    current = prd.all(Requirement)[cited.id]
    return current.status == "active" and current.text == cited.text


def of_requirement(project: Project, requirement: Requirement, action: Literal["change", "remove"]) -> Cost:
    ids = [requirement.id] if requirement.status == "active" else []
    return _of_requirements(project, ids, ()) if action == "change" else _of_requirements(project, (), ids)


def of_story(project: Project, story: Story) -> Cost:
    """Of other acceptance criteria. The rest of a story is in no contract."""
    return _cost(project, [story], ()) if story.status == "active" else Cost()


def of_option(project: Project, dispute: Dispute, option: str) -> Cost:
    prd = project.prd
    retired = [one.id for one in dispute.against if stands(prd, one)]
    admitted: Iterable[Proposal] = dispute.proposals
    if option == "keep":
        retired, admitted = [], dispute.rivals
    elif option != "replace":
        reading = dispute.readings[int(option.removeprefix("reading-")) - 1]
        retired = [key for key in retired if key in reading.retires]
        admitted = dispute.proposals[:1] if reading.text else ()
        if reading.text and reading.text != dispute.proposals[0].text:
            admitted = [dispute.proposals[0].model_copy(update={"edits": None, "kind": "functional"})]
    changed = []
    for place, proposal in enumerate(admitted):
        edited = proposal.edits if proposal.edits and stands(prd, proposal.edits) else None
        if edited and proposal.kind == "out_of_scope":
            retired.append(edited.id)
        elif edited:
            changed.append(edited.id)
        if proposal.kind != "out_of_scope" and not (edited and edited.id in project.design.holders):
            # The new requirement takes the place of the first that it replaces.
            replaced = (key for key in dispute.replaced_by(place) if key in retired and key in project.design.holders)
            changed += islice(replaced, 1)
    return _of_requirements(project, changed, [key for key in retired if key not in changed])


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
