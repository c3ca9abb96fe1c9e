"""What is wrong, where, and the way out."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Level = Literal["ERROR", "WARNING", "INFO"]


class Finding(NamedTuple):
    level: Level
    rule: str
    path: str
    """Inside the `openspec/` folder."""
    line: int | None
    message: str
    remedy: str


class Place(NamedTuple):
    """A file to report on. `at` counts lines from 0, as `Document` does."""

    path: str

    def error(self, rule: str, at: int | None, message: str, remedy: str) -> Finding:
        return Finding("ERROR", rule, self.path, None if at is None else at + 1, message, remedy)

    def warning(self, rule: str, at: int | None, message: str, remedy: str) -> Finding:
        return self.error(rule, at, message, remedy)._replace(level="WARNING")

    def note(self, rule: str, at: int | None, message: str, remedy: str) -> Finding:
        return self.error(rule, at, message, remedy)._replace(level="INFO")


class Blocked(Exception):
    """Nothing was changed, for these reasons."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(" ".join(f"{each.path}: {each.message} {each.remedy}" for each in findings))
        self.findings = findings


def errors(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.level == "ERROR"]


def passes(findings: Iterable[Finding], *, strict: bool = False) -> bool:
    failing = ("ERROR", "WARNING") if strict else ("ERROR",)
    return not any(finding.level in failing for finding in findings)
