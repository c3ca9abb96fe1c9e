from playwright.async_api import expect

from devloop.contracts.design_views import PullRequest
from tests.sdd.built import designed, written
from tests.sdd.reading import unit_page
from tests.site.test_search import search
from tests.support.browser import PHONE, label_faults, scrolls_sideways


async def test_a_search_lands_on_its_unit(page, visit, clinic, groupbuy):
    for project, via, typed, words in (
        (clinic, "http", "36 hour", "36 hours"),
        (groupbuy, "file", "提货码核销", "核销"),
    ):
        key = project.unit_of(words)["id"]
        await visit(project, "decisions.html", via)
        await (await search(page, typed)).and_(page.locator(f'[href$="#{key}"]')).click()
        await expect(page.locator(f"#{key}.target")).to_be_in_viewport()


async def test_the_graph_leads_to_a_unit_and_the_unit_into_the_prd(page, visit, clinic, over):
    unit = clinic.unit_of("36 hours")
    await visit(clinic, "index.html", over)
    await page.locator("#menu").get_by_role("link", name="Units").click()
    await page.locator("figure a", has_text=unit["id"]).click()
    await page.locator(f"#{unit['id']}").get_by_role("link", name=unit["requirement_ids"][0]).click()
    await expect(page.locator("[data-doc=prd] .target")).to_contain_text("36 hours")


async def test_an_earlier_revision_stays_pinned_and_leads_to_the_prd_that_it_reflects(page, visit, clinic):
    await visit(clinic, "revisions.html", "http")
    await page.get_by_role("link", name="Revision 2").click()
    await page.locator("#menu").get_by_role("link", name="Traceability").click()
    await expect(page.locator(".pinned")).to_contain_text("revision 2")
    await page.get_by_role("link", name=clinic.reminder["requirement_ids"][0]).click()
    await expect(page.locator(".pinned")).to_contain_text("revision 1")
    await expect(page.locator(".target")).to_contain_text("48 hours")


async def test_a_pull_request_is_a_link_only_where_the_server_can_follow_it(page, server, tmp_path):
    project = designed()
    opened = {"pull_request": PullRequest(number=7, state="open")}
    project.work.actions["A-001"] = project.work.actions["A-001"].model_copy(update=opened)
    link = page.get_by_role("link", name="Pull request #7")

    await page.goto((written(project, tmp_path) / "decisions.html").as_uri())
    await expect(page.get_by_text("Pull request #7")).to_be_visible()
    assert await link.count() == 0

    root = f"{server.url}/api/devloop/projects/p/"
    await page.route(f"{root}sdd/**", lambda route: route.fulfill(path=tmp_path / route.request.url.split("/sdd/")[1]))
    await page.goto(f"{root}sdd/decisions.html")
    assert await link.evaluate("(node) => node.href") == f"{root}actions/A-001/pull-request"


async def test_every_kind_of_page_fits_a_phone_with_its_labels_in_place(page, visit, clinic, groupbuy):
    await page.set_viewport_size(PHONE)
    for project in (clinic, groupbuy):
        chapters = [file.name for file in (project.folder / "sdd").glob("*.html")]
        for path in (*chapters, unit_page(project, "U-002")):
            await visit(project, path)
            await page.evaluate("document.querySelectorAll('[role=tabpanel]').forEach((one) => one.hidden = false)")
            assert not await scrolls_sideways(page), path
            assert await label_faults(page) == [], path
