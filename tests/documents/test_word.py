from io import BytesIO

import pytest
from docx.oxml import parse_xml
from PIL import Image

from devloop_gateway.documents import read_document
from tests.documents.builders import NAMESPACES, word
from tests.documents.reading import edited, refusal, saved, statements, with_left_out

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


def test_a_field_and_an_equation_read_as_they_show():
    def math(text):
        return f"<m:r><m:t>{text}</m:t></m:r>"

    power = f"<m:sSup><m:e>{math('km')}</m:e><m:sup>{math(2)}</m:sup></m:sSup>"
    equation = (
        f"<m:oMath><m:f><m:num>{math('base+1')}</m:num><m:den>{math(4)}</m:den></m:f>{math('×')}{power}</m:oMath>"
    )
    field = f'<w:fldSimple w:instr="REF limit">{run(45)}</w:fldSimple>'
    document = word(xml=f"<w:p>{run('After ')}{field}{run(' minutes, charge ')}{equation}{run('.')}</w:p>")
    assert read(document) == "After 45 minutes, charge (base+1)/4×km^2."


def test_hidden_and_struck_text_is_left_out_and_named():
    document = word("Cooks can print.")
    document.styles["Quote"].font.hidden = True
    document.add_paragraph("Fill in this template.", "Quote")
    document.add_paragraph(style="Quote").add_run("Cooks can plan.").font.hidden = False
    document.add_paragraph().add_run("Cooks can fax.").font.double_strike = True
    table = document.add_table(3, 2)
    for row, texts in zip(table.rows, [("ID", "Story"), ("1", "Rate a dish"), ("2", "Sell a dish")], strict=True):
        row.cells[0].text, row.cells[1].text = texts
    table.cell(2, 1).paragraphs[0].runs[0].font.strike = True

    assert with_left_out("a.docx", saved(document)) == (
        "Cooks can print.\n\nCooks can plan.\n\n| ID | Story |\n| --- | --- |\n| 1 | Rate a dish |",
        [
            "Hidden passages (1): Fill in this template.",
            "Struck-out rows (1): Sell a dish",
            "Struck-out passages (1): Cooks can fax.",
        ],
    )


def test_a_label_opens_its_sentence_whether_typed_or_automatic():
    numbered = '<w:p><w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="90"/></w:numPr></w:pPr>{}</w:p>'
    document = word(
        "NFR-2. Menus load fast.", xml="".join(numbered.format(run(f"Cooks can {verb}.")) for verb in ("add", "rate"))
    )
    level = '<w:lvl w:ilvl="0"><w:start w:val="7"/><w:numFmt w:val="decimalZero"/><w:lvlText w:val="UC-%1."/></w:lvl>'
    document.part.numbering_part.element.extend(
        [
            parse_xml(f'<w:abstractNum {NAMESPACES} w:abstractNumId="90">{level}</w:abstractNum>'),
            parse_xml(f'<w:num {NAMESPACES} w:numId="90"><w:abstractNumId w:val="90"/></w:num>'),
        ]
    )
    assert [text for _, text, _ in statements(read(document))] == [
        *("NFR-2. Menus load fast.", "UC-07. Cooks can add.", "UC-08. Cooks can rate.")
    ]
