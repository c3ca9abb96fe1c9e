import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.access import bearer, held, issue, revoke, token_command
from tests.support.browser import chromium
from tests.support.devloop import Process, Server, checked, command, eventually
from tests.support.nats_server import nats_server


def test_an_operator_makes_uses_and_revokes_tokens_from_the_command_line(tmp_path):
    here = ("--data-dir", tmp_path)
    early = token_command("create", "运维", "--role", "viewer", "--company", "acme", "--days", 30, *here)

    with Process("up", "--host", "0.0.0.0", "--port", 0, *here, DEVLOOP_LOG_LEVEL="DEBUG") as process:
        server = Server(process, tmp_path)
        with server.http as http:
            assert http.get("/projects").status_code == 401
            advice = next(line for line in process.popen.stdout if "token create" in line)
            first = {"secret": command(*shlex.split(advice)[1:]).stdout.strip()}

            assert http.get("/me", headers=bearer(first)).json()["role"] == "owner"
            assert http.get("/me", headers=bearer(early)).json()["company_id"] == "acme"
            token_command("revoke", early["id"], DEVLOOP_NATS_URL=server.nats_url)
            assert http.get("/me", headers=bearer(early)).status_code == 401
        log = process.log

    listed = command("token", "list", *here).stdout
    assert [line.split("\t")[1:5] for line in listed.splitlines()] == [
        ["acme", "运维", "viewer", "revoked"],
        ["default", "YOUR_NAME", "owner", "active"],
    ]
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()).decode("latin-1")
    assert early["id"] in stored
    assert [token for token in (early, first) if token["secret"][-32:] in stored + log + listed] == []


def test_a_mistyped_folder_is_refused_and_not_made(tmp_path):
    done = command("token", "list", "--data-dir", tmp_path / "dta")

    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "holds no DevLoop data" in done.stderr


def test_an_owner_manages_only_the_tokens_of_their_own_company(server):
    owner, stranger = issue(server, "owner"), issue(server, "owner")

    made = server.http.post("/tokens", json={"user": "ci", "role": "developer"}, headers=bearer(owner)).json()

    assert server.http.delete(f"/tokens/{made['id']}", headers=bearer(stranger)).status_code == 404
    assert server.http.delete("/tokens/*", headers=bearer(owner)).status_code == 404
    assert server.http.get("/me", headers=bearer(made)).json()["company_id"] == owner["company_id"]
    for _ in range(2):
        assert server.http.delete(f"/tokens/{made['id']}", headers=bearer(owner)).status_code == 204
    listed = server.http.get("/tokens", headers=bearer(owner))
    assert [(one["user"], one["revoked_by"]) for one in listed.json()["items"]] == [
        ("the owner", None),
        ("ci", "the owner"),
    ]
    assert "secret" not in listed.text
    assert "sha256" not in listed.text


def test_an_owner_may_revoke_the_token_in_use(server):
    owner = issue(server, "owner")

    assert server.http.delete(f"/tokens/{owner['id']}", headers=bearer(owner)).status_code == 204
    assert server.http.get("/me", headers=bearer(owner)).status_code == 401


@pytest.mark.parametrize(
    "fields", [{"role": "admin"}, {"user": " "}, {"user": "a\u202eb"}, {"days": 0}, {"day": 1}, {"company_id": "a.*"}]
)
def test_a_token_that_is_asked_for_badly_is_not_made(server, fields):
    assert server.http.post("/tokens", json={"user": "ci", "role": "viewer"} | fields).status_code == 400


def test_a_revocation_ends_a_wait_and_a_probe_names_no_service(tmp_path):
    """No PM is running, so the wait would last for ever."""
    with (
        nats_server(tmp_path) as url,
        ThreadPoolExecutor() as pool,
        Process("serve", "gateway", "--port", 0, DEVLOOP_NATS_URL=url) as process,
    ):
        server = Server(process, tmp_path)
        with server.http as http:
            project = server.project()
            token = issue(server, "developer", project.cid)
            body = {"text": "Members can book a class.", "call_id": "waiting"}
            waiting = pool.submit(held(project, server, token).request, "POST", "/requirement?wait=true", json=body)
            eventually(lambda: project.request("GET", "/runs/waiting").is_success)

            revoke(server, token)

            assert waiting.result().status_code == 401
            assert project.get("/runs/waiting")["status"] == "queued"
            assert "validator" in http.get(f"{server.url}/readyz").text
            outside = http.get(f"{server.url}/readyz", headers={"X-Forwarded-For": "127.0.0.1"})
            assert (outside.status_code, outside.json()["detail"]) == (503, "Not ready.")


async def test_a_browser_signs_in_reads_follows_events_and_signs_out(server):
    project = server.project("Members can book a class.")
    token, api = issue(server, "viewer", project.cid), f"{server.url}/api/devloop"
    wanted = f"{api}/projects/{project.pid}/prd/index.html#top"
    async with chromium() as browser:
        page = await browser.new_page(extra_http_headers={"X-Forwarded-For": "127.0.0.1"})
        visited = []
        page.on("request", lambda request: visited.append(request.url))

        async def sign_in(secret):
            await page.get_by_label("Token").fill(secret)
            await page.keyboard.press("Enter")

        assert (await page.goto(wanted)).status == 401
        await sign_in("mistyped")
        await page.get_by_text("The token is not known here.").wait_for()
        await sign_in(token["secret"])
        await page.get_by_text("book a class").first.wait_for(state="attached")
        assert (page.url, await page.evaluate("document.cookie")) == (wanted, "")

        # A link on another site is followed without the cookie.
        await page.goto(f'data:text/html,<a href="{wanted.replace("#", "%23")}">PRD</a>')
        await page.get_by_text("PRD").click()
        await page.get_by_text("book a class").first.wait_for(state="attached")

        await page.goto(server.url)
        listen = "url => new Promise(heard => new EventSource(url).addEventListener('prd.updated', e => heard(e.type)))"
        assert await page.evaluate(listen, f"{api}/projects/{project.pid}/events?after=0") == "prd.updated"
        await page.get_by_role("button", name="Sign out").click()
        await page.get_by_label("Token").wait_for()
        assert (await page.goto(wanted)).status == 401
    assert [url for url in visited if token["secret"] in url] == []
    checked(server.http.get("/me", headers=bearer(token)))
