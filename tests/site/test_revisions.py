from playwright.async_api import expect

from tests.support.browser import new_page

REMINDERS = "feature/f-02.html"
RECORDS = ("changelog.html", "original-req.html")
# Whatever a reader could take for the present state, in every tab.
CURRENT_TEXT = """() => {
  document.querySelectorAll(".struck, .was, #panel-recent, footer").forEach((node) => node.remove());
  return document.querySelector("article").textContent.toLowerCase();
}"""


async def test_no_page_shows_a_superseded_text_as_current(page, visit, revised):
    site = revised.folder / "prd"
    for file in (file for file in sorted(site.rglob("*.html")) if file.name not in RECORDS):
        await visit(revised, file.relative_to(site).as_posix())
        text = await page.evaluate(CURRENT_TEXT)
        gone = ("48 hours", "export their", "insurance claims", "answers calls", "out of scope: video")
        assert [words for words in gone if words in text] == [], file.name


async def test_a_changed_requirement_keeps_its_place_and_its_history_is_a_click_away(page, visit, revised, over):
    await visit(revised, REMINDERS, over)
    records = page.locator(f"[data-item={revised.ids['48 hours']}]")
    await expect(page.locator("[data-requirement]").first).to_contain_text("36 hours")
    await expect(records).to_have_count(1)
    await page.get_by_role("link", name="Show history").click()
    await expect(records).to_contain_text(["48 hours", "36 hours"])
    await expect(records.first).to_contain_text("Replaced in revision 2")
    await page.locator(".numbers").get_by_role("link", name="2").click()
    await expect(records.first).to_be_hidden()
    await expect(records.last).to_be_visible()
    await page.get_by_role("link", name="Show current").click()
    await expect(records).to_have_count(1)


async def test_the_scope_files_each_requirement_under_what_it_now_is(page, visit, revised):
    await visit(revised, "product/scope.html")
    await expect(page.locator(f"#panel-constraint #{revised.ids['Refund']}")).to_contain_text("Must")
    await expect(page.locator("#panel-functional")).not_to_contain_text("Refund")
    await page.get_by_role("tab", name="Retired").click()
    await expect(page.locator(f"#{revised.ids['export their']} .struck")).to_be_visible()
    await expect(page.locator(f"#{revised.ids['Video']}")).to_contain_text("Superseded by R-019")


async def test_a_struck_persona_and_an_emptied_feature_show_as_retired(page, visit, revised):
    await visit(revised, "product/personas.html")
    await expect(page.locator("[data-group=retired] .struck")).to_have_text("Receptionist")
    await visit(revised, "feature/feature-tree.html")
    await expect(page.locator("tr[data-item]", has_text="Retired")).to_contain_text("Out of scope")
    await page.locator("#menu .struck").click()
    await expect(page.locator(".lede")).to_contain_text("has been retired")


async def test_an_edited_story_shows_as_confirmed(page, visit, revised):
    await visit(revised, f"feature/f-01.html#{revised.story}")
    await expect(page.locator(".target h4")).to_have_text("Find an opening")
    await expect(page.locator(".target")).to_contain_text("Confirmed")


async def test_changes_are_listed_newest_first(page, visit, revised):
    await visit(revised, "changelog.html")
    await expect(page.locator("h3")).to_have_text([f"Revision {rev}" for rev in range(8, 0, -1)])


async def test_a_link_to_a_later_section_opens_the_history_at_it(page, visit, revised):
    section = next(key for key in revised.get("/diff", to=2)["sections_added"] if "f-02-requirements" in key)
    await visit(revised, f"{REMINDERS}{section}")
    await expect(page.locator(section)).to_be_in_viewport()


async def test_a_pinned_revision_says_so_and_holds_through_menu_and_search(page, visit, revised):
    await visit(revised, "index.html?rev=1", "http")
    await expect(page.locator(".notice")).to_contain_text("revision 1")
    await expect(page.locator("[data-conflict]")).to_have_count(0)
    await page.locator("#menu").get_by_role("link", name="Personas").click()
    await expect(page.locator("#P-02")).to_contain_text("answers calls")
    await expect(page.locator("#menu")).not_to_contain_text("Video")
    await page.keyboard.press("Control+k")
    await page.get_by_role("combobox").fill("48 hours")
    await page.get_by_role("option").first.click()
    await expect(page.locator(".target .text")).to_contain_text("48 hours")
    await page.get_by_role("link", name="Show the latest").click()
    await expect(page.locator("[data-requirement]").first).to_contain_text("36 hours")


async def test_each_open_conflict_shows_both_sides_and_the_way_to_decide(page, visit, revised, over):
    await visit(revised, "index.html", over)
    await expect(page.locator("aside[data-conflict]")).to_have_count(2)
    aside = page.locator(f"#{revised.conflicts[0]}")
    await expect(aside.locator(".card")).to_contain_text(["Doctors can block", "Doctors cannot block"])
    await expect(aside).to_contain_text(f"devloop decide {revised.conflicts[0]}")
    await aside.get_by_role("link", name=revised.ids["block a day"]).click()
    await expect(page.locator(".target")).to_contain_text("Doctors can block")


async def test_without_scripts_a_page_says_that_it_shows_every_revision(browser, revised):
    async with new_page(browser, java_script_enabled=False) as page:
        await page.goto((revised.folder / "prd" / REMINDERS).as_uri())
        await expect(page.locator(".notice")).to_be_visible()
        await expect(page.locator("[data-story]").first).to_be_visible()
