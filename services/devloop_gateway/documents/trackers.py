"""Exports of Jira, Linear, Trello and Azure DevOps, cut down from dozens of columns to those of a backlog."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass

from devloop.text.columns import is_refused
from devloop_gateway.documents.columns import SEARCHED_ROWS
from devloop_gateway.documents.html import to_markdown
from devloop_gateway.documents.markdown import shown
from devloop_gateway.documents.omissions import omit

HEADER = ["ID", "Epic", "Type", "Title", "Description", "Acceptance criteria", "Priority", "Status"]

Record = dict[str, str]
"""A row by its columns' names, in lower case."""

_AZURE_PRIORITIES = {"1": "High", "2": "Medium", "3": "Low", "4": "Lowest"}
_JIRA_MARKUP = (
    (r"\{(?:code|noformat|quote|panel|color)(?::[^{}]*+)?\}|\{\{|\}\}", ""),
    (r"(?m)^[ \t]*+[#*]++ ", "- "),
    (r"(?m)^h[1-6]\. *+(.*?):?$", r"\1:"),
    (r"\[([^\[\]|]++)\|(http[^\[\]|]++)[^\[\]]*+\]", r"[\1](\2)"),
    (r"(?<!\S)\*([^*\s][^*\n]*+)\*", r"\1"),
)
_JIRA_STRUCK = re.compile(r"(?<!\S)-([^\s-](?:[^\n-]|(?<=\w)-(?=\w))*+)(?<!\s)-(?![\w-])")
_PICTURE = re.compile(r"!([^!|\n]{1,200}?\.(?:png|jpe?g|gif))(?:\|[^!\n]*+)?!|!\[([^\[\]]*+)\]\([^()]*+\)")


@dataclass
class Issue:
    key: str
    epic: str
    kind: str
    title: str
    description: str
    criteria: str
    priority: str
    status: str
    parent: str = ""
    """The key or the number of the issue above it."""
    number: str = ""
    depth: int = 0
    """Azure DevOps gives a tree by putting each title in the column of its depth."""


def find_export(rows: Sequence[Sequence[str]]) -> int | None:
    """The place of a tracker's header among a sheet's first rows."""
    return next((place for place, row in enumerate(rows[:SEARCHED_ROWS]) if _reader_of(row)), None)


def _reader_of(header: Sequence[str]) -> Callable[[Record], Issue] | None:
    names = {name.strip().lower() for name in header}
    return next((reader for signs, reader in _TRACKERS if signs <= names), None)


def backlog(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[list[str]]:
    """`header` must be one that `find_export` found."""
    names = [re.sub(r"^custom field \((.*)\)$", r"\1", name.strip().lower()) for name in header]
    # Jira repeats a column for each of an issue's values.
    pairs = (reversed(list(zip(names, row, strict=False))) for row in rows)
    records = [_Noting({name: cell.strip() for name, cell in row if cell.strip()}) for row in pairs]
    read = _reader_of(header)
    issues = [read(record) for record in records if record] if read else []
    unread = {name for record in records for name in record} - {name for record in records for name in record.asked}
    # The wordiest are named first, since those are the ones that could hold a requirement.
    for name in sorted(unread, key=lambda name: (-max(record.get(name, "").count(" ") for record in records), name)):
        omit("Columns of the export", name)
    return _rows_of(issues)


def _rows_of(issues: list[Issue]) -> list[list[str]]:
    """An epic with no words of its own only names the feature of the issues under it."""
    above: list[Issue] = []
    for place, issue in enumerate(issues):
        if issue.depth:
            above = [*(item for item in above if item.depth < issue.depth), issue]
            issue.number, issue.parent = f"row {place}", above[-2].number if above[1:] else ""
    known = {name: issue for issue in issues for name in (issue.key, issue.number) if name}
    heads: set[int] = set()
    for issue in issues:
        line = [issue]
        while (parent := known.get(line[-1].parent)) and len(line) < 10:
            line.append(parent)
        groups = [
            item for item in line if item.kind.lower() == "epic" or (item.kind == "Feature" and item is not issue)
        ]
        issue.epic = groups[0].title if groups else issue.epic
        heads.update(id(group) for group in groups if group is not issue)
        if refused := next((item for item in line if is_refused(["status"], [item.status])), None):
            issue.status = refused.status
    kept = (issue for issue in issues if id(issue) not in heads or issue.description or issue.criteria)
    return [HEADER, *(list(astuple(issue)[: len(HEADER)]) for issue in kept)]


class _Noting(dict[str, str]):
    """A record that gives "" for a missing column, and remembers which were asked for."""

    def __init__(self, cells: Record) -> None:
        super().__init__(cells)
        self.asked: set[str] = set()

    def __getitem__(self, name: str) -> str:
        self.asked.add(name)
        return self.get(name, "")


def _jira(row: Record) -> Issue:
    resolution = row["resolution"]
    is_dropped = resolution.lower() == "duplicate" or is_refused(["status"], [resolution])
    return Issue(
        key=row["issue key"],
        epic=row["epic link summary"] or row["parent summary"] or row["components"] or row["component/s"],
        kind=row["issue type"],
        title=row["summary"],
        description=_from_jira(row["description"]),
        criteria=_from_jira(row["acceptance criteria"]),
        priority=row["priority"],
        status=resolution if is_dropped else row["status"],
        parent=row["parent key"] or row["parent"] or row["parent id"] or row["epic link"],
        number=row["issue id"],
    )


def _linear(row: Record) -> Issue:
    # Linear archives finished issues by itself, so only an unfinished one was put away on purpose.
    status = "Archived" if row["archived"] and not row["completed"] else row["status"]
    status = "Canceled" if row["canceled"] and row["status"] != "Duplicate" else status
    priority = row["priority"].replace("No priority", "")
    text = _from_markdown(row["description"])
    return Issue(row["id"], row["project"], "", row["title"], text, "", priority, status, row["parent issue"])


def _trello(row: Record) -> Issue:
    status = "Archived" if row["archived"].lower() == "true" else row["list name"]
    text = _from_markdown(row["card description"])
    return Issue("", "", "", row["card name"], text, row["checklist"], "", status)


def _azure(row: Record) -> Issue:
    level = next((name for name in row if re.fullmatch(r"title [1-9]", name)), "")
    return Issue(
        key=row["id"],
        epic=row["area path"].partition("\\")[2].rpartition("\\")[2],
        kind=row["work item type"],
        title=row["title"] or row[level],
        description=_from_html(row["description"] or row["repro steps"]),
        criteria=_from_html(row["acceptance criteria"]),
        priority=_AZURE_PRIORITIES.get(row["priority"], row["priority"]),
        status=row["state"],
        parent=row["parent"],
        depth=int(level[-1:] or 0),
    )


def _from_jira(text: str) -> str:
    for struck in _JIRA_STRUCK.findall(text):
        omit("Struck-out passages", struck)
    text = _without_pictures(_JIRA_STRUCK.sub("", text))
    for markup, plain in _JIRA_MARKUP:
        text = re.sub(markup, plain, text)
    return text


def _from_markdown(text: str) -> str:
    return re.sub(r"(?m)^#{1,6} ++(.*?):?$", r"\1:", shown(_without_pictures(text), "")).replace("**", "")


def _from_html(text: str) -> str:
    return _from_markdown(to_markdown(text) if re.search(r"</\w+>|<br", text) else text)


def _without_pictures(text: str) -> str:
    for names in _PICTURE.findall(text):
        omit("Pictures", "".join(names))
    return _PICTURE.sub("", text)


_TRACKERS: tuple[tuple[set[str], Callable[[Record], Issue]], ...] = (
    ({"summary", "issue key"}, _jira),
    ({"id", "team", "title", "cycle number"}, _linear),
    ({"card name", "list name"}, _trello),
    ({"work item type", "title"}, _azure),
    ({"work item type", "title 1"}, _azure),
)
