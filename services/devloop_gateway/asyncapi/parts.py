"""What channels and operations are made of."""

import re
from dataclasses import dataclass, field
from typing import Literal

from devloop_gateway.asyncapi.schemas import Json

PARAMETERS = {
    "cid": "The company's id.",
    "pid": "The project's id.",
    "type": "The event's type. Most hold a dot, so match it with `>`, not `*`.",
    "unit": "The unit's id.",
    "service": "The service's name.",
    "consumer": "`work`, `relay` or `webhook-` and a company's id.",
    "sequence": "An event's place in the log.",
    "id": "The id of what is stored.",
    "hash": "The SHA-256 of the content.",
    "piece": "The piece's number.",
}


@dataclass(frozen=True)
class Channel:
    """A channel and DevLoop's one operation on it."""

    name: str
    address: str | None
    action: Literal["send", "receive"]
    description: str
    messages: dict[str, Json]
    replies: dict[str, Json] = field(default_factory=dict)
    server: Literal["nats", "gateway", "receiver"] = "nats"
    internal: bool = False
    bindings: Json = field(default_factory=dict)

    def channels(self) -> Json:
        names = re.findall(r"{(\w+)}", self.address or "")
        common = {"servers": [{"$ref": f"#/servers/{self.server}"}], **self._marks()}
        own = {
            "address": self.address,
            "description": self.description,
            **({"parameters": {name: {"description": PARAMETERS[name]} for name in names}} if names else {}),
            "messages": self.messages,
        }
        inbox = {"address": None, "description": "The request's reply subject.", "messages": self.replies}
        return {self.name: own | common} | ({f"{self.name}.reply": inbox | common} if self.replies else {})

    def operation(self) -> Json:
        return {
            "action": self.action,
            "channel": {"$ref": f"#/channels/{self.name}"},
            "description": self.description,
            **({"reply": {"channel": {"$ref": f"#/channels/{self.name}.reply"}}} if self.replies else {}),
            **({"bindings": self.bindings} if self.bindings else {}),
            **self._marks(),
        }

    def _marks(self) -> Json:
        return {"tags": [{"$ref": "#/components/tags/internal"}], "x-internal": True} if self.internal else {}


def message(summary: str, payload: Json | None = None, headers: Json | None = None) -> Json:
    """With no `payload`, the body is empty."""
    body = {"payload": payload} if payload is not None else {"contentType": "text/plain", "payload": {"const": ""}}
    return {"summary": summary, **body, **({"headers": headers} if headers else {})}
