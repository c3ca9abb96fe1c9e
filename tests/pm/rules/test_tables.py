import pytest

from devloop_pm.rules.scopes import Scope
from devloop_pm.rules.tables import Table
from tests.pm.rules.drafted import Drafted


def read(header, row):
    return Table.headed(header, [row]).read(row, Scope())


@pytest.mark.parametrize(
    ("header", "row", "text"),
    [
        ("Nr | Wish | Who | Team", "1 | Print a menu | Cook | Blue", "Cook: Print a menu"),
        ("角色 | 需求", "店长 | 删除菜品", "店长：删除菜品"),
        ("Role | Requirement", "Cook | Cooks can print a menu", "Cooks can print a menu"),
        ("Requirement | Target | Target release", "Oven warm-up | 90 s | 2.0", "Oven warm-up. Target: 90 s"),
        (
            "So that | As a | I want to",
            "I can shop | cook | print a list",
            "As a cook, I want to print a list, so that I can shop",
        ),
        ("Description | Project description | Summary", "On A4. | A food app | Print a menu", "Print a menu: On A4."),
        ("Requirement | Target", "Ovens warm up within | 90 s", "Ovens warm up within 90 s"),
        ("Nr | Wunsch", "1 | Cooks can print a menu", "Cooks can print a menu"),
    ],
)
def test_a_row_says_all_that_bears_on_the_work_and_nothing_that_only_files_it(header, row, text):
    assert read(header, row)[0] == text


@pytest.mark.parametrize(
    ("header", "row", "text"),
    [
        ("Action | Editor | Guest", "Delete a recipe | yes | no", "Action: Delete a recipe; Editor: yes; Guest: no"),
        ("Category | Shelf life", "Dairy | 5 days", "Category: Dairy; Shelf life: 5 days"),
        ("Status | Description", "Cancelled | No food is cooked", "Status: Cancelled; Description: No food is cooked"),
        ("Name | Type | Description", "serves | int | Portions", "Name: serves; Type: int; Description: Portions"),
    ],
)
def test_a_table_of_data_keeps_every_cell_and_refuses_nothing(header, row, text):
    assert read(header, row) == (text, Scope())


@pytest.mark.parametrize(
    ("name", "cell", "section"),
    [
        ("Status", "Rejected", "out_of_scope"),
        ("MoSCoW", "Won’t have", "out_of_scope"),
        ("In scope?", "N", "out_of_scope"),
        ("状态", "已取消", "out_of_scope"),
        ("Out of scope", "No", ""),
        ("Status", "Done", ""),
    ],
)
def test_a_refused_row_is_an_exclusion(name, cell, section):
    assert read(f"Story | {name}", f"Print a menu | {cell}")[1].section == section


def test_criteria_and_the_id_stand_beside_the_text():
    cell = "1. It fits on A4<br>2. Given a menu<br>When I print<br>Then prices show<br>- Allergens are bold"
    text, scope = read("Key | Story | Acceptance criteria", f"MENU-7 | Print a menu | {cell}")

    assert (text, scope.own_id) == ("Print a menu", "MENU-7")
    assert scope.criteria == ("It fits on A4", "Given a menu, When I print, Then prices show", "Allergens are bold")


def test_criteria_are_found_inside_a_description_and_a_row_number_is_no_id():
    text, scope = read("# | Requirement", "3 | Print a menu.<br>Acceptance criteria:<br>- It fits on A4")

    assert (text, scope.criteria, scope.own_id) == ("Print a menu.", ("It fits on A4",), "")


def test_a_short_name_opens_its_description():
    table = "| Title | Description | Priority |\n|---|---|---|\n| Ranking | Sorts recipes by rating | High |"
    assert "Sorts recipes by rating" in Drafted(table).stories[0].title
