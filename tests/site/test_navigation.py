import re

from playwright.async_api import expect

from tests.support.browser import PHONE


async def test_the_third_level_of_the_menu_leads_to_a_feature(page, visit, clinic, over):
    await visit(clinic, "product/glossary.html", over)
    await page.locator("#menu ul ul ul").get_by_role("link", name="Front desk").click()
    await expect(page.locator("h1")).to_have_text("Front desk")
    await expect(page.locator("#menu [aria-current]")).to_have_text("Front desk")
    await page.locator("[rel=next]").click()
    await expect(page.locator("h1")).to_have_text("Schedules")


async def test_a_long_list_of_features_stays_folded_until_it_is_wanted(page, visit, long):
    await visit(long, "index.html")
    feature = page.locator("#menu ul ul ul a").first
    await expect(feature).to_be_hidden()
    await page.get_by_role("button", name="Feature tree").click()
    await feature.click()
    await expect(page.locator("#menu [aria-current]")).to_be_in_viewport()


async def test_a_long_feature_has_numbered_pages_and_one_menu_entry(page, visit, long):
    await visit(long, "feature/f-01.html")
    await page.get_by_role("navigation", name="Pages").get_by_role("link", name="2").click()
    await expect(page.locator("h1")).to_have_text("Parcels (2)")
    await expect(page.locator("#R-060")).to_be_visible()
    await expect(page.locator("#menu [aria-current]")).to_have_text("Parcels")
    await page.locator("[rel=prev]").click()
    await expect(page.locator("#R-001")).to_be_visible()


async def test_tabs_answer_to_the_mouse_and_the_keyboard(page, visit, clinic, over):
    await visit(clinic, "product/scope.html", over)
    shown = page.get_by_role("tabpanel")
    await page.get_by_role("tab", name="Constraints").click()
    await expect(shown).to_contain_text("PostgreSQL")
    for key, text in (
        ("ArrowRight", "Insurance claims"),
        ("ArrowRight", "free slots"),
        ("End", "Insurance claims"),
        ("ArrowLeft", "PostgreSQL"),
        ("Home", "free slots"),
    ):
        await page.keyboard.press(key)
        await expect(shown).to_contain_text(text)
        await expect(page.get_by_role("tab", selected=True)).to_be_focused()


async def test_a_link_opens_the_tab_that_hides_its_target_every_time(page, visit, clinic):
    await visit(clinic, "feature/f-01.html#S-002")
    await expect(page.locator("#S-002")).to_be_in_viewport()
    for _ in range(2):
        await page.get_by_role("tab", name="Stories").click()
        await page.locator("#S-002").get_by_role("link", name="R-002").click()
        await expect(page.locator("#R-002")).to_be_visible()


async def test_a_requirement_leads_to_the_words_that_it_came_from(page, visit, clinic):
    await visit(clinic, "feature/f-01.html")
    await page.locator("#R-004 summary").click()
    await page.locator("#R-004 cite a").click()
    await expect(page.locator(".target")).to_contain_text("cancel an appointment")


async def test_the_chosen_theme_holds_on_the_next_page(page, visit, clinic):
    await visit(clinic, "index.html", "http")
    light = await page.evaluate("getComputedStyle(document.body).backgroundColor")
    await page.get_by_role("button", name="Light or dark").click()
    await visit(clinic, "changelog.html", "http")
    await expect(page.locator("body")).not_to_have_css("background-color", light)


async def test_on_a_phone_the_menu_opens_from_a_button(page, visit, groupbuy):
    await page.set_viewport_size(PHONE)
    await visit(groupbuy, "index.html")
    await expect(page.locator("#menu")).to_be_hidden()
    await page.get_by_role("button", name="目录").click()
    await page.get_by_role("link", name="术语表").click()
    await expect(page).to_have_url(re.compile("glossary.html$"))


async def test_print_has_every_tab_and_no_menu(page, visit, clinic):
    await visit(clinic, "product/scope.html")
    await page.emulate_media(media="print")
    await expect(page.locator("#sidebar")).to_be_hidden()
    await expect(page.locator("h3:visible")).to_have_text(
        ["Functional", "Non-functional", "Constraints", "Out of scope"]
    )
