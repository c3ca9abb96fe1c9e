from typing import Any

from litestar import get


@get("/asyncapi.json", operation_id="get_asyncapi")
async def get_asyncapi() -> dict[str, Any]:
    """The AsyncAPI document: every event, subject and message."""
    # Imported late, so that a start does not pay for it.
    from devloop_gateway.asyncapi.document import asyncapi_document

    return asyncapi_document()
