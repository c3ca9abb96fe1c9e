"""The dashboard as a person meets it: by the names of its controls."""

from playwright.async_api import expect

GYM = (
    "Members can book a class.",
    "An account is locked after 5 failed sign-in attempts.",
    "Coaches can publish a timetable.",
    "The back end must use PostgreSQL.",
)
THREE_ATTEMPTS = "Lock the account after 3 failed sign-in attempts."


async def visit(page, project, view=""):
    await page.context.set_extra_http_headers(project.headers)
    await page.goto(f"{project.server.url}/#/p/{project.pid}/{view}")
    await loaded(page)


async def loaded(page):
    await page.wait_for_function("() => document.querySelector('h1') && !document.querySelector('.loading')")


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def card(page, words):
    return page.get_by_role("article").filter(has_text=words)


async def choose(page, name):
    await page.get_by_role("navigation", name="Menu").get_by_role("link", name=name).click()


async def confirm(page, name):
    await button(page.get_by_role("main"), name).click()
    await button(page.get_by_role("dialog"), name).click()
    await expect(page.get_by_role("dialog")).to_have_count(0)


async def shows(page, words):
    await expect(page.locator("body")).to_contain_text(words)


async def send(page, text):
    await button(page, "+ New requirement").click()
    await page.get_by_role("dialog").get_by_role("textbox").fill(text)
    await button(page, "Send").click()
    await expect(page.get_by_role("dialog")).to_have_count(0)


def busy(project):
    """Gives a project that has a PRD something in every view."""
    project.accept()
    project.approve_change()
    first, *others = project.items("/units")
    project.report(first, "passed", evidence={"branch": "b", "commit": "4e59f85", "attempts": 1, "output": "1 passed"})
    project.report(others[-1], "blocked", detail="Which format?")
    return project
