import pytest
from playwright.async_api import expect

from tests.dashboard.driving import GYM, THREE_ATTEMPTS, button, choose, loaded, shows
from tests.support.access import issue, replica, revoke


@pytest.fixture(scope="module")
def gateway(server):
    with replica(server, "--require-tokens") as started:
        yield started


async def sign_in(page, secret):
    await page.get_by_label("Token").fill(secret)
    await page.keyboard.press("Enter")


async def test_each_role_signs_in_and_is_offered_only_its_own_controls(server, gateway, page):
    gym = server.project(*GYM)
    gym.say(THREE_ATTEMPTS)
    await page.goto(f"{gateway.url}/#/p/{gym.pid}/inbox")
    await sign_in(page, "mistyped")
    await expect(page.get_by_role("alert")).to_contain_text("The token is not known here.")
    controls, offered = ("+ New requirement", "Decide", "Accept the handoff", "Abandon"), {}

    for role in ("viewer", "developer", "maintainer"):
        await sign_in(page, issue(server, role, gym.cid)["secret"])
        offered[role] = set()
        for view, words in (("Settings", "Exports"), ("Inbox", "Which should hold?")):
            await choose(page, view)
            await shows(page, words)
            offered[role] |= {name for name in controls if await button(page, name).count()}
        await button(page, "Sign out").click()

    assert offered == {"viewer": set(), "developer": {"+ New requirement"}, "maintainer": set(controls)}


async def test_a_revoked_token_returns_to_sign_in_and_loses_no_typed_text(server, gateway, page):
    gym = server.project()
    token = issue(server, "developer", gym.cid)
    await page.goto(f"{gateway.url}/#/p/{gym.pid}?new=1")
    await sign_in(page, token["secret"])
    await page.get_by_label("What should be built?").fill(GYM[0])

    revoke(server, token)
    await shows(page, "Sign in to DevLoop")
    await sign_in(page, issue(server, "developer", gym.cid)["secret"])

    await expect(page.get_by_label("What should be built?")).to_have_value(GYM[0])


async def test_the_language_follows_the_browser_until_a_person_chooses(server, browser):
    async with await browser.new_context(locale="zh-CN") as context:
        page = await context.new_page()
        await page.goto(server.url)
        await expect(page.get_by_role("heading", level=1)).to_have_text("项目")
        await button(page, "English").click()
        await expect(page.get_by_role("heading", level=1)).to_have_text("Projects")
        await page.reload()
        await loaded(page)
        assert await page.evaluate("[document.documentElement.lang, document.querySelector('h1').textContent]") == [
            "en",
            "Projects",
        ]


def test_only_the_dashboards_own_files_need_no_token(server, gateway):
    def status(path, method="GET", of=gateway, **headers):
        return of.http.request(method, of.url + path, headers=headers).status_code

    script = gateway.http.get(f"{gateway.url}/dashboard/main.js")

    assert (status("/"), script.status_code) == (200, 200)
    assert status("/dashboard/main.js", **{"If-None-Match": script.headers["etag"]}) == 304
    assert {status(f"/dashboard/{path}") for path in ("files.py", "%2e%2e/gate.py", "lib", "")} == {401}
    assert (status("/", "POST"), status("/", of=server, Host="devloop.example")) == (401, 403)
