import csv
import re
from datetime import date, datetime
from io import StringIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devloop.project.errors import Invalid, TooLarge
from devloop_gateway.documents import read_document, workbook
from tests.documents.builders import book, xlsx
from tests.documents.reading import refusal, saved, statements, zipped

ROWS = [["ID", "Requirement", "Priority"], ["1", "Users can log in, or out.", "High"], ["2", "用户可以下单。", "Low"]]
CLEAN = """\
| ID | Requirement | Priority |
| --- | --- | --- |
| 1 | Users can log in, or out. | High |
| 2 | 用户可以下单。 | Low |"""


def delimited(rows, **dialect):
    csv.writer(file := StringIO(), **dialect).writerows(rows)
    return file.getvalue()


def read_csv(typed):
    return read_document("backlog.csv", typed.encode())


def cells(text):
    lines = [line for line in text.split("\n") if not line.startswith("| --- |")]
    return [[cell.strip().replace(r"\|", "|") for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines]


@pytest.mark.parametrize(
    "typed",
    [
        delimited(ROWS),
        delimited(ROWS, delimiter=";"),
        delimited(ROWS, delimiter="\t"),
        delimited(ROWS, lineterminator="\r"),
        delimited(ROWS, quoting=csv.QUOTE_ALL).replace('","', '", "'),
        "\ufeffsep=;\r\n" + delimited(ROWS, delimiter=";"),
        "```csv\n" + delimited(ROWS) + "```\n",
        delimited(ROWS) + ",,\r\n" * 200_000,
    ],
    ids=["commas", "semicolons", "tabs", "cr", "spaced", "sep", "fenced", "formatted rows"],
)
def test_a_backlog_reads_the_same_in_any_dialect(typed):
    assert read_csv(typed) == CLEAN


@pytest.mark.usefixtures("in_process")
@pytest.mark.parametrize(
    "rows",
    [
        [["Shop backlog"], [], *ROWS],
        [["Shop backlog"], ["Owner", "Mei"], ["Status:", "Draft"], *ROWS],
        [["Shop backlog", "", "", ""], *(["", *row] for row in ROWS)],
        [[], *([row[0], "", *row[1:], ""] for row in ROWS), ["", ""]],
        [*ROWS[:2], [], ROWS[0], ROWS[2]],
        [*ROWS, ["Total", "", "2"]],
    ],
    ids=["title", "export details", "margin", "gaps", "repeated header", "total"],
)
def test_what_surrounds_a_backlog_is_left_out(rows):
    assert read_csv(delimited(rows)) == read_document("B.XLSX", xlsx(rows)) == CLEAN


def test_a_sentence_above_the_header_is_kept():
    assert read_csv(delimited([["All pages must load in 2 seconds."], *ROWS])) == (
        f"All pages must load in 2 seconds.\n\n{CLEAN}"
    )


@pytest.mark.parametrize(
    "header", [["ID", "REQUIREMENT", "PRIORITY"], ["序号", "需求描述", "优先级"], ["Nr", "Wunsch", "Rang"]]
)
def test_a_header_is_found_in_any_case_or_language(header):
    assert cells(read_csv(delimited([header, *ROWS[1:]]))) == [header, *ROWS[1:]]


@pytest.mark.parametrize(
    "rows",
    [
        ROWS[1:],
        [["Login", "High"], ["Logout", "Low"]],
        [["Login", "Story"], ["Logout", "Story"]],
        [["Export", ""], ["Login", "Mei"], ["Search", "Tom"]],
        [["用户管理", "添加用户"], ["订单管理", "取消订单"]],
        [["Login", "Users can log in"], ["Comments", "Release notes"], ["Pay", "Users can pay"]],
        [["Edit title", "Edit description"], ["Search", "Sort results"]],
    ],
)
def test_a_file_with_no_header_loses_no_row(rows):
    assert cells(read_csv(delimited(rows)))[1:] == rows


def test_a_file_with_no_header_gets_names_for_the_columns_that_are_plain():
    assert read_csv(delimited(ROWS[1:2])).startswith("| ID | Requirement | Priority |")
    assert read_csv("订单,用户可以下单。,高\n账户,用户可以登录。,低").startswith("| A | 需求 | 优先级 |")


def test_a_list_of_sentences_is_not_cut_at_its_commas():
    stories = ["As a buyer, I want to pay, so that I get my order.", "As a cook, I want a queue, so that I keep up."]
    assert read_csv("\n".join(stories)) == "\n".join(f"- {story}" for story in stories)
    assert cells(read_csv("\n".join(["User story", *stories]))) == [["User story"], *([story] for story in stories)]


@pytest.mark.parametrize("items", [["Dark mode", "Tasks", "Sharing"], ["Pay 1,000 dollars", "Pay 2,000 euros"]])
def test_a_list_of_short_items_loses_none(items):
    assert read_csv("\n".join(items)) == "\n".join(f"- {item}" for item in items)


def test_a_pipe_or_a_line_break_stays_in_its_cell():
    text = read_csv(delimited([ROWS[0], ["1", "Users can pick CSV | PDF.\nThe file is mailed.", "High"]]))
    assert statements(text)[1:] == [("row", "1 | Users can pick CSV|PDF. The file is mailed. | High", 1)]


def test_an_unquoted_comma_is_refused_rather_than_moving_the_cells():
    assert "4 cells in row 2" in refusal("b.csv", b"ID,Requirement,Priority\n1,Log in, or out,High\n")


def test_an_unclosed_quote_is_refused_rather_than_swallowing_rows():
    assert "line 2" in refusal("b.csv", b'ID,Requirement\n1,"Log in\n2,Log out\n3,"Pay, then leave"\n')


def test_a_header_alone_is_empty():
    assert "is empty" in refusal("b.csv", b"ID,Requirement\n")


def test_a_small_ragged_file_cannot_ask_for_a_huge_table():
    assert "1,000,000" in refusal("b.csv", b"a," * 5_000 + b"\n" + b"a,b\n" * 5_000, TooLarge)


def test_cells_read_as_excel_shows_them():
    row = [3.0, date(2027, 1, 15), datetime.fromisoformat("2027-01-15 09:30"), 0.1 + 0.2, True, "#N/A", 13800138000]
    assert cells(read_document("b.xlsx", xlsx([row])))[1] == [
        *("3", "2027-01-15", "2027-01-15 09:30:00", "0.3", "TRUE", "#N/A", "13800138000")
    ]


def test_each_visible_sheet_is_a_table_under_its_name():
    sheets = book(Shop=ROWS, Empty=[], Lists=[["High"], ["Low"]], Admin=ROWS)
    sheets["Lists"].sheet_state = "hidden"
    assert workbook.read(saved(sheets)) == f"# Shop\n\n{CLEAN}\n\n# Admin\n\n{CLEAN}"


def test_a_merged_cell_belongs_to_each_of_its_rows():
    sheets = book(Shop=[[], ["", "模块", "需求"], ["", "订单", "用户可以下单。"], ["", "", "用户可以退款。"]])
    sheets["Shop"].merge_cells("B3:B4")
    assert cells(workbook.read(saved(sheets)))[2] == ["订单", "用户可以退款。"]


def test_an_opendocument_sheet_reads_like_an_excel_one():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in ROWS)
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>',
    }
    assert read_document("b.ods", zipped(parts)) == CLEAN


words = st.text("abXY用户登录é019 ,;|\t\n\"'#*-", max_size=12)
bodies = st.lists(st.tuples(words.map("Users can {}.".format), words), min_size=1, max_size=8).map(
    lambda rows: [[f"R-{number}", *row] for number, row in enumerate(rows, 1)]
)


def one_line(rows):
    return [[re.sub(r" ?\| ?", "|", " ".join(cell.split())) for cell in row] for row in rows]


@given(
    body=bodies,
    titles=st.lists(st.sampled_from([[], ["Backlog"], ["需求清单"], ["Exported", "2027-01-02"]]), max_size=3),
    margin=st.integers(0, 2),
    delimiter=st.sampled_from(",;\t"),
    line_end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_every_cell_comes_out_under_its_own_name(body, titles, margin, delimiter, line_end, encoding):
    rows = [[""] * margin + row for row in (*titles, ROWS[0], *body)]
    text = read_document("b.csv", delimited(rows, delimiter=delimiter, lineterminator=line_end).encode(encoding))
    assert cells(text) == one_line([ROWS[0], *body])
    assert [(form, parent) for form, _, parent in statements(text)] == [("row", None)] + [("row", 1)] * len(body)


@settings(max_examples=30)
@given(bodies)
def test_every_row_of_a_headless_sheet_is_a_statement_of_its_own(body):
    found = statements(workbook.read(xlsx(body)))
    assert [text.split()[0] for _, text, parent in found if parent] == [row[0] for row in body]


@given(st.one_of(st.binary(), st.text('ab1,;\t"\n\r |sep=').map(str.encode)))
def test_any_bytes_give_text_or_a_refusal(content):
    try:
        assert read_document("b.csv", content)
    except Invalid as problem:
        assert problem.remedy  # noqa: PT017
