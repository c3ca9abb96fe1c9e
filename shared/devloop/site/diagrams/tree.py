"""A tree of up to three levels. The root stands on top and a parent beside its first child, so it reads downwards."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from devloop.site.diagrams.canvas import PAD, Canvas, height_of, wrap
from devloop.site.diagrams.widths import face_of, measure

WIDTH = 640
BRANCH, INDENT, GUTTER, GAP = 190, 36, 28, 8
ROW = height_of([""])


@dataclass(frozen=True)
class Node:
    label: str
    look: str = "box"
    href: str = ""
    note: str = ""
    """Short, at the right edge."""
    children: Sequence["Node"] = ()


def draw_tree(root: Node, name: str) -> Markup:
    canvas = Canvas(WIDTH)
    branch = BRANCH if any(node.children for node in root.children) else 400
    x, trunk = INDENT + branch + GUTTER, _box(canvas, root, 1, 1, INDENT + branch - 1)
    y, course = trunk + GAP, []
    for node in root.children:
        top, bottom = y, _box(canvas, node, INDENT, y, branch)
        course.append(_elbow(INDENT / 2, trunk, INDENT, y))
        for leaf in node.children:
            middle = top + ROW / 2
            course.append(_elbow(x - GUTTER / 2, middle, x, y) if y > top else f"M{x - GUTTER} {middle:g}H{x}")
            y = _box(canvas, leaf, x, y, WIDTH - x - 1) + GAP
        y = max(y + GAP, bottom + GAP) if node.children else bottom + GAP
    canvas.path("".join(course))
    return canvas.svg(y, name)


def _box(canvas: Canvas, node: Node, x: float, top: float, width: float) -> float:
    """Returns its bottom."""
    look = f"on-{node.look}"
    lines = wrap(node.label, width - 2 * PAD - (measure(node.note) + 8 if node.note else 0), 3, face_of(look))
    height = height_of(lines)
    with canvas.group(node.label, node.href):
        canvas.rect(x, top, width, height, node.look)
        canvas.text(x + PAD, top + height / 2, lines, look)
        if node.note:
            canvas.text(x + width - PAD, top + height / 2, [node.note], "faint end")
    return top + height


def _elbow(x: float, y: float, left: float, top: float) -> str:
    return f"M{x:g} {y:g}V{top + ROW / 2 - 8:g}q0 8 8 8H{left:g}"
