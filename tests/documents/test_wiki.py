"""Markdown as it shows, and the exports of Notion and Confluence."""

import quopri

import pytest

from tests.documents.reading import with_left_out, zipped

pytestmark = pytest.mark.usefixtures("in_process")

ID = "0123456789abcdef" * 2
CONFLUENCE = """<div id="breadcrumb-section">Food</div><h1><span id="title-text">Food : Menus</span></h1>
    <div class="page-metadata">Created by Ann</div><div id="main-content" class="wiki-content">
    <table class="confluenceTable"><tr><th>Document owner<td>Ann<tr><th>Designer<td>Bo</table>
    <div class="expand-control">Click here to expand...</div>
    <p>Cooks can <span style="text-decoration: line-through;">fax</span> print.</p></div>
    <div class="pageSection"><h2>Attachments:</h2><div class="greybox"><a href="a/1.pdf">menu.pdf</a></div></div>"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_front_matter_gives_only_a_title(line_end):
    typed = '---\ntitle: "Larder: v2"\ntags:\n  - food\ndraft: true\n---\n\nCooks can print.'.replace("\n", line_end)
    assert with_left_out("a.md", typed) == (
        "# Larder: v2\n\nCooks can print.",
        ["Front matter fields (2): tags; draft"],
    )


@pytest.mark.parametrize(
    "typed",
    [
        "---\nCooks can print.\n---\nCooks can plan.",
        "---\nCooks: can print a menu.\nGuests: can read it.\n---\nCooks can plan.",
        "Escape `<!-- a -->` and `~~b~~`.\n\n```html\n<!-- kept -->\n~~kept~~\n```",
        "每页 5~~10 条，最多 20~~30 页。",
        "# Larder\n\nStatus: open or closed\nOwner: the cook who wrote it",
    ],
)
def test_what_only_resembles_hidden_text_is_kept(typed):
    assert with_left_out("a.md", typed) == (typed, [])


def test_comments_and_struck_text_are_left_out_and_named():
    table = "| ID | Story |\n|---|---|\n| 1 | Plan ~~a~~ two menus |"
    typed = f"1. Wait ~~9~~ 5 days.\n2. ~~Fax it~~.\n<!-- Ask\nAnn -->\n\n{table}\n| 2 | ~~Sing~~ |"
    assert with_left_out("a.md", typed) == (
        f"1. Wait 5 days.\n\n{table.replace('~~a~~ ', '')}",
        ["Comments (1): Ask Ann", "Struck-out rows (1): Sing", "Struck-out passages (3): 9; Fax it; a"],
    )


def test_a_notion_page_loses_its_furniture_but_not_a_rule_in_a_callout():
    callouts = "<aside>\n📌 Copy this template first.\n</aside>\n<aside>\n⚠️ Prices must include tax.\n\n</aside>"
    text, left_out = with_left_out(f"Menus {ID}.md", f"# Menus\n\nOwner: Ann\n\n{callouts}\n\n[Stock](Menus/Stock.md)")

    assert text == "# Menus\n\nPrices must include tax."
    assert [line.rpartition(": ")[2] for line in left_out] == ["Ann", "Copy this template first.", "Stock"]


def test_a_notion_zip_is_one_document():
    files = {
        f"Larder/Stock {ID}.md": "# Stock\n\nCooks can count.",
        f"Larder/Ideas {ID}.csv": "Name,Priority\nDark mode,Low",
        f"Larder/Ideas {ID}_all.csv": "Name,Priority\nDark mode,Low",
        "Larder/plan.png": "",
        f"Larder {ID}.md": f"# Larder\n\n[Stock](Larder/Stock%20{ID}.md)",
    }
    text, left_out = with_left_out("Export.zip", zipped(files))

    assert [line for line in text.splitlines() if line and "---" not in line] == [
        *("# Larder", "## Ideas", "| Name | Priority |", "| Dark mode | Low |", "## Stock", "Cooks can count.")
    ]
    assert left_out == ["Attachments (1): plan.png"]


AS_WORD = (
    b"Message-ID: <1@wiki>\r\nSubject: Exported From Confluence\r\nMIME-Version: 1.0\r\n"
    b'Content-Type: multipart/related;\r\n\tboundary="b"\r\n\r\n--b\r\nContent-Type: text/html; charset=UTF-8\r\n'
    b"Content-Transfer-Encoding: quoted-printable\r\n\r\n" + quopri.encodestring(CONFLUENCE.encode()) + b"\r\n--b--"
)
SPACE = zipped({"FOOD/index.html": "<h1>Pages</h1>", "FOOD/styles/site.css": "", "FOOD/Menus_7.html": CONFLUENCE})


@pytest.mark.parametrize(
    ("filename", "content"), [("a.html", CONFLUENCE), ("a.doc", AS_WORD), ("a.zip", SPACE)], ids=["html", "doc", "zip"]
)
def test_confluence_gives_only_the_page(filename, content):
    assert with_left_out(filename, content) == (
        "# Menus\n\nCooks can print.",
        [
            "Attachments (1): menu.pdf",
            "Page properties (2): Document owner Ann; Designer Bo",
            "Struck-out passages (1): fax",
        ],
    )
