import pytest
from playwright.async_api import expect

from devloop.contracts.design import Conventions, Module
from tests.sdd.built import designed, drawn, publish, written
from tests.sdd.clinic import SQL, clinic, entity
from tests.sdd.reading import faults, parsed, words
from tests.site.test_hostile_text import HOSTILE
from tests.site.test_search import search
from tests.support.browser import PHONE, accessibility_faults, axe_source, scrolls_sideways

NO_PRD = ["sdd/index.html: ../prd/index.html leads nowhere"]


async def test_an_entity_leads_to_its_units_and_back(page, tmp_path):
    await page.goto((written(clinic(), tmp_path) / "index.html").as_uri())
    await (await search(page, "checks in")).first.click()
    await expect(page.locator(".entity.target")).to_contain_text("Cancelling closes 2 hours")

    await page.locator(".entity.target").get_by_role("link", name="U-004").click()
    await expect(page.locator("#U-004")).to_contain_text("within 300 ms")
    assert await page.locator("#U-004 pre").text_content() == await page.locator("#U-003 pre").text_content() == SQL

    await page.locator("#U-004").get_by_role("link", name="Appointment").click()
    await page.locator(".entity.target").get_by_role("link", name="Patient").click()
    await expect(page.locator(".entity.target")).to_contain_text("E.164")
    await (await search(page, "pytest")).first.click()
    await expect(page.locator("#commands")).to_contain_text("uv run pytest -q")


def test_a_design_with_no_data_model_has_no_page_for_one():
    assert not {"data-model.html", "conventions.html"} & drawn(designed()).keys()


def test_a_large_data_model_is_paged_and_linked_across_its_pages(tmp_path):
    project = clinic("zh")
    more = [entity(f"记录{number}", "", [("patient", "Patient?")]) for number in range(40)]
    publish(project, entities=more, removed_entities=["Invoice"])

    site = written(project, tmp_path / "sdd")

    last = parsed((site / "data-model--2.html").read_bytes()).select(".entity")[-1]
    assert (last.h3.text, last.find("a", string="Patient?")["href"][:16]) == ("记录39", "data-model.html#")
    assert "移除的实体：Invoice" in words(parsed((site / "revisions.html").read_bytes()))
    assert faults(tmp_path) == NO_PRD


@pytest.mark.parametrize("path", ["data-model.html", "conventions.html"])
async def test_text_stays_text_fits_a_phone_and_is_accessible(page, tmp_path, path):
    project, text = clinic(), HOSTILE + "W" * 90
    texts = {"setup_command": text, "run_command": text, "test_command": text, "layout": [text], "api": [text]}
    publish(
        project,
        modules=[Module(name=text, responsibility="", stack="", depends_on=())],
        entities=[entity(text, text, [(text, text, text), ("b", f"a{text}")], [(text, text, text)], [text])],
        conventions=Conventions(**texts),
    )
    await page.set_viewport_size(PHONE)
    await page.goto((written(project, tmp_path / "sdd") / path).as_uri())

    assert (await page.locator("main").text_content()).count(text) >= 5
    assert (await page.locator("x-evil").count(), await scrolls_sideways(page)) == (0, False)
    assert faults(tmp_path) == NO_PRD
    assert await accessibility_faults(page, axe_source()) == []
