"""Reads a design's pages as a person or a crawler would."""

import json
from collections import Counter

from bs4 import BeautifulSoup

from tests.support.devloop import checked
from tests.support.site_rules import _active, _index, _links


def parsed(content):
    return BeautifulSoup(content, "lxml")


def fetched(project, path, **query):
    return parsed(checked(project.request("GET", f"/sdd/{path}", params=query)).text)


def words(node):
    return " ".join(node.get_text(" ").split())


def unit_page(project, key):
    """The path of the page that has a unit's contract."""
    return fetched(project, "units.html").find("a", string=key)["href"].partition("#")[0]


def contract(project, key, **query):
    return fetched(project, unit_page(project, key), **query).find(id=key)


def faults(folder):
    """Broken links, repeated ids and active content in the `sdd/` of a project's folder."""
    files = {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}
    pages = {path: parsed((folder / path).read_bytes()) for path in files if path.endswith(".html")}
    ids = {path: Counter(node["id"] for node in page.find_all(id=True)) for path, page in pages.items()}
    own = {path.removeprefix("sdd/"): ids[path] for path in pages if path.startswith("sdd/")}
    index = json.loads((folder / "sdd/assets/search-index.json").read_bytes())
    found = list(_index(index | {"pages": own}, own))
    for path in (f"sdd/{path}" for path in own):
        repeated = (f"{key} is repeated" for key, count in ids[path].items() if count > 1)
        found += [
            f"{path}: {one}" for one in (*repeated, *_active(pages[path]), *_links(path, pages[path], files, ids))
        ]
    return found
