"""The rules of a dependency graph, for modules and units alike."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, Protocol

Graph = Mapping[str, Sequence[str]]
"""Node → what it depends on."""


class Dependent(Protocol):
    @property
    def depends_on(self) -> Sequence[str]: ...


class Fault(NamedTuple):
    rule: str
    message: str
    path: tuple[str, ...]


def graph_of(nodes: Mapping[str, Dependent]) -> dict[str, Sequence[str]]:
    return {key: one.depends_on for key, one in nodes.items()}


def faults(graph: Graph) -> Iterator[Fault]:
    for node, needs in graph.items():
        for unknown in (one for one in needs if one not in graph):
            yield Fault("known_dependency", f"{node} depends on {unknown}, which does not exist.", (node, unknown))
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        # graphlib lists each node before the one that depends on it.
        path = tuple(reversed(error.args[1]))
        yield Fault("no_cycle", f"The dependencies form a cycle: {' → '.join(path)}.", path)


def reachable(graph: Graph, starts: Iterable[str]) -> set[str]:
    """With the starts themselves."""
    seen = set(waiting := list(starts))
    while waiting:
        found = set(graph.get(waiting.pop(), ())) - seen
        seen |= found
        waiting += found
    return seen


def untangled(graph: Graph) -> dict[str, tuple[str, ...]]:
    """Each node after its dependencies, less the edges that would close a cycle. Those to outside nodes stay."""
    kept: dict[str, list[str]] = {}
    ordered: dict[str, tuple[str, ...]] = {}
    for root in graph:
        trail = [] if root in kept else [(root, iter(graph[root]))]
        kept.setdefault(root, [])
        while trail:
            node, needs = trail[-1]
            if (need := next(needs, None)) is None:
                ordered[trail.pop()[0]] = tuple(dict.fromkeys(kept[node]))
            elif need in ordered or need not in graph:
                kept[node].append(need)
            elif need not in kept:
                kept[node].append(need)
                kept[need] = []
                trail.append((need, iter(graph[need])))
    return ordered
