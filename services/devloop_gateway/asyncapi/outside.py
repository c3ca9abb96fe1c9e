"""The unit queue and the webhook."""

from collections.abc import Iterator

from devloop.bus import subjects
from devloop.contracts.commands import Signed
from devloop.contracts.context import Claim
from devloop.contracts.design_views import UnitView
from devloop.contracts.inbox import Notice
from devloop.contracts.queue import ClaimUnit, Heartbeat, Renewed, ReportUnit
from devloop_gateway.asyncapi.parts import Channel, message
from devloop_gateway.asyncapi.schemas import NUMBER, TEXT, Json, Schemas, fields
from devloop_gateway.problems import ProblemDetails
from devloop_gateway.queue.requests import STATUS_HEADER

_OPERATIONS = (
    ("claim", ClaimUnit, Claim, "Takes a lease on a unit, with its context package."),
    ("{unit}.heartbeat", Heartbeat, Renewed, "Extends a lease by its length."),
    ("{unit}.status", ReportUnit, UnitView, "Reports a unit's status."),
    ("{unit}.cancel", Signed, UnitView, "Ends any lease, and leaves the unit failed."),
    ("{unit}.retry", Signed, UnitView, "Makes a failed, blocked or passed unit pending."),
)


def queue_channels(schemas: Schemas) -> Iterator[Channel]:
    for tail, command, answer, does in _OPERATIONS:
        replies = {
            "done": message("What REST answers.", schemas.written(answer), _status("200")),
            "problem": message("An RFC 9457 problem.", schemas.written(ProblemDetails), _status("[45][0-9][0-9]")),
        }
        if answer is Claim:
            replies["none"] = message("No unit can be had now.", None, _status("204"))
        name = f"units.{tail.rpartition('.')[2]}"
        request = {"request": message(does, schemas.read(command))}
        yield Channel(name, f"{subjects.UNITS}.{{cid}}.{{pid}}.{tail}", "receive", does, request, replies)


def _status(pattern: str) -> Json:
    return fields({STATUS_HEADER: TEXT | {"pattern": f"^{pattern}$", "description": "The HTTP status."}})


def webhook_channel(schemas: Schemas) -> Channel:
    headers = {
        "webhook-id": TEXT | {"description": "The same on each attempt."},
        "webhook-timestamp": NUMBER | {"description": "When this attempt was made, in Unix seconds."},
        "webhook-signature": TEXT | {"pattern": "^v1,", "description": "HMAC-SHA256 of `id.timestamp.body`."},
    }
    return Channel(
        "webhook",
        None,
        "send",
        "A POST to the address that the operator has set for a company, signed as Standard Webhooks specifies. "
        "It is sent again until it gets a 2xx or a 410.",
        {
            "inbox.waiting": message(
                "Something has come to wait for a person.", schemas.written(Notice), fields(headers)
            )
        },
        server="receiver",
        bindings={"http": {"method": "POST"}},
    )
