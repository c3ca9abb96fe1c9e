"""The document, put together."""

from functools import cache
from importlib.metadata import version

from devloop_gateway.api import ROOT
from devloop_gateway.asyncapi.events import envelopes, event_channels
from devloop_gateway.asyncapi.internal import internal_channels
from devloop_gateway.asyncapi.outside import queue_channels, webhook_channel
from devloop_gateway.asyncapi.schemas import Json, Schemas

DESCRIPTION = (
    "Every change to a project is an event in a CloudEvents envelope, under the same name on NATS and over SSE. "
    "`send` and `receive` are what DevLoop does. Fields and event types may be added, so ignore those you do not know."
)


@cache
def asyncapi_document() -> Json:
    schemas = Schemas()
    channels = [*event_channels(ROOT), *queue_channels(schemas), webhook_channel(schemas), *internal_channels(schemas)]
    by_type = envelopes(schemas)
    models = schemas.define()
    # Each type's own schema names its event. The whole union in every one would make them all vast.
    models["Envelope"]["properties"]["data"] = {"type": "object", "description": "The event."}
    token = {"$ref": "#/components/securitySchemes/token"}
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "DevLoop", "version": version("devloop"), "description": DESCRIPTION},
        "defaultContentType": "application/json",
        "servers": {
            "nats": _server("nats", "localhost:4222", "The bus. Its own users and permissions apply, not tokens."),
            "gateway": _server("http", "localhost:3010", "The gateway.") | {"security": [token]},
            "receiver": _server("https", "hooks.example.com", "A company's receiver of webhooks."),
        },
        "channels": {name: one for channel in channels for name, one in channel.channels().items()},
        "operations": {channel.name: channel.operation() for channel in channels},
        "components": {
            "schemas": by_type | models,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer", "description": "Optional on loopback."}},
            "tags": {"internal": {"name": "internal", "description": "Between DevLoop's services. It may change."}},
        },
    }


def _server(protocol: str, host: str, description: str) -> Json:
    """The real addresses are the operator's to give out."""
    variables = {"host": {"default": host}}
    return {"host": "{host}", "protocol": protocol, "description": description, "variables": variables}
