"""The small call that these tests make."""

from typing import Literal

import pytest
from pydantic import BaseModel, Field

from devloop.models.calls import ModelError, Request


class Note(BaseModel):
    text: str


class Page(BaseModel):
    """Notes on
    one topic."""

    title: str
    kind: Literal["list", "form"] = "list"
    notes: list[Note] = []
    default: str = ""
    rank: int | None = Field(default=None, description="From 1.")
    pinned: Note = Field(default_factory=lambda: Note(text=""), description="Shown first.")


NOTE = '{"text": "' + "Add a todo. 添加待办。" * 10 + '"}'
REQUEST = Request("You take notes.", "Note this.", Note, "low")


async def failure(client, request=REQUEST):
    with pytest.raises(ModelError) as raised:
        await client.complete(request)
    return raised.value
