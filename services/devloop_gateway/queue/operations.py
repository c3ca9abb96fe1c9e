"""What an executor can do, whichever way it calls."""

from datetime import UTC, datetime
from functools import partial
from secrets import token_urlsafe

from devloop.contracts.commands import Signed
from devloop.contracts.context import Claim
from devloop.contracts.design_views import UnitView
from devloop.contracts.fields import ProjectKey
from devloop.contracts.queue import ClaimUnit, Heartbeat, Renewed, ReportUnit
from devloop.project import queue
from devloop.project.design_requests import unit_of
from devloop.project.design_views import unit_views
from devloop.project.state import Project
from devloop_gateway.desk import Desk
from devloop_gateway.queue.context import context_package
from devloop_gateway.queue.context_file import markdown


async def claim(desk: Desk, key: ProjectKey, command: ClaimUnit) -> Claim | None:
    token = f"lease-{token_urlsafe(18)}"
    project = await desk.do(key, lambda now: queue.claim(now, command, token, datetime.now(UTC)))
    mine = queue.lease_hash(token)
    for unit_id, progress in project.work.units.items():
        if (lease := progress.lease) and lease.hash == mine:
            view = unit_view(project, unit_id)
            context = await context_package(desk.bus, project, project.design.units[unit_id], command.budget)
            return Claim(
                unit=view, lease=token, expires_at=lease.expires_at, context=context, markdown=markdown(context)
            )
    return None


async def heartbeat(desk: Desk, key: ProjectKey, unit_id: str, command: Heartbeat) -> Renewed:
    project = await desk.do(key, lambda now: queue.renew(now, unit_id, command.lease, datetime.now(UTC)))
    lease = project.work.progress(unit_id).lease
    assert lease is not None
    return Renewed(expires_at=lease.expires_at)


async def report(desk: Desk, key: ProjectKey, unit_id: str, command: ReportUnit) -> UnitView:
    return unit_view(await desk.do(key, partial(queue.report, key=unit_id, command=command)), unit_id)


async def cancel(desk: Desk, key: ProjectKey, unit_id: str, command: Signed) -> UnitView:
    return unit_view(await desk.do(key, partial(queue.cancel, key=unit_id, by=command.origin)), unit_id)


async def retry(desk: Desk, key: ProjectKey, unit_id: str, command: Signed) -> UnitView:
    return unit_view(await desk.do(key, partial(queue.retry, key=unit_id, by=command.origin)), unit_id)


def unit_view(project: Project, unit_id: str) -> UnitView:
    return unit_views(project.design, project.work, [unit_of(project.design, unit_id)])[0]
