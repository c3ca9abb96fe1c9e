"""A flow in lanes: what the person does and, if it does anything, what the product does."""

from collections.abc import Callable

from markupsafe import Markup

from devloop.contracts.prd import Flow
from devloop.site.diagrams.canvas import PAD, Canvas, height_of, wrap

WIDTH = 620
LANE = WIDTH / 2
# Lanes run on past the drawing, to the edges of a wider figure.
BLEED = 200
HEADER = 36
GAP = 34
POINT = 14


def draw_flow(flow: Flow, say: Callable[[str], str]) -> Markup:
    canvas, lanes, arrow = Canvas(WIDTH), Canvas(WIDTH), f"arrow-{flow.id}-{flow.rev}"
    alone = all(step.kind == "action" for step in flow.steps)
    box, own = (420, LANE) if alone else (260, LANE / 2)
    y: float = HEADER + 20
    last: tuple[float, float] | None = None

    def arrive(x: float) -> None:
        if last:
            canvas.path(f"M{last[0]:g} {last[1]:g}V{y - GAP / 2:g}H{x:g}V{y - 1:g}", arrow=arrow)

    for step in flow.steps:
        x = own if step.kind == "action" else LANE * 1.5
        lines = wrap(step.label, box - 2 * (PAD + POINT * (step.kind == "decision")), 4)
        otherwise = wrap(step.otherwise, box - 2 * PAD, 4) if step.kind == "decision" and step.otherwise else []
        height = max(height_of(lines), height_of(otherwise)) + 4
        left, right, middle = x - box / 2, x + box / 2, y + height / 2
        arrive(x)
        with canvas.group(step.label):
            if step.kind == "decision":
                course = f"M{left:g} {middle:g}L{left + POINT:g} {y:g}H{right - POINT:g}L{right:g} {middle:g}"
                canvas.path(f"{course}L{right - POINT:g} {y + height:g}H{left + POINT:g}z", "decision")
            else:
                canvas.rect(left, y, box, height, "accent" if step.kind == "action" else "box", 8)
            canvas.text(x, middle, lines, "middle")
        if step.kind == "decision":
            canvas.text(x + 8, y + height + 10, [say("yes")], "faint")
        if otherwise:
            with canvas.group(step.otherwise):
                canvas.rect((LANE - box) / 2, y, box, height, "dashed", 8)
                canvas.text(LANE / 2, middle, otherwise, "middle")
            canvas.path(f"M{left:g} {middle:g}H{(LANE + box) / 2 + 1:g}", arrow=arrow)
            canvas.text(LANE + 4, middle - 11, [say("no")], "faint middle")
        last = x, y + height
        y += height + GAP
    x = last[0] if last else own
    arrive(x)
    canvas.rect(x - 40, y, 80, 28, "solid", 14)
    canvas.text(x, y + 14, [say("done")], "on-solid middle")
    y += 48
    lanes.rect(-BLEED, 0, WIDTH + 2 * BLEED if alone else LANE + BLEED, y, "lane", 0)
    lanes.path(f"M{-BLEED} {HEADER}H{WIDTH + BLEED}", "rule")
    lanes.label(own, HEADER / 2, box, flow.actor or say("someone"), "faint middle")
    if not alone:
        lanes.label(LANE * 1.5, HEADER / 2, box, say("system"), "faint middle")
    return canvas.svg(y, flow.name, lanes, arrow)
