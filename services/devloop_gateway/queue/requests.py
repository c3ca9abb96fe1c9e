"""The queue over NATS request and reply: `devloop.units.{cid}.{pid}.claim`, and `….{unit}.{operation}`."""

from collections.abc import Awaitable, Callable
from typing import Any

from nats.aio.msg import Msg
from pydantic import BaseModel

from devloop.bus import subjects
from devloop.contracts.commands import Signed
from devloop.contracts.queue import ClaimUnit, Heartbeat, ReportUnit
from devloop.project.errors import NotFound
from devloop_gateway import problems
from devloop_gateway.desk import Desk
from devloop_gateway.queue import operations
from devloop_gateway.routes.common import checked_id

STATUS_HEADER = "Devloop-Status"
_ON_A_UNIT: dict[str, tuple[Callable[..., Awaitable[BaseModel]], Any]] = {
    "heartbeat": (operations.heartbeat, Heartbeat),
    "status": (operations.report, ReportUnit),
    "cancel": (operations.cancel, Signed),
    "retry": (operations.retry, Signed),
}


async def serve_queue(desk: Desk) -> None:
    """Bodies, answers and statuses are those of REST. Who may publish on a subject is for NATS to say."""

    async def reply(message: Msg) -> None:
        if not message.reply:
            return
        try:
            answer = await _answer(desk, message)
            status = 200 if answer else 204
        except Exception as error:
            status = (answer := problems.describe(error)).status
        body = answer.model_dump_json().encode() if answer else b""
        await desk.bus.client.publish(message.reply, body, headers={STATUS_HEADER: str(status)})

    await desk.bus.serve(f"{subjects.UNITS}.*.*.>", reply)


async def _answer(desk: Desk, message: Msg) -> BaseModel | None:
    key, body = subjects.key_of(message.subject), message.data or b"{}"
    checked_id("company", key.cid), checked_id("pid", key.pid)
    match message.subject.split(".")[4:]:
        case ["claim"]:
            return await operations.claim(desk, key, ClaimUnit.model_validate_json(body))
        case [unit_id, name] if name in _ON_A_UNIT:
            operation, command = _ON_A_UNIT[name]
            return await operation(desk, key, unit_id, command.model_validate_json(body))
    raise NotFound(
        "No such operation.", remedy=f"End the subject in claim, or in UNIT and one of: {', '.join(_ON_A_UNIT)}."
    )
