"""A benchmark's rows: our figure beside its peer or baseline from the same run, and whether the ratio will do."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

# The two figures as a ratio, and how that ratio must compare with the bound.
REACHES = {
    "times less": (lambda ours, beside: beside / ours, operator.ge, "{:g} times less"),
    "at most": (operator.truediv, operator.le, "at most {:g} times"),
    "at least": (operator.truediv, operator.ge, "at least {:g} times"),
}


@dataclass(frozen=True)
class Row:
    """`Row("One change", 0.1, 2.3, "s", "StrictDoc", "times less", 10)`. A fixed limit goes in `beside`."""

    work: str
    ours: float
    beside: float
    unit: str
    baseline: str
    reach: Literal["times less", "at most", "at least"] = "at most"
    bound: float = 1

    @property
    def ratio(self) -> float:
        return REACHES[self.reach][0](self.ours, self.beside)

    @property
    def reached(self) -> bool:
        return REACHES[self.reach][1](self.ratio, self.bound)

    def cells(self) -> tuple[str, ...]:
        return (
            self.work,
            f"{_figure(self.ours)} {self.unit}",
            f"{_figure(self.beside)} {self.unit}, {self.baseline}",
            _figure(self.ratio),
            REACHES[self.reach][2].format(self.bound),
            "yes" if self.reached else "NO",
        )


def _figure(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2 if value >= 0.1 else 3}f}"


def show(rows: Iterable[Row]) -> None:
    """Prints a Markdown table, aligned so that it also reads well in a terminal."""
    lines = [("Work", "Ours", "Beside", "Ratio", "Reach", "Reached"), *(row.cells() for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, tuple("-" * width for width in widths))
    print()
    for line in lines:
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)), "|")
