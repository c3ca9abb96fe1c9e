from datetime import timedelta

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from tests.documents.builders import book
from tests.documents.reading import saved, statements, with_left_out

pytestmark = pytest.mark.usefixtures("in_process")


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.9995, "0.00%", "99.95%"),
        (0.125, "0%", "13%"),
        (2400, "[$£-809]#,##0.00", "£2,400.00"),
        (2400, '_("¥"* #,##0_);_("¥"* \\(#,##0\\);_("¥"* "-"_);_(@_)', "¥2,400"),
        (0, '_(* #,##0_);_(* \\(#,##0\\);_(* "-"_);_(@_)', "0"),
        (-3, "0.0;[Red]0.0", "-3.0"),
        (7, "000", "007"),
        (250, '0" ms"', "250 ms"),
        (3, 'General"天"', "3天"),
        (1_500_000, '0.0,,"M"', "1.5M"),
        (0.00002, "General", "0.00002"),
        (1.5, "# ?/?", "1.5"),
        (timedelta(hours=50, minutes=5), "[h]:mm", "50:05"),
    ],
)
def test_a_number_reads_as_its_cell_shows_it(value, code, shown):
    sheets = book(Limits=[[], ["", "Requirement", "Target"], ["", "Limit", value]])
    sheets["Limits"]["C3"].number_format = code
    assert with_left_out("a.xlsx", saved(sheets))[0].endswith(f"| Limit | {shown} |")


def test_what_a_sheet_hides_or_strikes_out_is_left_out_and_named():
    changed = CellRichText("Keep orders ", TextBlock(InlineFont(strike=True), "9 "), "5 days")
    rows = [
        ["Story", "Notes", "Cost"],
        ["Rate a dish", "Old", 3],
        ["Sell a dish"],
        ["Fax", "Ann said no to it"],
        [changed],
    ]
    sheets = book(Backlog=rows, Lists=[["High"]])
    sheet, sheets["Lists"].sheet_state = sheets["Backlog"], "hidden"
    sheet.row_dimensions[3].hidden = sheet.column_dimensions["C"].hidden = True
    sheet["B2"].font = sheet["A4"].font = Font(strike=True)

    text, left_out = with_left_out("a.xlsx", saved(sheets))

    assert [said for _, said, _ in statements(text)] == ["Story | Notes", "Rate a dish | ", "Keep orders 5 days | "]
    assert left_out == [
        "Struck-out passages (2): 9; Old",
        "Hidden columns (1): Cost",
        "Hidden or filtered rows (1): row 3, Sell a dish",
        "Struck-out rows (1): Fax",
        "Hidden sheets (1): Lists",
    ]
