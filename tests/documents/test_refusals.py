import pytest

from devloop.contracts import limits
from devloop.project.errors import TooLarge
from devloop_gateway.documents import isolation, read_document
from tests.documents.builders import book, chinese_pdf, word, xlsx
from tests.documents.reading import edited, refusal, saved, zipped

DOCX = saved(word("Users can pay."))
XLSX = xlsx([["Users can pay."]])
PDF = chinese_pdf(["用户可以付款。"])
SHEET = "xl/worksheets/sheet1.xml"


def office_container(stream):
    return b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".ljust(1024, b"\0") + stream.encode("utf-16-le").ljust(512, b"\0")


CASES = [
    ("empty.pdf", b"", "is empty"),
    ("blank.md", b"\xef\xbb\xbf \r\n", "is empty"),
    ("blank.html", b"<script>app()</script>", "is empty"),
    ("blank.xlsx", xlsx([]), "is empty"),
    ("cut.docx", DOCX[:-200], "damaged"),
    ("cut.pdf", PDF[:60], "damaged"),
    ("broken.docx", edited(DOCX, "word/document.xml", b"</w:body>", b""), "damaged"),
    ("broken.xlsx", edited(XLSX, SHEET, b"</sheetData>", b"<row><c"), "damaged"),
    ("locked.docx", office_container("EncryptedPackage"), "is encrypted"),
    ("locked.xlsx", office_container("EncryptedPackage"), "is encrypted"),
    ("old.doc", office_container("WordDocument"), "save it as .docx"),
    ("old.docx", office_container("WordDocument"), "old Word document"),
    ("word.txt", DOCX, "Rename it to end in .docx"),
    ("excel.csv", XLSX, "Rename it to end in .xlsx"),
    ("pdf.docx", PDF, "is a PDF"),
    ("export.xls", b"<html><table>", "is a web page"),
    ("text.pdf", b"Users can pay.", "is not a PDF"),
    ("photo.pdf", b"\xff\xd8\xff\xe0", "is a picture"),
    ("slides.pptx", zipped({"ppt/a.xml": ""}), "is a .pptx file"),
]


@pytest.mark.parametrize(("filename", "content", "cause"), CASES, ids=[case[0] for case in CASES])
def test_a_refusal_names_its_cause(filename, content, cause):
    assert cause in refusal(filename, content)


def test_a_file_with_no_suffix_is_known_by_its_content():
    assert read_document("upload", PDF) == "用户可以付款。"


def test_the_limits_are_exact():
    assert read_document("a.md", b"a" * limits.DOCUMENT_CHARACTERS)
    assert "1,000,000" in refusal("a.md", b"a" * (limits.DOCUMENT_CHARACTERS + 1), TooLarge)
    assert "the limit is 20 MB" in refusal("a.pdf", bytes(limits.DOCUMENT_BYTES + 1), TooLarge)


def test_a_long_word_document_is_too_large():
    assert "1,000,000" in refusal("a.docx", saved(word("a" * (limits.DOCUMENT_CHARACTERS + 1))), TooLarge)


def test_a_page_of_endless_markup_is_not_parsed():
    assert "elements" in refusal("a.html", b"<p>a</p>" * 1_000_000, TooLarge)


def test_a_sheet_of_a_million_formatted_rows_is_not_unpacked():
    rows = b'<row customFormat="1" s="1"><c s="1"/><c s="1"/><c s="1"/></row>' * 1_000_000
    assert "unpacks to" in refusal("a.xlsx", edited(XLSX, SHEET, b"</sheetData>", rows + b"</sheetData>"), TooLarge)


@pytest.mark.parametrize("place", ["F1000000", "XFD1048576"])
def test_a_far_away_cell_is_too_large(place):
    sheets = book(Shop=[["Users can pay."]])
    sheets["Shop"][place] = "x"
    assert "stray cell" in refusal("a.xlsx", saved(sheets), TooLarge)


def test_a_reader_that_takes_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr(isolation, "SECONDS", 0)
    assert "takes longer" in refusal("a.docx", DOCX, TooLarge)


def test_a_module_in_the_working_folder_is_not_run(tmp_path, monkeypatch):
    (tmp_path / "mammoth.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    assert read_document("a.docx", DOCX) == "Users can pay."
