import pytest
from markdown_it import MarkdownIt
from playwright.async_api import expect

from devloop.project.work import Progress
from tests.sdd.built import designed, written
from tests.sdd.reading import faults, parsed
from tests.site.test_hostile_text import HOSTILE
from tests.site.test_search import search
from tests.support.browser import PHONE, label_faults, scrolls_sideways


@pytest.fixture(scope="module")
def poisoned(tmp_path_factory):
    """A site in which every free text is hostile, and the names of those texts."""
    fields = {"detail"}
    project = designed(lambda field: fields.add(field) or f"{field}{HOSTILE}", modules=2, units=4)
    built = project.design.units["U-001"].contract.model_copy(update={"goal": HOSTILE})
    project.work.units["U-001"] = Progress(status="failed", detail=f"detail{HOSTILE}", built=built)
    return written(project, tmp_path_factory.mktemp("hostile") / "sdd"), fields


def test_every_free_text_shows_as_text(poisoned):
    site, fields = poisoned
    pages = [parsed(file.read_bytes()) for file in site.rglob("*.html")]
    text = "".join(page.get_text() for page in pages)

    assert [field for field in fields if f"{field}{HOSTILE}" not in text] == []
    assert not any(page.find("x-evil") for page in pages)
    assert faults(site.parent) == ["sdd/index.html: ../prd/index.html leads nowhere"]


def test_an_adr_file_shows_it_as_text(poisoned):
    page = parsed(MarkdownIt().render((poisoned[0] / "adr/first.md").read_text("utf-8")))

    assert f"decision{HOSTILE}" in page.get_text()
    assert page.select("x-evil, script, svg") == []


async def test_it_does_nothing_in_a_browser(page, poisoned):
    await page.set_viewport_size(PHONE)
    for file in sorted(poisoned[0].rglob("*.html")):
        await page.goto(file.as_uri())
        assert not await scrolls_sideways(page), file.name
        assert await label_faults(page) == [], file.name
    await expect((await search(page, "<x-evil>")).first).to_contain_text("<x-evil>")
    await expect(page.locator("#menu")).to_contain_text(f"name 0{HOSTILE}")
    assert await page.locator("x-evil").count() == 0
