"""How the files of an export from Notion or Confluence are named."""

import re
from collections.abc import Sequence

NOTION_NAME = re.compile(r" [0-9a-f]{32}(?:_all)?\.(?:md|csv|html)$")


def wiki_pages(names: Sequence[str]) -> list[str]:
    """The pages among the files of a zip, each before its subpages. Empty for any other zip."""
    names = [name for name in names if "__MACOSX/" not in name]
    if any(name.endswith("styles/site.css") for name in names):
        return sorted(name for name in names if re.fullmatch(r"(?:[^/]++/)?(?!index\.)[^/]+\.html", name))
    # Notion writes a database twice: as its view shows it, and whole.
    found = {name for name in names if NOTION_NAME.search(name)}
    pages = (name for name in found if not (name.endswith("_all.csv") and f"{name[:-8]}.csv" in found))
    return sorted(pages, key=lambda name: re.sub(r" [0-9a-f]{32}", "", name).rpartition(".")[0].split("/"))
