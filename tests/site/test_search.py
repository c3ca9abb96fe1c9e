import pytest
from playwright.async_api import expect


async def search(page, typed):
    await page.keyboard.press("Control+k")
    await page.get_by_role("combobox").fill(typed)
    return page.get_by_role("option")


@pytest.mark.parametrize(
    ("name", "typed", "words"), [("clinic", "exported schedules", "calendar file"), ("groupbuy", "扫描提货码", "核销")]
)
async def test_a_search_lands_on_its_requirement(page, visit, clinic, groupbuy, over, name, typed, words):
    project = {"clinic": clinic, "groupbuy": groupbuy}[name]
    await visit(project, "product/glossary.html", over)
    await expect((await search(page, typed)).first).to_contain_text(words)
    await page.keyboard.press("Enter")
    await expect(page.locator(f"#{project.requirement(words)['id']}.target")).to_be_in_viewport()


async def test_arrow_keys_choose_a_hit_and_escape_closes(page, visit, clinic):
    await visit(clinic, "index.html")
    hits = await search(page, "appointment")
    await expect(hits.first).to_have_attribute("aria-selected", "true")
    await page.keyboard.press("ArrowDown")
    await expect(hits.nth(1)).to_have_attribute("aria-selected", "true")
    await page.keyboard.press("Escape")
    await expect(page.get_by_role("dialog")).to_be_hidden()


async def test_an_id_or_another_form_of_a_word_finds_its_item(page, visit, clinic):
    await visit(clinic, "index.html")
    for typed, words in (("r-004", "cancel"), ("T-01", "15-minute"), ("cancelled", "cancel")):
        await expect((await search(page, typed)).first).to_contain_text(words)


async def test_search_finds_the_current_text_only(page, visit, revised):
    await visit(revised, "index.html")
    for typed in ("48 hours", "calendar file", "(.*[\\"):
        await expect((await search(page, "36 hours")).first).to_contain_text(revised.ids["48 hours"])
        await search(page, typed)
        await expect(page.get_by_role("status")).to_have_text("Nothing matches.")
