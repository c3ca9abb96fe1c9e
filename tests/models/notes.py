"""The small call that these tests make."""

import pytest
from pydantic import BaseModel

from devloop.models.calls import ModelError, Request


class Note(BaseModel):
    text: str


NOTE = '{"text": "' + "Add a todo. 添加待办。" * 10 + '"}'
REQUEST = Request("You take notes.", "Note this.", Note, "low")


async def failure(client, request=REQUEST):
    with pytest.raises(ModelError) as raised:
        await client.complete(request)
    return raised.value
