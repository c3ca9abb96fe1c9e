"""Tables, found by their ruling lines."""

from bisect import bisect
from collections.abc import Iterable
from typing import NamedTuple

_TOUCH = 3
"""Points within which two rules meet, or are one."""


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def sides(self) -> list["Box"]:
        upright = [self._replace(left=x, right=x) for x in (self.left, self.right)]
        return upright + [self._replace(bottom=y, top=y) for y in (self.bottom, self.top)]


class Grid:
    def __init__(self, rules: list[Box]) -> None:
        self.across = [rule for rule in rules if rule.width > rule.height]
        self.xs = _distinct((rule.left + rule.right) / 2 for rule in rules if rule.width < rule.height)
        self.ys = _distinct((rule.bottom + rule.top) / 2 for rule in self.across)
        self.cells: list[list[list[str]]] = [[[] for _ in self.xs[1:]] for _ in self.ys[1:]]

    def holds(self, x: float, y: float) -> bool:
        return self.xs[0] < x < self.xs[-1] and self.ys[0] < y < self.ys[-1]

    def locate(self, x: float, y: float) -> tuple[int, int]:
        """The row, from the top, and the column."""
        rows, columns = len(self.ys) - 1, len(self.xs) - 1
        return rows - bisect(self.ys, y, 1, rows), bisect(self.xs, x, 1, columns) - 1

    def filled(self) -> list[list[list[str]]]:
        """The cells, where those with no rule between them and the cell above share its lines."""
        for row, y in enumerate(self.ys[-2:0:-1], 1):
            rules = [rule for rule in self.across if rule.bottom - _TOUCH < y < rule.top + _TOUCH]
            for column, x in enumerate(self.xs[:-1]):
                if not any(rule.left < (x + self.xs[column + 1]) / 2 < rule.right for rule in rules):
                    self.cells[row - 1][column] += self.cells[row][column]
                    self.cells[row][column] = self.cells[row - 1][column]
        return self.cells


def find_grids(shapes: list[Box]) -> list[Grid]:
    groups: list[list[Box]] = []
    bottom = float("inf")
    for rule in sorted(filter(_is_rule, shapes), key=lambda rule: -rule.top):
        if rule.top < bottom - _TOUCH:
            groups.append([])
        groups[-1].append(rule)
        bottom = min(bottom, rule.bottom)
    return [grid for grid in map(Grid, groups) if len(grid.xs) > 2 and len(grid.ys) > 1]


def _is_rule(shape: Box) -> bool:
    thin, long = sorted((shape.width, shape.height))
    return thin <= _TOUCH and long > 2 * _TOUCH


def _distinct(positions: Iterable[float]) -> list[float]:
    kept: list[float] = []
    for position in sorted(positions):
        if not kept or position > kept[-1] + 2 * _TOUCH:
            kept.append(position)
    return kept
