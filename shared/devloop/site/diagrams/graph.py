"""A dependency graph in layers. Edges bend only between layers, and cross a layer in a lane of their own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from fast_sugiyama import from_edges
from markupsafe import Markup

from devloop.project.graph import Graph, reachable
from devloop.site.diagrams.canvas import LINE, PAD, Canvas, height_of, wrap
from devloop.site.diagrams.widths import SIZE

WIDTH = 736
SHRINKS_FROM = 1040
"""A drawing up to this wide can still be read when it is shrunk into the column. A wider one scrolls."""
BOX_WIDTHS = (232, 172, 150)
LAYER_GAP, GAP, LANE, MARGIN = 44, 14, 4, 2
MOST_LINES = 3
_SPACING = 100
_SMALL = 11.5 / SIZE


@dataclass(frozen=True)
class Box:
    label: str
    note: str = ""
    """One short line below the label."""
    look: str = "box"
    href: str = ""


class _Part(NamedTuple):
    """Boxes that edges join. A node with no key is a lane."""

    keys: Mapping[int, str]
    layers: Sequence[Sequence[int]]
    offsets: Mapping[int, float]
    """Across its layer, in boxes."""
    edges: Sequence[tuple[int, int]]


class _Style(NamedTuple):
    """Downwards or to the right; with the library's straight lines, or with each layer pressed together."""

    down: bool
    pressed: bool
    width: float
    height: float

    @property
    def along(self) -> float:
        return self.height if self.down else self.width

    @property
    def across(self) -> float:
        return self.width if self.down else self.height

    def point(self, along: float, across: float) -> tuple[float, float]:
        return (across, along) if self.down else (along, across)


def draw_graph(boxes: Mapping[str, Box], arrows: Graph, name: str, key: str) -> Markup:
    """`arrows` has no cycle. Those that leave `boxes`, or that a longer path implies, are not drawn."""
    parts = list(_parts(_direct({one: [to for to in arrows.get(one, ()) if to in boxes] for one in boxes})))
    style = _style(boxes, parts)
    canvas, edges, arrow = Canvas(0), Canvas(0), f"arrow-{key}"
    left = top = bottom = float(MARGIN)
    for part in parts:
        centres, (width, height) = _placed(part, style)
        if left > MARGIN and left + width > WIDTH + MARGIN:
            left, top = MARGIN, bottom + 2 * GAP
        centres = {node: (left + x, top + y) for node, (x, y) in centres.items()}
        for course in _courses(part, centres, style):
            edges.path(course, arrow=arrow)
        for node, own in part.keys.items():
            _box(canvas, boxes[own], *centres[node], style)
        canvas.width = max(canvas.width, round(left + width) + MARGIN)
        left, bottom = left + width + GAP, max(bottom, top + height)
    return canvas.svg(round(bottom) + MARGIN, name, edges, arrow, "wide" if canvas.width > SHRINKS_FROM else "")


def _direct(graph: Graph) -> dict[str, list[str]]:
    beyond = {one: reachable(graph, targets) for one, targets in graph.items()}
    return {
        one: [to for to in dict.fromkeys(targets) if not any(to in beyond[other] for other in targets)]
        for one, targets in graph.items()
    }


def _parts(graph: Graph) -> Iterator[_Part]:
    """The largest first."""
    either = {one: [*targets, *(other for other in graph if one in graph[other])] for one, targets in graph.items()}
    groups = dict.fromkeys(tuple(filter(reachable(either, [one]).__contains__, graph)) for one in graph)
    for keys in sorted(groups, key=len, reverse=True):
        # The library puts nodes in a set, and only small integers come out of one in the same order every time.
        pairs = [(node, keys.index(to)) for node, one in enumerate(keys) for to in graph[one]]
        if not pairs:
            yield _Part({0: keys[0]}, [[0]], {0: 0}, ())
            continue
        ((found, _, _, edges),) = from_edges(pairs, vertex_spacing=_SPACING, dummy_vertices=True)
        layers: dict[float, list[int]] = defaultdict(list)
        for node, (_, y) in sorted(found, key=lambda one: (-one[1][1], one[1][0], one[0])):
            layers[y].append(int(node))
        offsets = {int(node): x / _SPACING for node, (x, _) in found}
        yield _Part(dict(enumerate(keys)), list(layers.values()), offsets, [(int(a), int(b)) for a, b in edges or ()])


def _style(boxes: Mapping[str, Box], parts: Sequence[_Part]) -> _Style:
    """The first that fits the column, or else the narrowest. Boxes are no wider than their labels need."""
    snug = [width for width in BOX_WIDTHS if all(len(_label(one, width)) == 1 for one in boxes.values())]

    def styles() -> Iterator[_Style]:
        for width in snug[-1:] + [one for one in BOX_WIDTHS if one not in snug]:
            height = max((height_of(_label(one, width)) + LINE * bool(one.note) for one in boxes.values()), default=0)
            for down, pressed in ((True, False), (True, True), (False, True)):
                yield _Style(down, pressed, width, height)

    widths: dict[_Style, float] = {}
    for style in styles():
        widths[style] = max((_placed(part, style)[1][0] for part in parts), default=0)
        if widths[style] <= WIDTH:
            return style
    return min(widths, key=widths.__getitem__)


def _placed(part: _Part, style: _Style) -> tuple[dict[int, tuple[float, float]], tuple[float, float]]:
    """The centres of its nodes, and its size."""
    half = {node: style.across / 2 if node in part.keys else LANE / 2 for node in part.offsets}
    across: dict[int, float] = {}
    for layer in part.layers:
        end = -(sum(2 * half[node] + GAP for node in layer) - GAP) / 2 if style.pressed else float("-inf")
        for node in layer:
            wanted = end if style.pressed else part.offsets[node] * (style.across + GAP)
            across[node] = max(wanted, end + half[node])
            end = across[node] + half[node] + GAP
    low, high = min(across[one] - half[one] for one in across), max(across[one] + half[one] for one in across)
    step = style.along + LAYER_GAP
    centres = {
        node: style.point(depth * step + style.along / 2, round(across[node] - low, 1))
        for depth, layer in enumerate(part.layers)
        for node in layer
    }
    return centres, style.point(len(part.layers) * step - LAYER_GAP, high - low)


def _courses(part: _Part, centres: Mapping[int, tuple[float, float]], style: _Style) -> Iterable[str]:
    def at(node: int, beyond: float) -> str:
        (x, y), (dx, dy) = centres[node], style.point(beyond, 0)
        return f"{x + dx:g} {y + dy:g}"

    onward, edge, bend = dict(part.edges), style.along / 2, (style.along + LAYER_GAP) / 2
    for start, end in sorted(pair for pair in part.edges if pair[0] in part.keys):
        nodes = [start, end]
        while nodes[-1] not in part.keys:
            nodes.append(onward[nodes[-1]])
        # The last stretch is straight, so that the arrow's head points into the box.
        yield "M" + "L".join(
            f"{at(a, edge)}C{at(a, bend)} {at(b, -bend - 4)} {at(b, -edge - 8)}L{at(b, -edge - 1)}"
            for a, b in pairwise(nodes)
        )


def _label(box: Box, width: float) -> list[str]:
    return wrap(box.label, width - 2 * PAD, MOST_LINES)


def _box(canvas: Canvas, box: Box, x: float, y: float, style: _Style) -> None:
    lines, left = _label(box, style.width), x - style.width / 2
    with canvas.group(box.label, box.href):
        canvas.rect(left, y - style.height / 2, style.width, style.height, box.look, 8)
        canvas.text(left + PAD, y - LINE / 2 * bool(box.note), lines)
        if box.note:
            canvas.label(
                left + PAD, y + len(lines) * LINE / 2, (style.width - 2 * PAD) / _SMALL, box.note, "faint small"
            )
