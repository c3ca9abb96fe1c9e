"""The site's drawings."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from markupsafe import Markup

from devloop.contracts.design import Module
from devloop.sdd.book import Brief, module_series
from devloop.site.diagrams.graph import Box, draw_graph
from devloop.text.phrases import Words

MOST_BOXES = 40


def busiest(modules: Sequence[Module], sizes: Mapping[str, int]) -> Sequence[Module]:
    """As many as a drawing has room for."""
    if len(modules) <= MOST_BOXES:
        return modules
    users = Counter(name for one in modules for name in one.depends_on)
    return sorted(modules, key=lambda one: (-len(one.depends_on) - users[one.name], -sizes[one.name]))[:MOST_BOXES]


def module_graph(say: Words, modules: Sequence[Module], sizes: Mapping[str, int]) -> Markup:
    boxes = {
        one.name: Box(one.name, say.count(sizes[one.name], "unit"), "accent", f"{module_series(one.name)}.html")
        for one in modules
    }
    return draw_graph(boxes, {one.name: one.depends_on for one in modules}, say("modules"), "modules")


def unit_graph(
    say: Words, units: Sequence[Brief], statuses: Mapping[str, str], root: str, links: Mapping[str, str]
) -> Markup:
    """In the order of building: an arrow leads to a unit that waits."""

    def box(unit: Brief) -> Box:
        status = statuses.get(unit.id, "")
        note = f"{unit.id} · {say(f'status_{status}')}" if status else unit.id
        return Box(unit.title, note, f"box {status}", f"{root}{links[unit.id]}")

    waiting: dict[str, list[str]] = defaultdict(list)
    for unit in units:
        for key in unit.depends_on:
            waiting[key].append(unit.id)
    return draw_graph({one.id: box(one) for one in units}, waiting, say("units"), "units")
