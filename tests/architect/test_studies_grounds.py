"""What counts as evidence for a concept, and as grounds for a pattern. The cases are model-labelled."""

import pytest

from devloop.contracts.studies import Concept, Pattern, Study
from devloop.project.design import Design
from devloop.project.prd import Prd
from devloop_architect.gate.grounding import grounded
from devloop_architect.survey import Survey
from tests.support.drafting import draft_prd

NOTES = "Writers can edit a note."


async def held_to(brief, **findings):
    survey = Survey(Design(), Prd().after(await draft_prd(brief)))
    return grounded(Study(method="ddd", verdict="enabled", because="", **findings), survey)


@pytest.mark.parametrize(
    ("brief", "name", "basis"),
    [
        ("Staff can list the delivery addresses.", "DeliveryAddress", "observed"),
        ("Staff can add a category.", "Categories", "observed"),
        ("会员可以取消订单。", "订单", "observed"),
        ("Members can book a class.", "Booking", "inferred"),
        ("Members can reorder a list.", "Order", "inferred"),
        ("Members can book a class.\nStaff can print an invoice.", "Invoice", "inferred"),
        ("Members can book a class.", ".*", "inferred"),
    ],
)
async def test_a_concept_is_observed_only_if_a_cited_requirement_names_it(brief, name, basis):
    claimed = "inferred" if basis == "observed" else "observed"
    concept = Concept(name=name, kind="entity", context="", meaning="", basis=claimed, requirement_ids=("R-001",))

    assert [one.basis for one in (await held_to(brief, concepts=[concept])).concepts] == [basis]


@pytest.mark.parametrize(
    ("brief", "name", "problem", "stands"),
    [
        (f"{NOTES}\nWe do not need undo.", "Command", "Edits must be reversible.", False),
        (f"{NOTES}\nUndo is out of scope.", "Memento pattern", "Earlier states are kept.", False),
        (f"{NOTES}\n# Out of scope\n- Undo", "Command", "Edits are actions.", False),
        (f"{NOTES}\nWe do not need export, undo or redo.", "Command", "Edits are actions.", False),
        ("Writers can edit a note, but we do not need undo.", "Command", "Edits are actions.", False),
        ("Writers can edit a note without undo.", "Command", "Edits are actions.", False),
        ("Writers cannot undo an edit.", "Command", "Edits are actions.", False),
        ("用户可以编辑笔记。\n不需要撤销功能。", "命令模式", "编辑操作需要封装。", False),
        (f"{NOTES}\nMultiple currencies are out of scope.", "Strategy", "Currencies vary.", False),
        (f"{NOTES}\nDo not use the singleton pattern.", "Singleton", "There is one store.", False),
        ("Writers can undo an edit.", "Command", "Edits must be undone.", True),
        ("Writers can undo an edit.\nAdmins cannot undo a purge.", "Command", "Edits must be undone.", True),
        ("Admins can replay a task queue.\nWe do not need undo.", "Command", "Tasks are run again.", True),
        ("Guests cannot cancel a paid order.", "State", "What may be done to an order varies.", True),
        (f"{NOTES}\nWe do not need undo.", "Strategy", "Notes have several formats.", True),
    ],
)
async def test_a_wish_that_was_given_up_justifies_no_pattern(brief, name, problem, stands):
    pattern = Pattern(name=name, problem=problem, role="", module="", requirement_ids=("R-001",))

    study = await held_to(brief, patterns=[pattern])

    assert (len(study.patterns), len(study.set_aside)) == (stands, not stands)
