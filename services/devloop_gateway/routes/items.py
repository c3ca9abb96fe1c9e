"""Requirements, and whatever else has an id in a PRD."""

from typing import Any, Literal

from litestar import Request, delete, get, patch, post
from litestar.di import NamedDependency
from litestar.params import (
    FromPath,
    FromQuery,
    JSONBody,
    SkipValidation,
)
from pydantic import TypeAdapter

from devloop.contracts.commands import Edit, EditRequirement
from devloop.contracts.prd import FIELDS, Finding, Item, Requirement
from devloop.contracts.queries import Listing
from devloop.project.requests import item_of
from devloop_gateway.routes.common import (
    WAITED,
    GivenDesk,
    GivenKey,
    GivenWindow,
    Loaded,
    Started,
    started,
)

UNCONFIRMED = ("derived", "inferred")
Status = Literal["active", "removed"]
Removal = NamedDependency[SkipValidation[Edit]]
_FIELDS = TypeAdapter(dict[str, Any])


@get("/requirements", operation_id="list_requirements")
async def list_requirements(
    project: Loaded, window: GivenWindow, status: FromQuery[Status | None] = None
) -> Listing[Requirement]:
    return window.of([one for one in project.prd.all(Requirement).values() if status in (None, one.status)])


@get("/requirements/{item_id:str}", operation_id="get_requirement")
async def get_requirement(project: Loaded, item_id: FromPath[str]) -> Requirement:
    return item_of(project.prd, item_id, Requirement)


@patch("/requirements/{item_id:str}", operation_id="edit_requirement", status_code=202, responses=WAITED)
async def edit_requirement(
    desk: GivenDesk,
    key: GivenKey,
    item_id: FromPath[str],
    data: JSONBody[EditRequirement],
    wait: FromQuery[bool] = False,
) -> Started:
    """Rewords, reclassifies or prioritises a requirement. 409 if it changed after `base_rev`."""
    await desk.edit(key, Requirement, item_id, "change", data)
    return await started(desk, key, data, wait)


@delete("/requirements/{item_id:str}", operation_id="remove_requirement", status_code=202, responses=WAITED)
async def remove_requirement(
    desk: GivenDesk, key: GivenKey, item_id: FromPath[str], removal: Removal, wait: FromQuery[bool] = False
) -> Started:
    """Retires a requirement. It keeps its id, and stays on the site as retired."""
    await desk.edit(key, Requirement, item_id, "remove", removal)
    return await started(desk, key, removal, wait)


@get("/items", operation_id="list_unconfirmed")
async def list_unconfirmed(project: Loaded, window: GivenWindow) -> Listing[dict[str, Any]]:
    """Everything that an engine inferred or derived, and that no person has confirmed; and all that is out of date."""
    found = [one for kind in FIELDS for one in project.prd.active(kind) if _unconfirmed(one)]
    page = window.of(found)
    return Listing(
        items=[{"type": type(one).__name__.lower(), **one.model_dump()} for one in page.items], next=page.next
    )


@post("/items/{item_id:str}/confirm", operation_id="confirm_item", status_code=202, responses=WAITED)
async def confirm_item(
    desk: GivenDesk, key: GivenKey, item_id: FromPath[str], data: JSONBody[Edit], wait: FromQuery[bool] = False
) -> Started:
    """Makes an inferred or derived item the person's own."""
    await desk.edit(key, Item, item_id, "confirm", data)
    return await started(desk, key, data, wait)


@delete("/items/{item_id:str}", operation_id="strike_item", status_code=202, responses=WAITED)
async def strike_item(
    desk: GivenDesk, key: GivenKey, item_id: FromPath[str], removal: Removal, wait: FromQuery[bool] = False
) -> Started:
    """Strikes a requirement, story, persona, term, metric, flow, view, passage or open question."""
    await desk.edit(key, Item, item_id, "remove", removal)
    return await started(desk, key, removal, wait)


def _unconfirmed(item: Item) -> bool:
    if isinstance(item, Finding):
        return item.basis in UNCONFIRMED or bool(item.outdated)
    return isinstance(item, Requirement) and item.inferred


async def provide_removal(
    request: Request[Any, Any, Any],
    base_rev: FromQuery[int | None] = None,
    origin: FromQuery[str | None] = None,
    iso_ts: FromQuery[str | None] = None,
    call_id: FromQuery[str | None] = None,
) -> Edit:
    """From a JSON body or from the query, since many clients cannot send a body with DELETE."""
    asked = {"base_rev": base_rev, "origin": origin, "iso_ts": iso_ts, "call_id": call_id}
    sent = _FIELDS.validate_json(await request.body() or b"{}")
    return Edit.model_validate({name: value for name, value in asked.items() if value is not None} | sent)
