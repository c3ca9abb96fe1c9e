"""A model is shown an entity's fields and transitions in the lines in which it writes them."""

from hypothesis import given
from hypothesis import strategies as st

from devloop.contracts.design import DataField, Transition
from devloop.project.agreement import PLAIN_TYPES
from devloop.project.design import Design
from devloop.project.prd import Prd
from devloop.project.work import Work
from devloop_architect.blueprint import Blueprint
from devloop_architect.model import replies
from devloop_architect.model.foundation import _put_entities, field_line, transition_line

NAMES = st.text("abc_待付", min_size=1, max_size=6)
TYPES = st.builds("{}{}".format, st.sampled_from([*PLAIN_TYPES, "enum(a|b)"]), st.sampled_from(["", "?", "[]", "[]?"]))
NOTES = st.lists(st.sampled_from(["a", "唯一", ":", ";", "；", "：", "->", "→", "(x|y)"]), max_size=5).map(" ".join)
FIELDS = st.lists(st.builds(DataField, name=NAMES, type=TYPES, note=NOTES), max_size=5, unique_by=lambda new: new.name)
TRANSITIONS = st.lists(
    st.builds(Transition, source=NAMES, target=NAMES, trigger=NOTES),
    max_size=5,
    unique_by=lambda new: (new.source, new.target),
)


def read(*changes):
    """The entity after these replies, and their faults."""
    blueprint, faults = Blueprint(Design(), Prd(), Work()), []
    for change in changes:
        faults += _put_entities(blueprint, replies.Amendment(entities=[{"name": "Order", "module": "Shop", **change}]))
    return blueprint.entities["Order"], faults


def lines(fields, transitions):
    return {"fields": list(map(field_line, fields)), "transitions": list(map(transition_line, transitions))}


@given(FIELDS, TRANSITIONS)
def test_what_is_shown_reads_back_the_same(fields, transitions):
    entity, faults = read(lines(fields, transitions))

    assert (list(entity.fields), list(entity.transitions), faults) == (fields, transitions, [])


@given(FIELDS, TRANSITIONS)
def test_a_line_that_is_shown_can_be_removed(fields, transitions):
    shown = lines(fields, transitions)

    entity, faults = read(shown, {"remove": [*shown["fields"], *shown["transitions"]]})

    assert (entity.fields, entity.transitions, faults) == ((), (), [])


@given(st.text("ab :;：->→", min_size=1, max_size=12).filter(str.strip))
def test_any_line_is_read_or_gets_a_fault(line):
    for part in ("fields", "transitions"):
        entity, faults = read({part: [line]})

        assert len(getattr(entity, part)) + len(faults) == 1
