from typing import Annotated, Literal

from litestar import Response, get, patch, post
from litestar.openapi import ResponseSpec
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter

from devloop.contracts import limits
from devloop.contracts.commands import Signed
from devloop.contracts.context import Claim, ContextPackage
from devloop.contracts.design_commands import EditUnit, UnitStatus
from devloop.contracts.design_views import UnitView
from devloop.contracts.queries import Listing
from devloop.contracts.queue import ClaimUnit, Heartbeat, QueueView, Renewed, ReportUnit
from devloop.project.design_requests import unit_of
from devloop.project.design_views import unit_views
from devloop.project.queue import queue_view
from devloop.project.unit_waits import is_flagged, with_waits
from devloop_gateway.linked import READING_SECONDS
from devloop_gateway.queue import operations
from devloop_gateway.queue.context import context_package
from devloop_gateway.queue.context_file import markdown
from devloop_gateway.routes.common import GivenDesk, GivenKey, GivenWindow, Loaded

PACKAGE = {200: ResponseSpec(ContextPackage, generate_examples=False, description="As `format` asks.")}
NOTHING = {204: ResponseSpec(None, description="No unit can be claimed. GET /queue says why.")}


@get("/units", operation_id="list_units")
async def list_units(
    project: Loaded,
    window: GivenWindow,
    status: FromQuery[UnitStatus | None] = None,
    module: FromQuery[str | None] = None,
    requirement_id: FromQuery[str | None] = None,
    flagged: FromQuery[bool] = False,
    waits: FromQuery[bool] = False,
) -> Listing[UnitView]:
    """`flagged` picks those to look at again. `waits` adds `waits_for`."""
    design, work = project.design, project.work
    units = (one for one in design.units.values() if module in (None, one.module))
    units = (one for one in units if requirement_id in (None, *one.requirement_ids))
    units = (unit for unit in units if not flagged or is_flagged(work, unit))
    page = window.of([one for one in units if status in (None, work.progress(one.id).status)])
    views = unit_views(design, work, page.items)
    return Listing(items=list(with_waits(project, views)) if waits else views, next=page.next)


@get("/units/{unit_id:str}", operation_id="get_unit")
async def get_unit(project: Loaded, unit_id: FromPath[str], waits: FromQuery[bool] = False) -> UnitView:
    view = operations.unit_view(project, unit_id)
    return next(with_waits(project, [view])) if waits else view


@patch("/units/{unit_id:str}", operation_id="edit_unit")
async def edit_unit(desk: GivenDesk, key: GivenKey, unit_id: FromPath[str], data: JSONBody[EditUnit]) -> UnitView:
    """Changes a unit or its contract. Later patches keep what is given here. 409 for a stale `contract_hash`."""
    await desk.edit_unit(key, unit_id, data)
    return operations.unit_view(await desk.applied(key, data.call_id), unit_id)


@get("/units/{unit_id:str}/context", operation_id="get_context", responses=PACKAGE)
async def get_context(
    desk: GivenDesk,
    project: Loaded,
    unit_id: FromPath[str],
    budget: Annotated[int, QueryParameter(ge=200, le=1_000_000)] = limits.CONTEXT_TOKENS,
    form: Annotated[Literal["json", "markdown"], QueryParameter(name="format")] = "json",
) -> Response[ContextPackage | str]:
    """What an implementer needs, within `budget` tokens."""
    package = await context_package(desk.bus, project, unit_of(project.design, unit_id), budget, READING_SECONDS)
    return Response(markdown(package), media_type="text/markdown") if form == "markdown" else Response(package)


@get("/queue", operation_id="get_queue")
async def get_queue(project: Loaded) -> QueueView:
    """How many units can be claimed, and what the others wait for."""
    return queue_view(project)


@post("/units/claim", operation_id="claim_unit", status_code=200, responses=NOTHING)
async def claim_unit(desk: GivenDesk, key: GivenKey, data: JSONBody[ClaimUnit]) -> Response[Claim]:
    """Takes a unit of an approved change whose dependencies have passed. With a `call_id`, it is safe to repeat."""
    claim = await operations.claim(desk, key, data)
    return Response(claim, status_code=200 if claim else 204)  # type: ignore[arg-type]


@post("/units/{unit_id:str}/heartbeat", operation_id="renew_lease", status_code=200)
async def renew_lease(desk: GivenDesk, key: GivenKey, unit_id: FromPath[str], data: JSONBody[Heartbeat]) -> Renewed:
    """Extends a lease by its length. 409 means that the unit is no longer the caller's: stop the work."""
    return await operations.heartbeat(desk, key, unit_id, data)


@post("/units/{unit_id:str}/status", operation_id="report_unit", status_code=200)
async def report_unit(desk: GivenDesk, key: GivenKey, unit_id: FromPath[str], data: JSONBody[ReportUnit]) -> UnitView:
    """Says how the work on a contract stands. 409 for a stale `contract_hash`, or another's lease.

    With no lease, also for `running`, for a cancelled unit, and for `passed` before its change is approved.
    """
    return await operations.report(desk, key, unit_id, data)


@post("/units/{unit_id:str}/cancel", operation_id="cancel_unit", status_code=200)
async def cancel_unit(
    desk: GivenDesk, key: GivenKey, unit_id: FromPath[str], data: JSONBody[Signed | None] = None
) -> UnitView:
    """Ends any lease, and keeps the unit out of the queue, as failed, until it is retried."""
    return await operations.cancel(desk, key, unit_id, data or Signed())


@post("/units/{unit_id:str}/retry", operation_id="retry_unit", status_code=200)
async def retry_unit(
    desk: GivenDesk, key: GivenKey, unit_id: FromPath[str], data: JSONBody[Signed | None] = None
) -> UnitView:
    """Puts a failed, blocked or passed unit back in the queue."""
    return await operations.retry(desk, key, unit_id, data or Signed())


ROUTES = (
    *(list_units, get_unit, edit_unit, get_context, get_queue),
    *(claim_unit, renew_lease, report_unit, cancel_unit, retry_unit),
)
