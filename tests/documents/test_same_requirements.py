import pytest

from devloop_gateway.documents import read_document
from tests.documents.builders import blank_pdf, word, write, xlsx
from tests.documents.reading import saved, statements
from tests.support.drafting import draft_prd

pytestmark = pytest.mark.usefixtures("in_process")

WISHES = ["Users can add a dish to the cart.", "The system must send a receipt within 2 minutes."]
MARKDOWN = "# Shop\n\n" + "".join(f"- {wish}\n" for wish in WISHES)
ROWS = [[number, wish, "High"] for number, wish in enumerate(WISHES, 1)]


async def requirements(text):
    return [requirement.text for requirement in (await draft_prd(text)).requirements]


def pdf():
    write(document := blank_pdf(), "Shop", 20)
    for wish in WISHES:
        write(document, f"• {wish}")
    return bytes(document.output())


BRIEFS = {
    "a.html": ("<h1>Shop</h1><ul>" + "".join(f"<li>{wish}" for wish in WISHES)).encode(),
    "a.docx": saved(word(("Shop", "Heading 1"), *((wish, "List Bullet") for wish in WISHES))),
    "a.pdf": pdf(),
}
BACKLOGS = {
    "titled.xlsx": xlsx([["Shop backlog"], [], ["ID", "REQUIREMENT", "PRIORITY"], *ROWS]),
    "headless.xlsx": xlsx(ROWS),
    "list.csv": "\r\n".join(WISHES).encode("utf-16"),
    "column.csv": "\n".join(["Requirement", *WISHES]).encode(),
}


@pytest.mark.parametrize("filename", BRIEFS)
def test_a_brief_gives_the_same_statements_in_any_format(filename):
    assert statements(read_document(filename, BRIEFS[filename])) == statements(MARKDOWN)


@pytest.mark.parametrize("filename", BRIEFS | BACKLOGS)
async def test_any_format_gives_the_same_requirements(filename):
    found = await requirements(read_document(filename, (BRIEFS | BACKLOGS)[filename]))
    assert found == await requirements(MARKDOWN)
    assert len(found) == len(WISHES)
