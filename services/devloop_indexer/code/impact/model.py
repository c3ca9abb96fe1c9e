"""The answer to "what does this touch?". Lists are best first."""

from typing import Literal

from msgspec import Struct

Level = Literal["direct", "indirect", "possible"]
Priority = Literal["P0", "P1", "P2"]
Risk = Literal["unknown", "low", "medium", "high"]


class AffectedFile(Struct, frozen=True):
    path: str
    """In a diff, this may be a file that is gone."""
    score: float
    """From 0 to 1. It orders one answer, and is no probability."""
    why: str
    level: Level
    line: int = 0
    """The line that matched or that imports; 0 if the evidence has none."""


class AffectedTest(Struct, frozen=True):
    path: str
    priority: Priority
    why: str


class Change(Struct, frozen=True):
    path: str
    status: Literal["added", "modified", "deleted", "renamed"]
    old_path: str = ""


class Impact(Struct, frozen=True):
    files: tuple[AffectedFile, ...]
    """Tests are here only when the diff changes them."""
    tests: tuple[AffectedTest, ...]
    risk: Risk
    reasons: tuple[str, ...]
    """Why the risk is what it is."""
    changes: tuple[Change, ...] = ()
    notes: tuple[str, ...] = ()
    """What the answer could not draw on, or leaves out."""
