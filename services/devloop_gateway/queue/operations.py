"""What an executor can do, whichever way it calls."""

import hashlib
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from secrets import token_hex

from devloop.contracts.commands import Signed
from devloop.contracts.context import Claim
from devloop.contracts.design_views import UnitView
from devloop.contracts.fields import ProjectKey
from devloop.contracts.queue import ClaimUnit, Heartbeat, Renewed, ReportUnit
from devloop.project import queue
from devloop.project.design_requests import unit_of
from devloop.project.design_views import unit_views
from devloop.project.errors import Problem, Refused, Superseded
from devloop.project.state import Project
from devloop_gateway.desk import Desk
from devloop_gateway.queue.context import context_package
from devloop_gateway.queue.context_file import markdown


async def claim(desk: Desk, key: ProjectKey, command: ClaimUnit) -> Claim | None:
    token = _lease_token(key, command)
    try:
        command_id = f"claim/{queue.lease_hash(token)}"
        project = await desk.execute(key, command_id, lambda now: queue.claim(now, command, token, datetime.now(UTC)))
    except Superseded:
        return None
    unit_id = queue.leased_unit(project, token)
    if unit_id is None or command.unit_id not in (None, unit_id):
        cause = f"The call_id {command.call_id} was used for a claim that has ended, or that holds another unit."
        raise Refused(cause, remedy="Claim with a new call_id.")
    view, lease = unit_view(project, unit_id), project.work.progress(unit_id).lease
    assert lease is not None
    try:
        context = await context_package(desk.bus, project, project.design.units[unit_id], command.budget)
        return Claim(unit=view, lease=token, expires_at=lease.expires_at, context=context, markdown=markdown(context))
    except Exception:
        await _give_back(desk, key, view, token)
        raise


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


def _lease_token(key: ProjectKey, command: ClaimUnit) -> str:
    """The log holds neither a token nor its call_id, so a repeated claim works its token out again."""
    secret = f"{key} {command.executor} {command.call_id or token_hex(16)}"
    return f"lease-{hashlib.sha256(secret.encode()).hexdigest()[:24]}"


async def _give_back(desk: Desk, key: ProjectKey, unit: UnitView, token: str) -> None:
    """The executor will never learn its lease, so the unit must not wait for that to expire."""
    as_it_was = unit.model_dump(include={"contract_hash", "detail", "evidence"})
    with suppress(Problem):
        command = ReportUnit(status="pending", lease=token, **as_it_was)
        await desk.do(key, partial(queue.report, key=unit.id, command=command))


def unit_view(project: Project, unit_id: str) -> UnitView:
    return unit_views(project.design, project.work, [unit_of(project.design, unit_id)])[0]
