"""Every route that the application has, as everyone who might call it."""

import re
from functools import partial
from typing import NamedTuple

import httpx
import pytest
from litestar import get
from litestar.testing import create_test_client

from devloop_gateway import access, guards, problems
from devloop_gateway.api import create_api
from tests.support.access import bearer, held, issue, replica, revoke
from tests.support.devloop import checked, until

ROLES = ["viewer", "developer", "maintainer", "owner"]
PROBES = ("/healthz", "/readyz")
# By method and path, from the design, and not from the gateway's table. Any other read is a viewer's.
EXPECTED = {
    "viewer": ["POST /sign-in", "POST /sign-out", "POST /mcp", "POST ~/code/diagnose"],
    "developer": [
        *("POST /_test/run-agent/pm", "POST ~/requirement", "POST ~/documents", "POST ~/runs/*/cancel"),
        *("POST ~/resume", "PATCH ~/requirements/*", "DELETE ~/requirements/*", "POST ~/items/*/confirm"),
        *("DELETE ~/items/*", "PATCH ~/stories/*", "PATCH ~/stories/*/plan", "POST ~/stories/*/transition"),
        *("POST ~/units/claim", "POST ~/units/*/heartbeat", "POST ~/units/*/status"),
        *("POST ~/units/*/cancel", "POST ~/units/*/retry", "POST ~/drafts/*", "POST ~/statements"),
        *("POST ~/changes/*/validate", "POST ~/changes/*/implement", "POST ~/changes/*/verify"),
    ],
    "maintainer": [
        *("POST /projects", "POST ~/interventions/*/resolve", "POST ~/handoff/accept", "PUT ~/module-map"),
        *("PATCH ~/units/*", "POST ~/actions/*/approve", "POST ~/actions/*/deny", "POST ~/adrs/*/accept"),
        *("POST ~/sign-off", "POST ~/abandon", "DELETE /memory/*", "PUT ~/repository", "DELETE ~/repository"),
        *("POST ~/changes", "POST ~/changes/*/approve", "POST ~/changes/*/sync", "POST ~/changes/*/archive"),
        *("POST ~/changes/*/fail", "POST ~/changes/*/cancel", "PUT ~/changes/*/files/*", "GET /status"),
        *("PATCH ~", "POST ~/redraft", "POST ~/units/*/confirm"),
    ],
    "owner": ["DELETE ~", "POST /tokens", "GET /tokens", "DELETE /tokens/*"],
}


class Route(NamedTuple):
    method: str
    path: str
    operation: str

    def __str__(self):
        path = self.path.removeprefix("/api/devloop").replace("/projects/{pid}", "~")
        return f"{self.method} {re.sub('{[^}]*}', '*', path)}"

    @property
    def least_role(self):
        listed = [role for role, routes in EXPECTED.items() if str(self) in routes]
        assert listed or self.method in ("GET", "OPTIONS"), f"Say in EXPECTED who may call {self}."
        return listed[0] if listed else "viewer"

    def call(self, gateway, project, headers):
        """A write has a broken body: whoever may call it changes nothing, and a 403 came before it was read."""
        path = re.sub("{[^}]*}", "x", self.path.replace("{pid}", project.pid))
        body = None if self.method in ("GET", "OPTIONS") else "{"
        with gateway.http.stream(self.method, gateway.url + path, headers=headers, content=body) as response:
            if "event-stream" not in response.headers.get("content-type", ""):
                response.read()
        gateway.http.cookies.clear()
        return response


@pytest.fixture(scope="module")
def routes():
    found = [
        Route(method, route.path_format, guards.operation_of(handler))
        for route in create_api(None, None, None).routes
        for handler in getattr(route, "route_handlers", None) or [route.route_handler]
        for method in getattr(handler, "http_methods", ["POST"])
    ]
    assert {"GET ~/events", "GET /openapi.json", "GET /asyncapi.json", "DELETE ~"} <= set(map(str, found))
    return [one for one in found if (one.method, one.path) not in [("GET", path) for path in PROBES]]


@pytest.fixture(scope="module")
def gateway(server):
    with replica(server, "--require-tokens") as started:
        yield started


@pytest.fixture(scope="module")
def gym(server):
    project = server.project("Members can book a class.")
    project.accept()
    return project


def test_every_operation_has_a_role(routes):
    assert [str(one) for one in routes if one.operation not in access.LEAST_ROLE] == []


def test_an_operation_with_no_role_is_refused():
    @get("/new", operation_id="not_in_the_table")
    async def new() -> None: ...

    options = {"middleware": [partial(guards.guarded, desk=None)], "exception_handlers": {Exception: problems.respond}}
    with create_test_client([new], logging_config=None, **options) as client:
        assert client.get("/new").status_code == 403


@pytest.mark.parametrize("role", ROLES)
@pytest.mark.parametrize("where", ["gateway", "server"])
def test_each_role_reaches_its_routes_and_no_other(request, server, routes, gym, role, where):
    headers, wrong = bearer(issue(server, role, gym.cid)), {}
    before = gym.items("/timeline")

    for route in routes:
        status = route.call(request.getfixturevalue(where), gym, headers).status_code
        allowed = ROLES.index(role) >= ROLES.index(route.least_role)
        if status not in ((200, 204, 302, 400, 404) if allowed else (403,)):
            wrong[str(route)] = status

    assert wrong == {}
    assert gym.items("/timeline") == before


@pytest.mark.parametrize("kind", ["none", "unknown", "revoked", "revoked cookie", "expired", "basic"])
def test_nothing_is_served_without_a_good_token(server, gateway, routes, gym, kind):
    token = issue(server, "owner", gym.cid, days=1e-9 if kind == "expired" else None)
    if kind.startswith("revoked"):
        checked(gateway.http.get("/me", headers=bearer(token)))
        revoke(server, token)
    headers = {
        "none": gym.headers,
        "unknown": {"Authorization": f"Bearer {token['secret'][:-1]}"},
        "revoked cookie": {"Cookie": f"devloop_token={token['secret']}", "Origin": gateway.url},
        "basic": {"Authorization": f"Basic {token['secret']}"},
    }.get(kind, bearer(token))

    for route in [*routes, Route("GET", "/no-such-route", ""), Route("PUT", "/healthz", "")]:
        response = route.call(gateway, gym, headers)
        assert (response.status_code, response.headers["www-authenticate"][:6]) == (401, "Bearer"), str(route)
        assert token["secret"][:-1] not in response.text


@pytest.mark.parametrize("role", ["viewer", "owner"])
def test_another_companys_project_is_as_if_it_did_not_exist(server, gateway, routes, gym, role):
    headers = bearer(issue(server, role))

    for route in routes:
        if "{pid}" in route.path:
            response = route.call(gateway, gym, headers)
            assert response.status_code == 404, str(route)
            assert f"no project {gym.pid}" in response.json()["detail"]
    assert gateway.http.get("/projects", headers=headers).json()["items"] == []
    feedback = {"pid": gym.pid, "mode": "incremental", "feedback": {"text": "Members can rate a class."}}
    status = gateway.http.post("/_test/run-agent/pm", json=feedback, headers=headers).status_code
    assert status == {"viewer": 403, "owner": 404}[role]


def test_naming_another_company_is_forbidden(server, gateway, routes, gym):
    token = issue(server, "owner")
    text = {"text": "Members can rate a class."}
    checked(
        gateway.http.post("/projects", json={"pid": "own", "company_id": token["company_id"]}, headers=bearer(token))
    )

    assert {one.call(gateway, gym, bearer(token) | gym.headers).status_code for one in routes} == {403}
    for path, body in {
        "/_test/run-agent/pm": {"pid": gym.pid, "mode": "init", "feedback": text},
        "/projects": {},
        "/projects/own/requirement": text,
        "/tokens": {"user": "guest", "role": "owner"},
    }.items():
        assert gateway.http.post(path, json=body | {"company_id": gym.cid}, headers=bearer(token)).status_code == 403


def test_only_a_maintainer_creates_a_project_by_running_the_pm(server, gateway):
    developer = issue(server, "developer")
    maintainer = issue(server, "maintainer", developer["company_id"])
    init = {"pid": "gym", "mode": "init", "feedback": {"text": "Members can book a class."}}

    statuses = [
        gateway.http.post("/_test/run-agent/pm", json=init, headers=bearer(token)).status_code
        for token in (developer, maintainer, developer)
    ]

    assert statuses == [403, 200, 200]


def test_every_command_is_recorded_under_the_tokens_user(server, gateway):
    project = server.project()
    mine = held(project, gateway, issue(server, "maintainer", project.cid))
    other = {"origin": "someone else"}

    feedback = {"text": "Members can book a class.", **other}
    pm_input = {"pid": project.pid, "mode": "init", "feedback": feedback}
    checked(gateway.http.post("/_test/run-agent/pm", json=pm_input, headers=mine.headers))
    mine.say("Members can rate a class.", **other)
    files = {"file": ("more.md", b"Coaches can publish a timetable.")}
    checked(mine.request("POST", "/documents?wait=true", files=files, data=other))
    mine.edit(mine.requirement("rate")["id"], text="Members can review a class.", **other)
    removal = {"base_rev": mine.rev, "wait": "true", **other}
    checked(mine.request("DELETE", f"/requirements/{mine.requirement('timetable')['id']}", params=removal))
    mine.accept()
    mine.approve_change()
    mine.report(mine.unit_of("book"), "passed", **other)
    checked(mine.request("POST", "/abandon"))

    with mine.events(after=0) as events:
        heard = until(events, "project.abandoned")
    signed = [data[field] for _, _, data in heard for field in ("origin", "by") if field in data]
    assert signed == ["the maintainer"] * 10


def test_the_reference_shows_each_operations_role(server, routes):
    paths = server.http.get("/openapi.json").json()["paths"]

    shown = {(method.upper(), path): one["x-least-role"] for path in paths for method, one in paths[path].items()}

    assert [shown.pop(("GET", path)) for path in PROBES] == ["anyone", "anyone"]
    assert shown.items() <= {(one.method, one.path): one.least_role for one in routes}.items()


def test_probes_need_no_token(gateway):
    assert [gateway.http.get(gateway.url + path).status_code for path in PROBES] == [200, 200]


def test_a_gateway_that_asks_for_tokens_answers_to_its_public_name(server, gateway):
    headers = bearer(issue(server, "viewer")) | {"Host": "devloop.example"}

    assert gateway.http.get("/me", headers=headers).json()["user"] == "the viewer"


def test_a_cookie_writes_only_from_the_servers_own_pages(server, gateway):
    token = issue(server, "maintainer")
    with httpx.Client(base_url=gateway.http.base_url, trust_env=False) as browser:
        given = browser.post("/sign-in", headers=bearer(token)).headers["set-cookie"].lower()

        def create(**headers):
            return browser.post("/projects", headers={name.replace("_", "-"): one for name, one in headers.items()})

        assert {"httponly", "samesite=strict"} <= set(given.split("; "))
        assert create(origin="http://127.0.0.1:1").status_code == 403
        assert create(origin="null").status_code == 403
        assert create(origin=gateway.url, sec_fetch_site="same-site").status_code == 403
        assert create().status_code == 403
        assert create(origin=gateway.url).status_code == 201
        assert create(origin="https://devloop.example", sec_fetch_site="same-origin").status_code == 201

        checked(browser.post("/sign-out", headers={"Origin": gateway.url}))
        assert browser.get("/me").status_code == 401
        behind_tls = browser.post("/sign-in", headers=bearer(token) | {"Origin": "https://devloop.example"})
        assert "Secure" in behind_tls.headers["set-cookie"]


def test_a_revocation_on_one_gateway_ends_only_that_tokens_stream_on_another(server, gateway):
    project = server.project()
    leaving, staying = (issue(server, "viewer", project.cid) for _ in range(2))

    with held(project, gateway, leaving).events() as ended, held(project, gateway, staying).events() as going_on:
        revoke(server, leaving)

        assert list(ended) == []
        project.say("Members can book a class.")
        assert until(going_on, "prd.updated")[-1][1] == "prd.updated"


def test_a_stream_ends_when_its_token_expires(server, gateway, gym):
    token = issue(server, "viewer", gym.cid, days=4 / 86400)

    with held(gym, gateway, token).events() as events:
        list(events)

    assert gateway.http.get("/me", headers=bearer(token)).json()["detail"] == "The token is expired."
    assert gateway.process.log == ""
