"""What can be found on a generated site."""

from devloop.contracts.base import Model


class SearchEntry(Model):
    page: str
    anchor: str
    page_title: str
    title: str
    text: str
