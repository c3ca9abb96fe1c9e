"""A tree, from left to right."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from devloop.site.diagrams.canvas import PAD, Canvas, height_of, measure, wrap

COLUMNS = {1: (240,), 2: (220, 420), 3: (150, 200, 348)}
GUTTER = 40
GAP = 8


@dataclass(frozen=True)
class Node:
    label: str
    look: str = "box"
    href: str = ""
    note: str = ""
    """Short, at the right edge."""
    children: Sequence["Node"] = ()

    @property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)


def draw_tree(root: Node, name: str) -> Markup:
    widths = COLUMNS[root.depth]
    canvas = Canvas(sum(widths) + GUTTER * (len(widths) - 1) + 2)

    def lines_of(node: Node, level: int) -> list[str]:
        return wrap(node.label, widths[level] - 2 * PAD - (measure(node.note) + 8 if node.note else 0), 3)

    def span(node: Node, level: int) -> float:
        below = sum(span(child, level + 1) for child in node.children)
        return max(height_of(lines_of(node, level)) + GAP, below + (GAP if node.children else 0))

    def place(node: Node, level: int, top: float) -> float:
        x, width, lines = 1 + sum(widths[:level]) + GUTTER * level, widths[level], lines_of(node, level)
        middle = top + span(node, level) / 2
        y = middle - sum(span(child, level + 1) for child in node.children) / 2
        for child in node.children:
            end, bend = place(child, level + 1, y), x + width + GUTTER / 2
            canvas.path(f"M{x + width} {middle:g}C{bend:g} {middle:g} {bend:g} {end:g} {x + width + GUTTER} {end:g}")
            y += span(child, level + 1)
        with canvas.group(node.label, node.href):
            canvas.rect(x, middle - height_of(lines) / 2, width, height_of(lines), node.look)
            canvas.text(x + PAD, middle, lines, f"on-{node.look}")
            if node.note:
                canvas.text(x + width - PAD, middle, [node.note], "faint end")
        return middle

    place(root, 0, 0)
    return canvas.svg(span(root, 0), name)
