"""Backlogs that people keep in a sheet, and those that a tracker exports."""

import csv
import json
from io import StringIO

import pytest

from tests.documents.builders import xlsx
from tests.documents.reading import refusal, with_left_out
from tests.support.drafting import draft_prd

pytestmark = pytest.mark.usefixtures("in_process")


def as_csv(*rows):
    csv.writer(file := StringIO()).writerows(rows)
    return file.getvalue()


def parts(text):
    """The filled cells of the rows that are wanted, and of those that are out of scope."""
    tables = [part.strip().splitlines()[2:] for part in (*text.split("## Out of scope"), "")[:2]]
    return [[[cell.strip() for cell in line.split("|") if cell.strip()] for line in lines] for lines in tables]


@pytest.mark.parametrize("header", [("Story", "Status"), ("需求", "状态")])
async def test_a_refused_row_is_an_exclusion_and_a_duplicate_is_only_named(header):
    rows = [("Cooks can rate a dish.", "Done"), ("Guests can sell a pan.", "Declined"), ("Rate dishes", "Duplicate")]
    text, left_out = with_left_out("a.csv", as_csv(header, *rows))

    assert parts(text) == [[list(rows[0])], [list(rows[1])]]
    assert left_out == ["Duplicate or archived rows (1): Rate dishes"]
    assert [found.kind for found in (await draft_prd(text)).requirements] == ["functional", "out_of_scope"]


def test_a_table_of_states_refuses_nothing():
    rows = [["Cancelled", "The order is not cooked."], ["Archived", "The order is hidden."]]
    assert parts(with_left_out("a.csv", as_csv(["Status", "Description"], *rows))[0]) == [rows, []]


def test_criteria_keep_their_lines_and_a_module_holds_the_rows_below_it():
    rows = [("Menus", "Print it", "On A4\nIn colour"), ("", "Mail it", ""), ("Stock", "Count it", "")]
    text, _ = with_left_out("a.csv", as_csv(("Module", "Story", "Acceptance\ncriteria"), *rows))
    assert parts(text)[0] == [["Menus", "Print it", "On A4<br>In colour"], ["Menus", "Mail it"], ["Stock", "Count it"]]


JIRA = [
    ["Summary", "Issue key", "Issue id", "Issue Type", "Status", "Resolution", "Description", "Parent", "Comment"],
    ["Menus", "K-1", "101", "Epic", "To Do", "", "", "", ""],
    ["Print", "K-2", "102", "Story", "To Do", "", "On -A3- *A4*.\nh3. Acceptance Criteria\n# Fits", "101", "Ask Ann"],
    ["Fax", "K-3", "103", "Story", "Closed", "Won't Do", "", "101", ""],
    ["Dial", "K-4", "104", "Sub-task", "To Do", "", "", "103", ""],
]


@pytest.mark.parametrize(
    ("filename", "content"), [("a.csv", as_csv(*JIRA)), ("a.xlsx", xlsx(JIRA))], ids=["csv", "xlsx"]
)
def test_jira_gives_epics_criteria_and_resolutions(filename, content):
    text, left_out = with_left_out(filename, content)

    assert parts(text) == [
        [["K-2", "Menus", "Story", "Print", "On A4.<br>Acceptance Criteria:<br>- Fits", "To Do"]],
        [["K-3", "Menus", "Story", "Fax", "Won't Do"], ["K-4", "Menus", "Sub-task", "Dial", "Won't Do"]],
    ]
    assert left_out == ["Struck-out passages (1): A3", "Columns of the export (1): comment"]


def test_the_columns_that_an_export_loses_do_not_count_against_the_limit():
    rows = [[f"Print {number}", f"K-{number}", "x" * 20_000] for number in range(60)]
    assert len(parts(with_left_out("a.csv", as_csv(["Summary", "Issue key", "Comment"], *rows))[0])[0]) == 60


def adf(kind, *content, **more):
    return {"type": kind, "content": list(content), **more}


EXPORTS = {
    "linear.csv": (
        as_csv(
            ["ID", "Team", "Title", "Status", "Priority", "Project", "Cycle Number", "Completed", "Archived"],
            ["K-1", "Food", "Print", "Done", "Urgent", "Menus", "", "May", "June"],
            ["K-2", "Food", "Fax", "Canceled", "No priority", "", "", "", ""],
            ["K-3", "Food", "Sing", "Todo", "Low", "", "", "", "June"],
        ),
        [[["K-1", "Menus", "Print", "Urgent", "Done"]], [["K-2", "Fax", "Canceled"]]],
    ),
    "trello.csv": (
        as_csv(
            ["Card ID", "Card Name", "Card Description", "List Name", "Board Name", "Archived"],
            ["5f1", "Print", "On **A4**.", "Doing", "Food", "false"],
            ["5f2", "Sing", "", "Doing", "Food", "true"],
        ),
        [[["Print", "On A4.", "Doing"]], []],
    ),
    "azure.csv": (
        as_csv(
            ["ID", "Work Item Type", "Title 1", "Title 2", "State", "Priority", "Acceptance Criteria"],
            ["510", "Feature", "Menus", "", "New", "2", ""],
            ["511", "User Story", "", "Print", "New", "1", "<ul><li>Fits</li><li>Folds &amp; tears</li></ul>"],
            ["512", "User Story", "", "Fax", "Removed", "", ""],
        ),
        [
            [["511", "Menus", "User Story", "Print", "- Fits<br>- Folds & tears", "High", "New"]],
            [["512", "Menus", "User Story", "Fax", "Removed"]],
        ],
    ),
    "jira.json": (
        {
            "names": {"customfield_1": "Acceptance Criteria"},
            "issues": [
                {
                    "key": "K-2",
                    "fields": {
                        "summary": "Print",
                        "description": adf("doc", adf("paragraph", adf("text", text="On A4."))),
                        "customfield_1": "Fits",
                        "status": {"name": "To Do"},
                        "parent": {"key": "K-1", "fields": {"summary": "Menus"}},
                    },
                }
            ],
        },
        [[["K-2", "Menus", "Print", "On A4.", "Fits", "To Do"]], []],
    ),
    "linear.json": (
        {"data": {"issues": {"nodes": [{"identifier": "K-1", "title": "Fax", "state": {"name": "Todo"}}]}}},
        [[["K-1", "Fax", "Todo"]], []],
    ),
    "trello.json": (
        {
            "lists": [{"id": "a", "name": "Next"}, {"id": "b", "name": "Old", "closed": True}],
            "cards": [{"id": "1", "name": "Print", "idList": "a"}, {"id": "2", "name": "Sing", "idList": "b"}],
            "checklists": [{"idCard": "1", "checkItems": [{"name": "Folds", "pos": 2}, {"name": "Fits", "pos": 1}]}],
        },
        [[["Print", "Fits<br>Folds", "Next"]], []],
    ),
    "azure.json": (
        {"value": [{"id": 511, "fields": {"System.Title": "Print", "System.Description": "<div>On A4.</div>"}}]},
        [[["511", "Print", "On A4."]], []],
    ),
}


@pytest.mark.parametrize("filename", EXPORTS)
def test_an_export_gives_its_issues(filename):
    content, expected = EXPORTS[filename]
    assert parts(with_left_out(filename, content if isinstance(content, str) else json.dumps(content))[0]) == expected


@pytest.mark.parametrize("content", [b'{"name": "shop"}', b"[1, 2]", b'{"cards": 3}', b'{"issues": [', b"null"])
def test_other_json_is_refused(content):
    assert "JSON" in refusal("a.json", content)
