"""The validator refuses units that disagree, whoever checked the draft before it."""

from unittest.mock import AsyncMock

import pytest

from devloop.contracts.design import DataField, Entity, EntityDefinition, Operation
from devloop.project.contract import contract_hash
from devloop.project.design import Design
from devloop.project.prd import Prd
from devloop.project.work import Work
from devloop_architect.blueprint import Blueprint
from devloop_architect.designing import design
from devloop_architect.rules.engine import RulesEngine
from devloop_validator.design import check_design
from tests.architect.rules.designed import REQUEST
from tests.validator.proposals import rules


@pytest.fixture(scope="module")
async def judge(sound):
    """Gives the rules that a model's design breaks, if its units hold these terms in turn."""
    prd = Prd().after(sound.change)
    blueprint = Blueprint(Design(), prd, Work())
    await design(blueprint, RulesEngine(), REQUEST, AsyncMock())
    drafted = blueprint.change(REQUEST, "agent")

    def judge(*terms, entities=()):
        units = []
        for place, unit in enumerate(drafted.units):
            own = {"data": (), "interfaces": ()} | (terms[place] if place < len(terms) else {})
            contract = unit.contract.model_copy(update=own)
            fields = {"contract": contract, "contract_hash": contract_hash(contract), "depends_on": ()}
            units.append(unit.model_copy(update=fields))
        owned = tuple(entity.model_copy(update={"module": units[0].module}) for entity in entities)
        change = drafted.model_copy(update={"units": tuple(units), "entities": owned})
        return rules(check_design(Design(), Design().after(change, prd), change, REQUEST))

    return judge


def storing(name, *fields):
    return {"data": (Entity(name=name, fields=fields),)}


def offering(signature):
    return {"interfaces": (Operation(signature=signature, purpose=""),)}


def test_two_units_may_not_define_one_entity_differently(judge):
    first = storing("Appointment", "start: datetime")

    assert judge(first, storing("Appointment", "start: datetime", "note: text")) == set()
    assert judge(first, storing("Appointment", "start: date")) == {"entity_defined_once"}


def test_a_unit_may_not_depart_from_the_data_model(judge):
    start = DataField(name="start", type="datetime")
    model = [EntityDefinition(name="Appointment", module="", purpose="A visit.", fields=(start,))]

    assert judge(storing("Appointment"), entities=model) == set()
    for departure in (storing("Visit"), storing("Appointment", "start: date"), storing("Appointment", "end: date")):
        assert judge(departure, entities=model) == {"entity_defined_once"}


def test_two_unrelated_units_may_not_offer_one_route(judge):
    assert judge(offering("GET /visits/{id}"), offering("DELETE /visits/{id}")) == set()
    assert judge(offering("GET /visits/{id}"), offering("GET /visits/<key>")) == {"route_offered_once"}
