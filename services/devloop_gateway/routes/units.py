from functools import partial

from litestar import get, patch, post

from devloop.contracts.design_commands import EditUnit, UnitStatus
from devloop.contracts.design_views import UnitView
from devloop.contracts.fields import ProjectKey
from devloop.contracts.queries import Listing
from devloop.contracts.queue import ReportUnit
from devloop.project.design_requests import unit_of
from devloop.project.design_views import unit_views
from devloop.project.queue import report
from devloop.project.state import Project
from devloop_gateway.desk import Desk
from devloop_gateway.routes.common import Loaded, Window


@get("/units", operation_id="list_units")
async def list_units(
    project: Loaded, window: Window, status: UnitStatus | None = None, module: str | None = None
) -> Listing[UnitView]:
    design, work = project.design, project.work
    units = (one for one in design.units.values() if module in (None, one.module))
    page = window.of([one for one in units if status in (None, work.progress(one.id).status)])
    return Listing(items=unit_views(design, work, page.items), next=page.next)


@get("/units/{unit_id:str}", operation_id="get_unit")
async def get_unit(project: Loaded, unit_id: str) -> UnitView:
    return _view(project, unit_id)


@patch("/units/{unit_id:str}", operation_id="edit_unit")
async def edit_unit(desk: Desk, key: ProjectKey, unit_id: str, data: EditUnit) -> UnitView:
    """Changes a unit or its contract. Later patches keep what is given here. 409 for a stale `contract_hash`."""
    await desk.edit_unit(key, unit_id, data)
    return _view(await desk.applied(key, data.call_id), unit_id)


@post("/units/{unit_id:str}/status", operation_id="report_unit", status_code=200)
async def report_status(desk: Desk, key: ProjectKey, unit_id: str, data: ReportUnit) -> UnitView:
    """Says how the work on a contract stands. 409 if `contract_hash` is no longer the unit's."""
    return _view(await desk.do(key, partial(report, key=unit_id, command=data)), unit_id)


def _view(project: Project, unit_id: str) -> UnitView:
    return unit_views(project.design, project.work, [unit_of(project.design, unit_id)])[0]
