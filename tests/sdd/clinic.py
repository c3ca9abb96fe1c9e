"""A design with a data model and conventions, made straight from records."""

from secrets import token_hex

from devloop.contracts.design import (
    Contract,
    Conventions,
    DataField,
    Entity,
    EntityDefinition,
    Module,
    Operation,
    Transition,
    Unit,
)
from devloop.contracts.fields import ProjectKey
from devloop.contracts.prd import Change, Feature, Persona, Question, Requirement, Source
from devloop.project.contract import contract_hash, held
from devloop.project.state import Project
from tests.sdd.built import publish

SQL = "CREATE TABLE appointment (\n\tid uuid PRIMARY KEY,  -- ``` <b>\n\n    starts_at timestamptz NOT NULL\n);"
CONVENTIONS = Conventions(
    layout=["src/clinic/<module>/ holds a module's code", "tests/test_<unit>.py holds a unit's tests"],
    api=['Errors are JSON: {"error": CODE}', "Times are ISO 8601, in UTC"],
    setup_command="uv sync",
    run_command="uv run uvicorn clinic.app:app",
    test_command="uv run pytest -q",
)


def entity(name, module, fields, transitions=(), rules=()):
    return EntityDefinition(
        name=name,
        module=module,
        purpose=f"What the clinic knows of one {name.lower()}.",
        fields=[DataField(**dict(zip(("name", "type", "note"), field, strict=False))) for field in fields],
        transitions=[Transition(source=source, target=target, trigger=why) for source, target, why in transitions],
        rules=rules,
    )


PATIENT = entity("Patient", "Accounts", [("id", "uuid"), ("phone", "string?", "E.164")])
INVOICE = entity("Invoice", "Scheduling", [("id", "uuid"), ("visits", "Appointment[]")])
APPOINTMENT = entity(
    "Appointment",
    "Scheduling",
    [("id", "uuid"), ("patient", "Patient"), ("status", "enum(booked|cancelled|attended)", "Starts as booked")],
    [("booked", "cancelled", "The patient cancels"), ("booked", "attended", "The patient checks in")],
    ["Cancelling closes 2 hours before the start."],
)


def requirement(number, text, kind="functional", **fields):
    source = Source(call_id="c", origin="sam", quote=text)
    usual = {"rev": 1, "feature_id": "F-01", "actor": "", "inferred": False, "source": source}
    return Requirement(id=f"R-{number:03}", text=text, kind=kind, **usual | fields)


def revise_prd(project, language="en", **records):
    about = {"title": "Clinic", "summary": "Patients book visits online.", "language": language}
    run = {"engine": "claude", "call_id": "c", "origin": "sam", "iso_ts": ""}
    project.prd = project.prd.after(Change(rev=project.prd.rev + 1, **about, **run, **records))


def unit(project, number, title, module, holds=(), after=(), obeys=(), data=(), offers=(), checks=()):
    requirements = [project.prd.all(Requirement)[f"R-{key:03}"] for key in holds]
    contract = Contract(
        goal=f"{title} works.",
        requirements=held(requirements),
        acceptance_criteria=[asked.text for asked in requirements],
        interfaces=[Operation(signature=signature, purpose="") for signature in offers],
        data=[Entity(name=name, fields=()) for name in data],
        checks=checks,
    )
    return Unit(
        id=f"U-{number:03}",
        rev=project.design.rev + 1,
        title=title,
        module=module,
        requirement_ids=[asked.id for asked in requirements],
        depends_on=[f"U-{key:03}" for key in after],
        obeys=[f"R-{key:03}" for key in obeys],
        contract=contract,
        contract_hash=contract_hash(contract),
    )


def cancelling(project, **fields):
    return unit(project, 4, "Cancelling", "Scheduling", [3], [3], [4, 5], ["Appointment"], **fields)


def clinic(language="en"):
    """Four units in a row: set-up, sign-up, booking and cancelling."""
    project, found = Project(ProjectKey("c", token_hex(4))), {"rev": 1, "basis": "inferred"}
    asked = {"chapter": "scope", "text": "Is data encrypted?", "proposal": "Yes, phone numbers are."}
    revise_prd(
        project,
        language,
        features=[Feature(id="F-01", rev=1, name="Visits", area="", summary="")],
        personas=[Persona(id="P-01", name="Patient", description="Books from a phone.", needs=(), **found)],
        questions=[Question(id="Q-01", requirement_ids=["R-006"], **asked, **found)],
        requirements=[
            requirement(1, "A patient can sign up."),
            requirement(2, "A patient can book a visit."),
            requirement(3, "A patient can cancel a visit."),
            requirement(4, "Visits are stored in the given table.", "constraint", definition=SQL),
            requirement(5, "Every request is answered within 300 ms.", "non_functional"),
            requirement(6, "Phone numbers are encrypted at rest.", "non_functional", inferred=True),
        ],
    )
    publish(
        project,
        modules=[
            Module(name="Accounts", responsibility="Knows patients.", stack="Python", depends_on=()),
            Module(name="Scheduling", responsibility="Books visits.", stack="Python", depends_on=["Accounts"]),
        ],
        entities=[PATIENT, APPOINTMENT, INVOICE],
        conventions=CONVENTIONS,
        units=[
            unit(project, 1, "Set-up", "Accounts", checks=["The test command passes."]),
            unit(project, 2, "Sign-up", "Accounts", [1, 5, 6], [1], [], ["Patient"], ["POST /patients"]),
            unit(project, 3, "Booking", "Scheduling", [2, 4], [2], [5], ["Appointment"], ["POST /appointments"]),
            cancelling(project),
        ],
    )
    return project
