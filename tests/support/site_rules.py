"""The rules of a PRD site, checked without any of the product's code."""

import json
import posixpath
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

CHAPTERS = ("background", "personas", "original-req", "scope", "success-metrics", "glossary")
REQUIRED = (
    *("index.html", "reading-guide.html", "feature/feature-tree.html", "flow/user-flows.html"),
    *(f"product/{chapter}.html" for chapter in CHAPTERS),
    *("assets/shell.css", "assets/shell.js", "assets/search-index.json"),
)
KINDS = {
    "Tables": "table",
    "Code": "pre.code, pre.tree",
    "Illustrations": "svg",
    "Interaction": ".tabs, details.acc, nav.toc",
    "Spatial": "pre.tree, .grid-2, .grid-3, .grid-4",
    "Design": ".card, .agent-hero, .mock",
    "Images": "svg, img, .mock",
    "Workflows": "svg [marker-end]",
}


def site_faults(folder: Path) -> list[str]:
    """Every way in which a `prd/` folder breaks the rules."""
    files = {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}
    texts = {path: (folder / path).read_text(encoding="utf-8") for path in sorted(files) if path.endswith(".html")}
    pages = {path: BeautifulSoup(text, "html.parser") for path, text in texts.items()}
    anchors = {path: {node["id"] for node in page.find_all(id=True)} for path, page in pages.items()}
    faults = [f"{path} is missing" for path in REQUIRED if path not in files]
    if not any(re.fullmatch(r"prototype/proto-.+\.html", path) for path in files):
        faults.append("there is no prototype")
    for path, page in pages.items():
        found = [*_shell(path, texts[path], page), *_sections(page), *_kinds(page), *_active(page)]
        faults += [f"{path}: {fault}" for fault in (*found, *_links(path, page, files, anchors))]
    if "assets/shell.css" in files and re.search(r"@import|url\(", (folder / "assets/shell.css").read_text("utf-8")):
        faults.append("assets/shell.css loads something")
    if "assets/search-index.json" in files:
        faults += _index(json.loads((folder / "assets/search-index.json").read_bytes()), anchors)
    return faults


def _shell(path, text, page):
    up = "../" * path.count("/")
    if not text.lower().startswith("<!doctype html>"):
        yield "no doctype"
    for selector in (
        f'link[rel=stylesheet][href="{up}assets/shell.css"]',
        f'script[src="{up}assets/shell.js"]',
        f'body[data-page="{path}"]',
        "article[data-doc=prd][data-rev]",
        "article footer[data-changelog]",
    ):
        if len(page.select(selector)) != 1:
            yield f"not exactly one {selector}"


def _sections(page):
    revs = []
    for section in page.find_all("section"):
        lacking = [name for name in ("data-rev", "data-origin") if not section.get(name)]
        lacking += [name for name in ("h3", "p") if not section.find(name)]
        yield from (f"section {section.get('id')} has no {name}" for name in lacking)
        revs.append(int(section.get("data-rev") or 0))
    revs += [int(article["data-rev"]) for article in page.select("article[data-rev]")]
    if revs != sorted(revs):
        yield f"revisions decrease: {revs}"


def _kinds(page):
    kinds = [kind for kind, selector in KINDS.items() if page.select_one(selector)]
    if len(kinds) < 4 or "Interaction" not in kinds:
        yield f"too few kinds of information: {kinds}"


def _active(page):
    for node in page.find_all(True):
        if node.name in ("iframe", "object", "embed") or (node.name == "script" and not node.get("src")):
            yield f"an inline or embedded <{node.name}>"
        yield from (f"the handler {name} on <{node.name}>" for name in node.attrs if name.startswith("on"))


def _links(path, page, files, anchors):
    for target in sorted({node[name] for name in ("href", "src") for node in page.find_all(attrs={name: True})}):
        url = urlsplit(target)
        file = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(url.path))) if url.path else path
        if target.startswith("data:image/"):
            continue
        if url.scheme or url.netloc or url.path.startswith("/"):
            yield f"{target} is not relative"
        elif file not in files or (url.fragment and unquote(url.fragment) not in anchors.get(file, ())):
            yield f"{target} leads nowhere"


def _index(index, anchors):
    yield from (f"the search index lacks {path}" for path in anchors if path not in index["pages"])
    for entry in index["entries"]:
        if entry["page"] not in anchors or entry["anchor"] not in {"", *anchors[entry["page"]]}:
            yield f"the search entry {entry['page']}#{entry['anchor']} leads nowhere"
