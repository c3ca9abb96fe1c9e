"""A page as its inputs. A template is given nothing else, so equal inputs mean equal bytes."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.metadata import version
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple

from jinja2 import Environment
from pydantic_core import to_json

from devloop.contracts.base import EngineName, Language
from devloop.contracts.fields import Hash
from devloop.project.contract import redo
from devloop.project.data_model import target_of
from devloop.sdd import figures
from devloop.sdd.book import Book, entity_anchor, module_series
from devloop.sdd.moment import Moment
from devloop.site.shell import templates
from devloop.text.phrases import Words, words_of

Facts = Mapping[str, object]


class Page(NamedTuple):
    path: str
    kind: str
    """The name of its template."""
    title: str
    number: int
    """In its series, from 1."""
    site_title: str
    language: Language
    engine: EngineName | None
    live: bool
    rev: int = 0
    """Only on a page that every design revision changes."""

    @property
    def root(self) -> str:
        return "../" * self.path.count("/")

    @property
    def say(self) -> Words:
        return words_of(self.language, "devloop.site", "devloop.sdd")


@dataclass(frozen=True)
class Sheet:
    page: Page
    fixed: Facts = field(default_factory=dict)
    """What the design revision fixes. It is hashed once."""
    moving: Callable[[Moment], Facts] = lambda _: {}

    @cached_property
    def _fixed_mark(self) -> Hash:
        return mark_of([self.page, self.fixed])

    def mark(self, moment: Moment) -> Hash:
        return mark_of([self._fixed_mark, self.moving(moment)])

    def draw(self, moment: Moment) -> bytes:
        template = _environment().get_template(f"{self.page.kind}.html")
        return template.render({"links": {}, **self.fixed, **self.moving(moment)}, page=self.page).lstrip().encode()


def page_of(book: Book, kind: str, path: str = "", number: int = 1, title: str = "") -> Page:
    design, title = book.design, title or book.say(kind)
    return Page(
        path=path or f"{kind}.html",
        kind=kind,
        title=book.say("continued", title=title, number=number) if number > 1 else title,
        number=number,
        site_title=design.prd.title,
        language=design.prd.language,
        engine=design.engine,
        live=not book.pinned,
        rev=design.rev if kind == "index" else 0,
    )


def mark_of(inputs: object) -> Hash:
    """It also changes with the code, templates, words and assets that draw them."""
    return hashlib.sha256(_renderer() + to_json(inputs)).hexdigest()


@cache
def _renderer() -> bytes:
    def contents(folder: Traversable) -> Iterator[bytes]:
        for one in sorted(folder.iterdir(), key=lambda one: one.name):
            if one.name != "__pycache__":
                yield from contents(one) if one.is_dir() else [one.read_bytes()]

    packages = (files(f"devloop.{name}") for name in ("sdd", "site", "tree", "project", "contracts"))
    sources = [version("fast-sugiyama").encode(), *(text for one in packages for text in contents(one))]
    return hashlib.sha256(b"".join(sources)).digest()


@cache
def _environment() -> Environment:
    environment = templates("devloop.sdd")
    environment.globals |= {"figures": figures, "module_series": module_series, "redo": redo}
    environment.globals |= {"entity_anchor": entity_anchor, "target_of": target_of}
    return environment
