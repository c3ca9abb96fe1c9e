"""What can be found on a generated site."""

from typing import Literal

from devloop.contracts.base import Model

INDEX_JSON = "assets/search-index.json"
INDEX_SCRIPT = "assets/search-index.js"
"""Browsers refuse to fetch JSON from file://."""


class SearchEntry(Model):
    page: str
    anchor: str
    page_title: str
    title: str
    text: str
    status: Literal["active", "retired"] = "active"
    """A retired item is found only by its id. The index file leaves `active` out."""
