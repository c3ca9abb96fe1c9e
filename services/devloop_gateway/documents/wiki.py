"""The zip that Notion or Confluence exports, as one document with a heading for each page."""

import re
from collections.abc import Iterable
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZipFile

from devloop.project.errors import Invalid
from devloop_gateway.documents import delimited, html, markdown, text
from devloop_gateway.documents.omissions import omit
from devloop_gateway.documents.refusals import check_length
from devloop_gateway.documents.wiki_names import NOTION_NAME, wiki_pages


def read(content: bytes) -> str:
    archive = ZipFile(BytesIO(content))
    pages = wiki_pages(archive.namelist())
    _name_others(set(archive.namelist()) - set(pages))
    parts: list[str] = []
    for name in pages:
        try:
            parts.append(_page(PurePosixPath(name), archive.read(name)))
        except Invalid as problem:
            omit("Pages that cannot be read", f"{_title(PurePosixPath(name))} {problem.cause}")
        check_length(sum(map(len, parts)))
    # The first page names the document, and the others are its parts.
    return "\n\n".join([*parts[:1], *map(markdown.demoted, parts[1:])])


def _page(path: PurePosixPath, content: bytes) -> str:
    if path.suffix == ".csv":
        return f"# {_title(path)}\n\n{delimited.read(content)}"
    if path.suffix == ".html":
        return html.read(content)
    return markdown.shown(text.read(content).lstrip("\ufeff").replace("\r\n", "\n"), path.name, with_subpages=True)


def _title(path: PurePosixPath) -> str:
    return NOTION_NAME.sub("", path.name)


def _name_others(names: Iterable[str]) -> None:
    for name in sorted(names):
        if not re.search(r"(?:^|/)(?:__MACOSX/|styles/|images/|index\.html$)|/$", name) and not NOTION_NAME.search(
            name
        ):
            omit("Attachments", PurePosixPath(name).name)
