"""Each view, filled with text that would be markup if it could, as axe-core and a phone see it."""

from pathlib import Path

import pytest

from tests.dashboard.driving import busy, button, loaded, shows, visit
from tests.support.access import replica
from tests.support.browser import DESKTOP, PHONE, accessibility_faults, axe_source, new_page, scrolls_sideways
from tests.support.devloop import checked

MARKUP = """<img src=x onerror=alert(1)><u id=ours>"'&amp;</u>"""
VIEWS = (
    *("", "inbox", "requirements", "requirements/R-001", "stories", "stories/S-001", "revisions", "architecture"),
    *("architecture/edit", "units", "units?status=pending", "units/U-001", "changes", "changes/change-001"),
    *("statements", "timeline", "settings", "?new=1"),
)
COMPANY_VIEWS = ("", "inbox", "memory", "?new=1", "nowhere")
OPENED = {
    **dict.fromkeys(("requirements/R-001", "stories/S-001", "units/U-001"), "Edit"),
    "architecture/edit": "Platform",
    "settings": "Abandon",
}


@pytest.fixture(scope="module")
def clinic(server):
    project = server.project(name=f"Clinic {MARKUP}")
    project.upload("brief.md", (Path(__file__).parents[2] / "examples/clinic-booking.md").read_bytes())
    busy(project).say("We always use PostgreSQL.")
    project.edit("R-001", text=f"Patients can search for {MARKUP} by {'W' * 120}.", origin=MARKUP)
    project.edit("S-001", title=MARKUP)
    modules = [one for one in project.settled()["modules"] if one["name"] != "Payments"]
    added = {"name": MARKUP, "responsibility": MARKUP, "depends_on": ["Platform"]}
    checked(project.request("PUT", "/module-map", json={"modules": [*modules, added]}))
    project.report(project.units["U-002"], "blocked", detail=MARKUP)
    assert project.say(f"The system sends a reminder 12 hours before each appointment. {MARKUP}")["has_conflict"]
    return project


async def every_view(page, project):
    for view in VIEWS:
        await visit(page, project, view)
        if view in OPENED:
            await button(page, OPENED[view]).click()
        # A view loads its parts one after another.
        await page.evaluate("() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
        await loaded(page)
        yield view or "overview"
    for view in COMPANY_VIEWS:
        await page.goto(f"{project.server.url}/#/{view}")
        await loaded(page)
        yield f"the company's {view}"


async def test_text_stays_text_and_fits_a_phone(browser, clinic):
    shown = []
    async with new_page(browser, viewport=PHONE) as page:
        async for view in every_view(page, clinic):
            assert await page.locator("#ours, img[src=x]").count() == 0, view
            assert not await scrolls_sideways(page), view
            if MARKUP in await page.get_by_role("main").text_content():
                shown.append(view)
    assert {"inbox", "statements", "requirements", "stories", "architecture", "timeline", "the company's "} <= set(
        shown
    )


async def test_axe_finds_nothing_serious_in_the_dashboard(server, page, clinic):
    axe = axe_source()
    faults = {view: await accessibility_faults(page, axe) async for view in every_view(page, clinic)}

    await page.set_viewport_size(PHONE)
    await visit(page, clinic, "architecture")
    await page.locator("summary", has_text="The front end uses Vue 3").click()
    faults["a phone"] = await accessibility_faults(page, axe)
    await page.set_viewport_size(DESKTOP)
    with replica(server, "--require-tokens") as gateway:
        await page.goto(gateway.url)
        await page.get_by_label("Token").fill("mistyped")
        await page.keyboard.press("Enter")
        await shows(page, "not known")
        faults["sign-in"] = await accessibility_faults(page, axe)

    assert {view: found for view, found in faults.items() if found} == {}


@pytest.mark.parametrize("site", ["prd", "sdd"])
async def test_axe_finds_nothing_serious_in_a_generated_site(page, clinic, site):
    axe, root, faults = axe_source(), clinic.folder / site, {}
    # Features, modules and prototypes each come from one template.
    pages = {
        path.parent if path.name[:2] == "f-" or path.parent.name in ("module", "prototype") else path: path
        for path in sorted(root.rglob("*.html"), reverse=True)
    }
    assert len(pages) >= 8

    for path in pages.values():
        await page.goto(path.as_uri())
        # Each tab's panel is checked, and not only the first.
        await page.evaluate("document.querySelectorAll('.tabpanel').forEach((panel) => (panel.hidden = false))")
        faults[str(path.relative_to(root))] = await accessibility_faults(page, axe)
    await page.context.set_extra_http_headers(clinic.headers)
    await page.goto(f"{clinic.server.url}/api/devloop/projects/{clinic.pid}/{site}/index.html?rev=1")
    faults["an earlier revision"] = await accessibility_faults(page, axe)

    assert {path: found for path, found in faults.items() if found} == {}
