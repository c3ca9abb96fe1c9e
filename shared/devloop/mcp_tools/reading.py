"""Looks things up in a PRD."""

from devloop.client.scope import Scope
from devloop.mcp_tools.results import Found, Hit, Requirement, Story, Unit


async def search(project: Scope, query: str, limit: int) -> Found:
    page = await project.get("search", q=query, limit=limit)
    hits = [Hit(id=_item_id(one["anchor"]), title=one["title"], text=one["text"]) for one in page["items"]]
    if not hits:
        return Found(hits=[], message="Nothing holds all of those words. Try fewer, in the PRD's own language.")
    return Found(hits=hits, message="There are more: add a word, or raise the limit." if page["next"] else "")


async def requirement(project: Scope, key: str) -> Requirement:
    found = await project.get("requirements", key)
    stories, units = [await project.items(kind, requirement_id=key) for kind in ("stories", "units")]
    return Requirement(
        **found,
        quote="" if found["text"] in found["source"]["quote"] else found["source"]["quote"],
        stories=[Story(**one, acceptance_criteria=[each["text"] for each in one["criteria"]]) for one in stories],
        units=[Unit(**one) for one in units],
    )


def _item_id(anchor: str) -> str:
    """Other anchors are places on a page, which mean nothing to an agent."""
    return anchor if anchor[:1].isupper() else ""
