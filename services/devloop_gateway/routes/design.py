"""The handoff, the architecture and its module map."""

from litestar import get, post, put
from litestar.params import FromPath, FromQuery, JSONBody

from devloop.contracts.design import Contract
from devloop.contracts.design_commands import AcceptHandoff, ConfirmUnit, EditModuleMap, EditUnit
from devloop.contracts.design_views import Architecture, ModuleMap, TraceRow, UnitView
from devloop.contracts.prd import Requirement
from devloop.contracts.queries import Listing
from devloop.project import design_views
from devloop.project.design_requests import current_unit
from devloop.project.repository import TOPICS
from devloop_gateway.linked import searched
from devloop_gateway.queue.operations import unit_view
from devloop_gateway.routes.common import DESIGNED, GivenDesk, GivenKey, GivenWindow, Loaded, Started, Window, started


@post("/handoff/accept", operation_id="accept_handoff", status_code=202, responses=DESIGNED)
async def accept_handoff(
    desk: GivenDesk, key: GivenKey, data: JSONBody[AcceptHandoff | None] = None, wait: FromQuery[bool] = False
) -> Started:
    """Starts the Architect. Later, it designs past an open conflict, retries a failure, or asks for a study."""
    await desk.accept_handoff(key, command := data or AcceptHandoff())
    return await started(desk, key, command, wait)


@get("/architecture", operation_id="get_architecture")
async def get_architecture(project: Loaded) -> Architecture:
    """The modules, ADRs, insights, studies and open cross-validation items."""
    return design_views.architecture(project)


@get("/module-map", operation_id="get_module_map")
async def get_module_map(project: Loaded, version: FromQuery[int | None] = None) -> ModuleMap:
    return design_views.module_map(project, version)


@put("/module-map", operation_id="edit_module_map")
async def edit_module_map(desk: GivenDesk, key: GivenKey, data: JSONBody[EditModuleMap]) -> Architecture:
    """Replaces the map, and answers once the design has followed. 422 for a cycle or an unknown dependency."""
    await desk.edit_module_map(key, data)
    return design_views.architecture(await desk.applied(key, data.call_id))


@post("/units/{unit_id:str}/confirm", operation_id="confirm_unit", status_code=200)
async def confirm_unit(
    desk: GivenDesk, project: Loaded, unit_id: FromPath[str], data: JSONBody[ConfirmUnit]
) -> UnitView:
    """Ends `needs_review`: what a person wrote in the contract still holds. The unit keeps its hash and status."""
    unit = current_unit(project.design, unit_id, data.contract_hash)
    if unit.needs_review:
        # To confirm an edit is to make it again.
        written = {name: getattr(unit.contract, name) for name in unit.edited if name in Contract.model_fields}
        await desk.edit_unit(project.key, unit_id, EditUnit(**data.model_dump(), **written))
        project = await desk.applied(project.key, data.call_id)
    return unit_view(project, unit_id)


@get("/trace", operation_id="get_trace")
async def get_trace(
    desk: GivenDesk, project: Loaded, window: GivenWindow, search: FromQuery[bool] = True
) -> Listing[TraceRow]:
    """For each active requirement: the sentence that it came from, and its stories, module, unit, code and tests.

    A linked repository is searched too, for up to 200 requirements a page, unless `search` is false.
    """
    if search := search and project.link is not None:
        window = Window(window.offset, min(window.limit, TOPICS))
    page = window.of(list(project.prd.active(Requirement)))
    rows = design_views.trace(project.prd, project.design, project.work, page.items)
    return Listing(items=await searched(desk.bus, project, rows) if search else rows, next=page.next)
