"""A flow in two lanes: what the person does, and what the product does."""

from collections.abc import Callable

from markupsafe import Markup

from devloop.contracts.prd import Flow
from devloop.site.diagrams.canvas import PAD, Canvas, height_of, wrap

WIDTH = 740
LANE = WIDTH / 2
BOX = 290
HEADER = 36
GAP = 34
POINT = 14


def draw_flow(flow: Flow, say: Callable[[str], str]) -> Markup:
    canvas, lanes, arrow = Canvas(WIDTH), Canvas(WIDTH), f"arrow-{flow.id}-{flow.rev}"
    y: float = HEADER + 20
    last: tuple[float, float] | None = None

    def arrive(x: float) -> None:
        if last:
            canvas.path(f"M{last[0]:g} {last[1]:g}V{y - GAP / 2:g}H{x:g}V{y - 1:g}", arrow=arrow)

    for step in flow.steps:
        x = LANE / 2 if step.kind == "action" else LANE * 1.5
        lines = wrap(step.label, BOX - 2 * (PAD + POINT * (step.kind == "decision")), 4)
        otherwise = wrap(step.otherwise, BOX - 2 * PAD, 4) if step.kind == "decision" and step.otherwise else []
        height = max(height_of(lines), height_of(otherwise)) + 4
        left, right, middle = x - BOX / 2, x + BOX / 2, y + height / 2
        arrive(x)
        with canvas.group(step.label):
            if step.kind == "decision":
                course = f"M{left:g} {middle:g}L{left + POINT:g} {y:g}H{right - POINT:g}L{right:g} {middle:g}"
                canvas.path(f"{course}L{right - POINT:g} {y + height:g}H{left + POINT:g}z", "decision")
            else:
                canvas.rect(left, y, BOX, height, "accent" if step.kind == "action" else "box", 8)
            canvas.text(x, middle, lines, "middle")
        if step.kind == "decision":
            canvas.text(x + 8, y + height + 10, [say("yes")], "faint")
        if otherwise:
            with canvas.group(step.otherwise):
                canvas.rect((LANE - BOX) / 2, y, BOX, height, "dashed", 8)
                canvas.text(LANE / 2, middle, otherwise, "middle")
            canvas.path(f"M{left:g} {middle:g}H{(LANE + BOX) / 2 + 1:g}", arrow=arrow)
            canvas.text(LANE + 16, middle - 11, [say("no")], "faint middle")
        last = x, y + height
        y += height + GAP
    x = last[0] if last else LANE / 2
    arrive(x)
    canvas.rect(x - 40, y, 80, 28, "solid", 14)
    canvas.text(x, y + 14, [say("done")], "on-solid middle")
    y += 48
    lanes.rect(0, 0, LANE, y, "lane", 0)
    lanes.path(f"M0 {HEADER}H{WIDTH}", "rule")
    lanes.label(LANE / 2, HEADER / 2, BOX, flow.actor, "faint middle")
    lanes.label(LANE * 1.5, HEADER / 2, BOX, say("system"), "faint middle")
    return canvas.svg(y, flow.name, lanes, arrow)
