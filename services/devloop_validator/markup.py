"""Rules about one page's markup. A fault here is ours, so it goes back to no model."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

# The one that every page needs comes first, then the commonest, since the search ends once there are enough.
KINDS_OF_INFORMATION = {
    "Interaction": ".tabs, details.acc, nav.toc",
    "Tables": "table",
    "Spatial": "pre.tree, .grid-2, .grid-3, .grid-4",
    "Design": ".card, .agent-hero, .mock",
    "Illustrations": "svg",
    "Code": "pre.code, pre.tree",
    "Images": "svg, img, .mock",
    "Workflows": "svg [marker-end]",
}
KINDS_NEEDED = 4
_ACTIVE = "script:not([src]), style, [style], iframe, object, embed, base, meta[http-equiv=refresh i]"
# Attribute values are quoted and escaped, so this finds candidates only, and spares a walk over every node.
_HANDLER = re.compile(rb"(on(?<=[\s\"'/]on)[a-z]+)\s*=")
_ID = re.compile(rb' id="[^"]*"')
_REMOTE = re.compile(r"\s*([a-z][a-z0-9+.-]*:|[/\\])", re.IGNORECASE)

Fault = tuple[str, str]
"""A rule, and how the page breaks it."""


@dataclass
class PageFacts:
    """What rules about the whole site need to know, so that no parsed page is kept."""

    faults: list[Fault]
    ids: set[str]
    links: dict[str, set[str]]
    """Path from the site's root → anchors."""
    defined: list[tuple[str, str]]
    """The requirements and stories of the newest sections, with the text that is shown for each."""


def anchors_only(sections: bytes) -> bytes:
    """Stands in for published sections, which cannot change. What is new must still fit with their ids."""
    return b"".join(b"<a%s></a>" % anchor for anchor in _ID.findall(sections))


def read_page(path: str, html: str, rev: int) -> PageFacts:
    tree = LexborHTMLParser(html)
    ids = Counter(node.id or "" for node in tree.css("[id]"))
    targets = {node.attributes[name] or "" for name in ("href", "src") for node in tree.css(f"[{name}]")}
    # An inline icon is the one address that leads nowhere.
    remote = {target for target in targets if _REMOTE.match(target)}
    icons = {node.attributes["href"] or "" for node in tree.css('link[rel=icon][href^="data:"]')}
    faults = [*_shell(path, html, tree), *_sections(tree, rev), *_kinds(tree), *_inert(html, tree)]
    faults += [("id_unique", f"the id {key} is used {times} times") for key, times in ids.items() if times > 1]
    faults += [("inert_page", f"{target[:80]} is not a relative address") for target in sorted(remote - icons)]
    new = tree.css(f'section[data-rev="{rev}"] :is([data-requirement], [data-story])')
    defined = [(node.attributes.get("data-item") or "", node.text()) for node in new]
    return PageFacts(faults, set(ids), _links(path, targets - remote), defined)


def _links(path: str, targets: Iterable[str]) -> dict[str, set[str]]:
    folder, links = posixpath.dirname(path), defaultdict(set)
    for target in targets:
        file, _, anchor = target.partition("#")
        file = file.partition("?")[0]
        links[_inside(folder, file) if file else path].add(unquote(anchor))
    return links


@lru_cache(maxsize=4096)
def _inside(folder: str, file: str) -> str:
    return posixpath.normpath(posixpath.join(folder, unquote(file)))


def _shell(path: str, html: str, tree: LexborHTMLParser) -> Iterator[Fault]:
    root = "../" * path.count("/")
    if html[:15].lower() != "<!doctype html>":
        yield "page_shell", "no doctype"
    for selector in (
        "html[lang]",
        'meta[http-equiv="Content-Security-Policy" i]',
        f'link[rel=stylesheet][href="{root}assets/shell.css"]',
        f'script[src="{root}assets/shell.js"]',
        f'body[data-page="{path}"]',
        'article[data-doc="prd"][data-rev]',
        'article[data-doc="prd"] footer[data-changelog]',
    ):
        if (found := len(tree.css(selector))) != 1:
            yield "page_shell", f"{found} of {selector}, where there must be one"


def _sections(tree: LexborHTMLParser, rev: int) -> Iterator[Fault]:
    revs = []
    for section in tree.css("section"):
        for attribute in ("id", "data-rev", "data-origin"):
            if not section.attributes.get(attribute):
                yield "section_shape", f"a section has no {attribute}"
        for child in ("h3", "p"):
            if section.css_first(child) is None:
                yield "section_shape", f"section {section.id} has no {child}"
        revs.append(_number(section.attributes.get("data-rev")))
    article = tree.css_first("article[data-rev]")
    revs = [1, *revs, _number(article.attributes["data-rev"]) if article else rev, rev]
    if revs != sorted(revs):
        yield "revisions_in_order", "data-rev must not decrease down the page, or pass the page's and the site's"


def _number(value: str | None) -> int:
    return int(value) if value and value.isdecimal() else 0


def _kinds(tree: LexborHTMLParser) -> Iterator[Fault]:
    present = (kind for kind, selector in KINDS_OF_INFORMATION.items() if tree.css_first(selector) is not None)
    found = list(islice(present, KINDS_NEEDED))
    if len(found) < KINDS_NEEDED:
        yield "kinds_of_information", f"only {len(found)} of 8 kinds of information; {KINDS_NEEDED} are needed"
    if "Interaction" not in found:
        yield "kinds_of_information", "no tabs, accordion or table of contents"


def _inert(html: str, tree: LexborHTMLParser) -> Iterator[Fault]:
    handlers = "".join(f", [{name.decode()}]" for name in set(_HANDLER.findall(html.encode().lower())))
    if (node := tree.css_first(_ACTIVE + handlers)) is not None:
        yield "inert_page", f"inline script, style or embedded content in <{node.tag}>"
