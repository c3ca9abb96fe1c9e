import pytest
from PIL import Image

from devloop_gateway.documents import read_document
from tests.documents.builders import blank_pdf, chinese_pdf, write
from tests.documents.reading import refusal, with_left_out

pytestmark = pytest.mark.usefixtures("in_process")

LONG = (
    "The system must lock an account after five failed logins within ten minutes, and it must tell Customer Support "
    "and the owner of the account by email that this has happened. Staff can unlock it."
)


def read(pdf):
    return read_document("brief.pdf", bytes(pdf.output()))


def scan(pdf):
    pdf.image(Image.new("L", (20, 28), 200), 0, 0, pdf.w, pdf.h)


def test_wrapped_lines_are_rejoined_under_their_headings():
    pdf = blank_pdf()
    for text, size in (("Shop", 20), ("Accounts", 14), (LONG, 11), ("Users can pay\nUsers can leave", 11)):
        write(pdf, text, size)
    assert read(pdf) == f"# Shop\n\n## Accounts\n\n{LONG}\n\nUsers can pay\n\nUsers can leave"


def test_chinese_lines_are_rejoined_with_no_space():
    long = "用户可以在订单页面查看自己的全部历史订单，并且可以按照下单时间和订单状态进行筛选。"
    content = chinese_pdf([long[:34], long[34:], "用户可以退款", "管理员可以导出报表"])
    assert read_document("a.pdf", content) == f"{long}\n\n用户可以退款\n\n管理员可以导出报表"


def test_bullets_are_kept_whether_typed_or_drawn():
    pdf = blank_pdf()
    write(pdf, f"• {LONG}")
    pdf.circle(96, pdf.y + 7, 2, "F")
    write(pdf, "Cards work.", indent=32)
    assert read(pdf) == f"- {LONG}\n   - Cards work."


def test_code_is_not_taken_for_sentences():
    write(pdf := blank_pdf(), LONG)
    pdf.set_font("courier")
    write(pdf, "if locked:\nreturn")
    assert read(pdf) == f"{LONG}\n\n````\nif locked:\nreturn\n````"


def test_only_the_typesetters_hyphen_is_removed():
    pdf = blank_pdf()
    write(
        pdf,
        "Each of the kitchens must be able to see a real-\ntime list of orders and of every special require-\nment.",
    )
    assert "a real-time list of orders and of every special requirement." in read(pdf)


def test_running_lines_go_and_a_sentence_crosses_the_page():
    pdf = blank_pdf()
    for number, text in enumerate(["The owner of an account can close it at", "any time.", "Users can pay."], 1):
        if number > 1:
            pdf.add_page()
        pdf.text(72, 40, "Shop requirements")
        with pdf.rotation(45, 200, 500):
            pdf.text(200, 500, "DRAFT")
        write(pdf, text)
        pdf.text(72, 810, f"Confidential, page {number} of 3")
    assert read(pdf) == "The owner of an account can close it at any time.\n\nUsers can pay."


def test_items_that_open_their_pages_are_not_taken_for_headers():
    pdf = blank_pdf()
    for number in (1, 2, 3):
        write(pdf, f"Plan {number} must allow refunds.")
        pdf.add_page()
    assert read(pdf).count("must allow refunds") == 3


def test_a_ruled_table_is_one_table_across_pages():
    pdf = blank_pdf()
    rows = [("ID", "Requirement"), *((f"R-{number}", LONG) for number in range(12))]
    with pdf.table(rows, text_align="LEFT"):
        pass
    assert pdf.pages_count > 1
    assert read(pdf).split("\n") == [f"| {a} | {b} |" for a, b in (rows[0], ("---", "---"), *rows[1:])]


@pytest.mark.parametrize("stamp", ["", "Scanned with CamScanner"])
def test_a_scan_is_refused(stamp):
    scan(pdf := blank_pdf())
    pdf.text(400, 820, stamp)
    assert "is a scan" in refusal("a.pdf", bytes(pdf.output()))


def test_a_scanned_page_among_others_is_named():
    write(pdf := blank_pdf(), LONG)
    pdf.add_page()
    scan(pdf)
    pdf.text(300, 820, "2")
    assert with_left_out("a.pdf", bytes(pdf.output())) == (LONG, ["Pages that are a scan or a picture (1): page 2"])


def test_a_sentence_in_a_column_goes_on_when_its_next_line_starts_with_a_digit():
    pdf = blank_pdf()
    column = [
        "Each kitchen keeps its printed orders at least",
        "30 days, and takes photos of dishes of up to",
        "2.5 MB each.",
    ]
    other = [
        "Drivers see the next stop and its own door",
        "2 minutes before they get to it, and can call",
        "the customer.",
    ]
    for left, lines in ((72, column), (310, other)):
        for place, line in enumerate(lines):
            pdf.text(left, 200 + 14 * place, line)
    assert read(pdf) == f"{' '.join(column)}\n\n{' '.join(other)}"


def test_a_recognised_scan_is_read():
    scan(pdf := blank_pdf())
    write(pdf, LONG)
    assert read(pdf) == LONG


def test_only_a_password_for_opening_stops_the_reading():
    locked, restricted = blank_pdf(), blank_pdf()
    for pdf, password in ((locked, "secret"), (restricted, "")):
        pdf.set_encryption(owner_password="owner", user_password=password)
        write(pdf, LONG)
    assert "is encrypted" in refusal("a.pdf", bytes(locked.output()))
    assert read(restricted) == LONG
