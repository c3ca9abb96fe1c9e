"""JSON from Jira, Linear, Trello and Azure DevOps, as the rows of that tracker's CSV export."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from devloop_gateway.documents import trackers
from devloop_gateway.documents.omissions import omit
from devloop_gateway.documents.tables import sheet, tidy
from devloop_gateway.documents.trackers import Record

_WRAPPERS = ("data", "team", "project", "issues", "nodes", "value", "workItems")


def as_markdown(data: object) -> str:
    """Empty if it is no tracker's export."""
    try:
        records = list(_records(data))
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        return ""
    header = list(dict.fromkeys(name for record in records for name in record))
    if trackers.find_export([header]) is None:
        return ""
    return sheet(tidy(trackers.backlog(header, ([record.get(name, "") for name in header] for record in records))))


def _records(data: Any) -> Iterator[Record]:
    if isinstance(data, dict) and "cards" in data:
        yield from _trello(data)
        return
    names = data.get("names", {}) if isinstance(data, dict) else {}
    while isinstance(data, dict) and (wrapper := next((key for key in _WRAPPERS if data.get(key)), None)):
        if "identifier" in data:
            break
        data = data[wrapper]
    for issue in data if isinstance(data, list) else [data]:
        if "identifier" in issue:
            yield _linear(issue)
        elif "System.Title" in issue["fields"]:
            yield _azure(issue)
        else:
            yield _jira(issue, names)


def _words(value: Any) -> str:
    """Of a field, which may be a list, an object with a name, or one of Atlassian's documents."""
    match value:
        case {"type": "doc"}:
            return _document(value)
        case dict():
            return _words(value.get("name") or value.get("value") or value.get("identifier") or value.get("key"))
        case list():
            return _words(value[0]) if value else ""
        case _:
            return "" if value is None else str(value)


def _document(node: Any) -> str:
    kind, attributes = node.get("type"), node.get("attrs", {})
    if any(mark.get("type") == "strike" for mark in node.get("marks", ())):
        omit("Struck-out passages", node.get("text", ""))
        return ""
    if kind == "media":
        omit("Pictures", attributes.get("alt", ""))
    inner = node.get("text") or attributes.get("text") or attributes.get("url") or ""
    inner = str(inner) + "".join(map(_document, node.get("content", ())))
    opening = "* " if kind in ("listItem", "taskItem") else "h2. " if kind == "heading" else ""
    return opening + inner + "\n" * (kind in ("paragraph", "heading", "hardBreak", "codeBlock", "taskItem"))


def _jira(issue: Any, names: dict[str, str]) -> Record:
    """`names` are those of the custom fields, which Jira sends on `expand=names`."""
    fields = issue["fields"]
    record = {names.get(name, name).lower(): _words(value) for name, value in fields.items()}
    parent = (fields.get("parent") or {}).get("fields", {})
    known = {"issue key": issue["key"], "issue type": record.pop("issuetype", None) or record.get("issue type")}
    known |= {"parent summary": parent.get("summary"), "comments": (fields.get("comment") or {}).get("total") or None}
    return record | {name: _words(value) for name, value in known.items()}


def _linear(issue: Any) -> Record:
    columns = {"id": "identifier", "status": "state", "priority": "priorityLabel", "parent issue": "parent"}
    columns |= {"archived": "archivedAt", "completed": "completedAt", "canceled": "canceledAt", "cycle number": ""}
    columns |= {name: name for name in ("team", "title", "description", "project")}
    return {column: _words(issue.get(field)) for column, field in columns.items()}


def _azure(item: Any) -> Record:
    columns = {"workitemtype": "work item type", "areapath": "area path", "reprosteps": "repro steps"}
    columns |= {"acceptancecriteria": "acceptance criteria"}
    fields = {name.rpartition(".")[2].lower(): _words(value) for name, value in item["fields"].items()}
    record = {columns.get(name, name): value for name, value in fields.items()}
    return {"work item type": "", **record, "id": _words(item.get("id"))}


def _trello(board: Any) -> Iterator[Record]:
    lists = {found["id"]: found for found in board.get("lists", ())}
    checks: dict[str, list[Any]] = defaultdict(list)
    for checklist in board.get("checklists", ()):
        checks[checklist["idCard"]] += sorted(checklist["checkItems"], key=lambda item: item.get("pos", 0))
    for _ in (action for action in board.get("actions", ()) if action.get("type") == "commentCard"):
        omit("Comments")
    for card in board["cards"]:
        within = lists.get(card.get("idList"), {})
        for attachment in card.get("attachments") or ():
            omit("Attachments", _words(attachment))
        yield {
            "card name": _words(card["name"]),
            "card description": _words(card.get("desc")),
            "list name": _words(within),
            "archived": str(bool(card.get("closed") or within.get("closed"))),
            "checklist": "\n".join(map(_words, checks[card.get("id")])),
        }
