"""A change's checklist."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from devloop.openspec.contents import BUILT_IN_SCHEMA, Change
from devloop.openspec.document import Document
from devloop.openspec.findings import Finding

_BULLET = r"(?:[-*+]|\d{1,9}[.)])"
_TASK = re.compile(rf"\ufeff?\s*{_BULLET}\s*\[(?:\s*+([^\]\s]?)\s*\](?![(\[])|\s+\])\s*(.*)")
_ITEM = re.compile(rf"^ {{0,3}}{_BULLET}[ \t]+\S", re.MULTILINE)
_GROUP = re.compile(r" {0,3}##(?:$|[ \t]+(?:(\d+)\.(?:[ \t]|$))?)", re.ASCII)
_ID = re.compile(r"\d+(?:\.\d+)+[A-Za-z]*(?=\s|$)")
_ASIDE = re.compile(r"\A---[ \t]*\n.*?\n---|^[ \t]*<!--.*?(?:-->|\Z)", re.MULTILINE | re.DOTALL)
_TRACKS = re.compile(r"^\s+tracks: *['\"]?([^\s'\"#]+)", re.MULTILINE)


class Task(NamedTuple):
    text: str
    done: bool
    at: int
    group: str | None
    """The number of the `## 1. Title` above it."""


def read_tasks(text: str) -> list[Task]:
    tasks, group = [], None
    for at, line in enumerate(text.split("\n")):
        if task := _TASK.match(line):
            tasks.append(Task(task[2].strip(), task[1] in ("x", "X"), at, group))
        elif heading := _GROUP.match(line.rstrip("\r")):
            group = heading[1]
    return tasks


def tasks_of(change: Change) -> dict[str, list[Task]]:
    """By file: `tasks.md`, or those that the folder's own schema tracks."""
    tracked = _TRACKS.search(change.files.get(f"schemas/{change.schema}/schema.yaml", ""))
    pattern = tracked[1].replace("**/", "*") if tracked else "tasks.md"
    return {path: read_tasks(change.text(path)) for path in change.paths if fnmatchcase(path, pattern)}


def check_tasks(change: Change) -> Iterator[Finding]:
    lists = tasks_of(change)
    own_schema = f"schemas/{change.schema}/schema.yaml" in change.files
    if not own_schema and change.schema != BUILT_IN_SCHEMA:
        return
    if not any(lists.values()):
        for path in lists:
            prose = _ASIDE.sub(lambda aside: "\n" * aside[0].count("\n"), "\n".join(Document(change.text(path)).prose))
            if item := _ITEM.search(prose):
                at = prose.count("\n", 0, item.start())
                remedy = 'Write each task as "- [ ] 1.1 What to do".'
                yield change.place(path).warning("tasks", at, "No item is a checkbox, so none counts.", remedy)
    if not own_schema:
        yield from _check_numbers(change, lists.get("tasks.md", []))


def _check_numbers(change: Change, tasks: list[Task]) -> Iterator[Finding]:
    place = change.place("tasks.md")
    first: dict[str, int] = {}
    for task in tasks:
        if task.group is None or not (numbered := _ID.match(task.text)):
            continue
        number = numbered[0]
        if number.partition(".")[0].lstrip("0") != task.group.lstrip("0"):
            yield place.warning("tasks", task.at, f"Task {number} is in group {task.group}.", "Move or renumber it.")
        if (earlier := first.setdefault(number, task.at)) != task.at:
            yield place.warning("tasks", task.at, f"Task {number} is also on line {earlier + 1}.", "Renumber one.")
