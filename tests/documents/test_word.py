from io import BytesIO

import pytest
from PIL import Image

from devloop_gateway.documents import read_document
from tests.documents.builders import word
from tests.documents.reading import edited, refusal, saved

pytestmark = pytest.mark.usefixtures("in_process")


def read(document):
    return read_document("brief.docx", saved(document))


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_headings_and_lists_keep_their_levels():
    document = word(
        ("Shop", "Title"),
        ("订单", "Heading 2"),
        ("Users can pay.", "List Number"),
        ("Cards work.", "List Bullet 2"),
        ("Users can leave.", "List Number"),
    )
    assert read(document) == "# Shop\n\n## 订单\n\n1. Users can pay.\n   - Cards work.\n2. Users can leave."


def test_a_table_keeps_its_header_and_its_merged_cells():
    document = word()
    table = document.add_table(3, 2)
    for row, texts in zip(table.rows, [("模块", "需求"), ("订单", "可以下单。"), ("", "可以退款。")], strict=True):
        row.cells[0].text, row.cells[1].text = texts
    table.cell(1, 0).merge(table.cell(2, 0))
    assert read(document) == "| 模块 | 需求 |\n| --- | --- |\n| 订单 | 可以下单。 |\n| 订单 | 可以退款。 |"


def test_tracked_changes_read_as_accepted():
    changed = f"<w:del><w:r><w:delText>5</w:delText></w:r></w:del><w:ins>{run(3)}</w:ins>"
    moved = f"<w:p><w:moveFrom>{run('Moved.')}</w:moveFrom></w:p><w:p><w:moveTo>{run('Moved.')}</w:moveTo></w:p>"
    document = word(xml=f"<w:p>{run('Lock after ')}{changed}{run(' tries.')}</w:p>{moved}")
    assert read(document) == "Lock after 3 tries.\n\nMoved."


def test_a_text_box_follows_its_paragraph():
    box = f"<v:shape><v:textbox><w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent></v:textbox></v:shape>"
    assert read(word(xml=f"<w:p>{run('Before.')}<w:r><w:pict>{box}</w:pict></w:r></w:p>")) == "Before.\n\nBoxed."


def test_pictures_and_running_headers_are_left_out():
    document = word("Users can pay.")
    document.sections[0].header.paragraphs[0].text = "Confidential"
    Image.new("RGB", (8, 8)).save(picture := BytesIO(), "png")
    document.add_picture(picture)
    assert read(document) == "Users can pay."


def test_a_document_cannot_include_a_local_file(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hunter2")
    doctype = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]><w:document'.encode()
    content = edited(saved(word("Users can pay.HERE")), "word/document.xml", b"<w:document", doctype)
    assert read_document("a.docx", edited(content, "word/document.xml", b"HERE", b"&e;")) == "Users can pay."


def test_nesting_beyond_any_real_document_is_refused():
    nested = b"<w:body>" + b"<w:tbl><w:tr><w:tc>" * 1_000 + b"</w:tc></w:tr></w:tbl>" * 1_000
    assert "too deeply" in refusal("a.docx", edited(saved(word("Hi")), "word/document.xml", b"<w:body>", nested))
