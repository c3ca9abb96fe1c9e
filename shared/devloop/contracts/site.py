"""A generated site, before and after it is stored."""

from devloop.contracts.base import Model


class Section(Model):
    """A `<section>` element. Once published, it keeps its bytes for ever."""

    id: str
    html: str


class Page(Model):
    """`head`, the sections and `tail`, joined, are the HTML document."""

    path: str
    """From the site's root, such as `product/scope.html`."""
    head: str
    sections: tuple[Section, ...]
    tail: str

    @property
    def parts(self) -> list[str]:
        return [self.head, *(section.html for section in self.sections), self.tail]


class Site(Model):
    pages: tuple[Page, ...]
    assets: dict[str, str]
    """Path from the site's root → text."""


class SearchEntry(Model):
    page: str
    anchor: str
    page_title: str
    title: str
    text: str
