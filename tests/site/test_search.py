import pytest
from playwright.async_api import expect

from devloop.site.search import current_entries, pack, page_entries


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


async def test_punctuation_is_no_obstacle_and_an_id_finds_exactly_its_item(page, visit, revised):
    await visit(revised, "index.html")
    retired, reminder = revised.ids["export their"], revised.ids["48 hours"]
    for typed in ('"36 hours"', "reminder,36?", "“36-hours”", "remin-der 36", f"({reminder.replace('-0', '')})"):
        await expect((await search(page, typed)).first.locator("b")).to_have_text(reminder)
    await expect((await search(page, revised.story.replace("-00", "-"))).locator("b")).to_have_text([revised.story])

    await expect(await search(page, retired)).to_contain_text(["Retired"])
    await page.keyboard.press("Enter")
    await expect(page.locator(f"#{retired}.target .struck")).to_be_in_viewport()

    found = revised.items("/search", q=f"“{retired.lower()}”")
    assert [(hit["anchor"], hit["status"]) for hit in found] == [(retired, "retired")]
    assert revised.items("/search", q="calendar file") == []
    assert reminder in [hit["anchor"] for hit in revised.items("/search", q="remin-der")]


async def test_a_list_that_is_cut_says_so(page, visit, long):
    await visit(long, "index.html")
    await expect(await search(page, "clerk")).to_have_count(40)
    await expect(page.get_by_role("status")).to_contain_text("The best 40 of 1")


def test_an_item_that_moves_is_found_only_on_its_new_page():
    shown = '<p data-item="Q-01" data-search="Questions">Who pays?</p>'
    moved = '<p class="meta" data-item="Q-01" data-search="Q-01" data-moved>Moved</p>'
    revisions = (("a.html", shown), ("a.html", moved), ("b.html", shown))

    entries = current_entries([pack(page_entries(path, "<h1>Page</h1>", section)) for path, section in revisions])

    assert [entry["page"] for entry in entries if entry["anchor"]] == ["b.html"]
