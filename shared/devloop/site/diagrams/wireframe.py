"""A view's elements, stacked in a window. The table beside it lists whatever a drawing has no room for."""

from collections.abc import Callable, Sequence

from markupsafe import Markup

from devloop.contracts.prd import Element, ElementKind, View
from devloop.site.diagrams.canvas import LINE, PAD, Canvas, height_of, wrap
from devloop.site.diagrams.widths import face_of, measure

WIDTH = 620
LEFT = 28
INNER = WIDTH - 2 * LEFT
BAR = 40
GAP = 22
MOST_FIELDS, MOST_COLUMNS = 16, 6
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


def draw_wireframe(view: View) -> Markup:
    canvas = Canvas(WIDTH)
    y: float = BAR + GAP
    for element in view.elements:
        if element.label and element.kind not in ("search", "operation", "nav", "media") and element.items:
            canvas.label(LEFT, y + 6, INNER - 40, element.label, "strong")
            y += 24
        y += _DRAW[element.kind](canvas, y, element) + (GAP / 2 if element.kind == "operation" else GAP)
    canvas.path(f"M0 {BAR}H{WIDTH}", "rule")
    for number in range(3):
        canvas.rect(16 + 16 * number, BAR / 2 - 5, 10, 10, "bar", 5)
    canvas.label(WIDTH / 2, BAR / 2, WIDTH - 180, view.name, "faint middle")
    return canvas.svg(y + GAP / 2, view.name)


def _chips(canvas: Canvas, top: float, captions: Sequence[str], first: str, other: str) -> float:
    x, y = float(LEFT), top
    for number, caption in enumerate(_few(captions, MOST_FIELDS)):
        look = other if number else first
        face = face_of(f"on-{look}")
        lines = wrap(caption, 240, 1, face)
        width = measure(lines[0], face) + 28
        if x + width > LEFT + INNER:
            x, y = LEFT, y + 42
        with canvas.group(caption):
            canvas.rect(x, y, width, 32, look)
            canvas.text(x + width / 2, y + 16, lines, f"on-{look} middle")
        x += width + 10
    return y + 32 - top


def _nav(canvas: Canvas, top: float, element: Element) -> float:
    return _chips(canvas, top, element.items or [element.label], "accent", "lane")


def _buttons(canvas: Canvas, top: float, element: Element) -> float:
    return _chips(canvas, top, element.items or [element.label], "solid", "box")


def _search(canvas: Canvas, top: float, element: Element) -> float:
    canvas.rect(LEFT, top, INNER, 36, "box", 18)
    canvas.path(f"M{LEFT + 24} {top + 21:g}a5 5 0 1 1 .1-.1l4 4")
    hint = " · ".join(filter(None, [element.label, *element.items[:MOST_COLUMNS]]))
    canvas.label(LEFT + 38, top + 18, INNER - 56, hint, "faint")
    return 36


def _fields(canvas: Canvas, top: float, element: Element) -> float:
    names = _few(element.items or [element.label], MOST_FIELDS)
    columns = 1 if len(names) == 1 else 2
    width, pitch = (INNER - 20 * (columns - 1)) / columns, 62 if element.kind == "form" else 44
    for number, name in enumerate(names):
        x, y = LEFT + number % columns * (width + 20), top + number // columns * pitch
        with canvas.group(name):
            canvas.label(x, y + 8, width, name, "faint")
        if element.kind == "form":
            canvas.rect(x, y + 20, width, 32, "box")
        else:
            canvas.rect(x, y + 22, width * (0.45 + 0.15 * (number % 3)), 8, "bar", 4)
    return -(-len(names) // columns) * pitch - 10


def _rows(canvas: Canvas, top: float, element: Element) -> float:
    names = _few(element.items or [element.label], MOST_COLUMNS)
    width = (INNER - PAD) / len(names)
    headers = [wrap(name, width - PAD, 2) for name in names]
    header = max(map(height_of, headers))
    canvas.rect(LEFT, top, INNER, header + 3 * 30, "box")
    for number, (name, lines) in enumerate(zip(names, headers, strict=True)):
        with canvas.group(name):
            canvas.text(LEFT + PAD + number * width, top + header / 2, lines, "faint")
    for row in range(3):
        y = top + header + row * 30
        canvas.path(f"M{LEFT} {y:g}h{INNER}", "rule")
        for number in range(len(names)):
            canvas.rect(LEFT + PAD + number * width, y + 11, width * (0.4 + 0.13 * ((row + number) % 3)), 8, "bar", 4)
    return header + 3 * 30


def _chart(canvas: Canvas, top: float, element: Element) -> float:
    names = _few(element.items or [element.label], MOST_COLUMNS)
    width = INNER / len(names)
    canvas.rect(LEFT, top, INNER, 132, "box")
    for number, name in enumerate(names):
        x = LEFT + (number + 0.5) * width
        for step in range(3):
            height = 24 + 14 * ((number + step) % 4)
            canvas.rect(x - 33 + 23 * step, top + 84 - height, 20, height, "bar", 3)
        with canvas.group(name):
            canvas.text(x, top + 108, wrap(name, width - PAD, 2), "faint middle")
    return 132


def _media(canvas: Canvas, top: float, element: Element) -> float:
    canvas.rect(LEFT, top, INNER, 110, "dashed")
    canvas.path(f"M{WIDTH / 2 - 26:g} {top + 58:g}l16-24 12 16 8-9 16 17z", "bar")
    canvas.label(WIDTH / 2, top + 82, INNER - 2 * PAD, element.label, "faint middle")
    return 110


def _operation(canvas: Canvas, top: float, element: Element) -> float:
    method, _, rest = element.label.partition(" ")
    chip, signature = (method, rest) if method in METHODS else ("$", element.label)
    indent = (76 if method in METHODS else 28) + 2 * PAD
    lines = wrap(signature, INNER - indent - PAD, 3, "mono")
    parameters = wrap(" · ".join(element.items), INNER - indent - PAD, 3) if element.items else []
    height = height_of([*lines, *parameters]) + 6
    with canvas.group(element.label):
        canvas.rect(LEFT, top, INNER, height, "box")
        canvas.rect(LEFT + PAD, top + 9, indent - 2 * PAD, 22, "accent", 4)
        canvas.text(LEFT + indent / 2, top + 20, [chip], "mono middle")
        canvas.text(LEFT + indent, top + 11 + len(lines) * LINE / 2, lines, "mono")
        canvas.text(LEFT + indent, top + 11 + (len(lines) + len(parameters) / 2) * LINE, parameters, "faint")
    return height


def _few(names: Sequence[str], most: int) -> Sequence[str]:
    return names if len(names) <= most else [*names[: most - 1], f"+{len(names) - most + 1}"]


_DRAW: dict[ElementKind, Callable[[Canvas, float, Element], float]] = {
    "nav": _nav,
    "search": _search,
    "form": _fields,
    "detail": _fields,
    "list": _rows,
    "table": _rows,
    "buttons": _buttons,
    "chart": _chart,
    "media": _media,
    "operation": _operation,
}
