"""From an approval to a pull request and back, through the services."""

import io
import json
import re
import shutil
import zipfile
from contextlib import ExitStack
from threading import Event

import nats
import pytest

from devloop.bus.streams import Stream
from tests.support.devloop import Process, Server, checked, eventually, running
from tests.support.front import Reply
from tests.support.nats_server import nats_server

STORY, DATABASE = "Members can book a class.", "The back end must use PostgreSQL."
OPENING = r"POST .*/(pulls|merge_requests)$"


class Installation:
    """The Architect has a process of its own, and it alone has the forges' settings."""

    def __init__(self, data, stack, repos):
        self.repos, self.stack = repos, stack
        self.url = stack.enter_context(nats_server(data))
        self.common = {"DEVLOOP_NATS_URL": self.url, "DEVLOOP_ACK_WAIT": "1", "DEVLOOP_LOG_LEVEL": "DEBUG"}
        self.processes = []
        self.server = Server(self.start("gateway", "--port", 0), data)
        for name in ("pm", "validator", "indexer"):
            self.start(name, "--data-dir", data)
        self.start_architect()

    def start(self, *arguments, **settings):
        self.processes.append(self.stack.enter_context(Process("serve", *arguments, **self.common, **settings)))
        return self.processes[-1]

    def start_architect(self):
        forges = json.dumps([repo.settings | {"projects": f"{company}/*"} for company, repo in self.repos.items()])
        self.architect = self.start("architect", DEVLOOP_FORGES=forges, DEVLOOP_PULL_REQUEST_POLL="0.1")

    def designed(self, company, *constraints):
        project = self.server.project(STORY, *(constraints or [DATABASE]), company=company)
        assert project.accept()["ok"]
        return project, self.repos.get(company)


@pytest.fixture(scope="module")
def site(tmp_path_factory, repository):
    repos = {kind: repository(kind) for kind in ("github", "gitlab")}
    if shutil.which("gitea"):
        repos["gitea"] = repository("gitea")
    with ExitStack() as stack:
        yield Installation(tmp_path_factory.mktemp("forges"), stack, repos)


def adr(project, choice="PostgreSQL"):
    return next(one for one in project.get("/architecture")["adrs"] if choice in one["decision"])


def approve(project, choice="PostgreSQL"):
    return project.post(f"/actions/{adr(project, choice)['action_id']}/approve", origin="Mei @reviewer (closes #1)")


def action(project, status=None, choice="PostgreSQL"):
    """The action, once it has that status."""
    key = adr(project, choice)["action_id"]

    def reached():
        (found,) = [one for one in project.items("/actions") if one["id"] == key]
        assert status in (None, "failed") or found["status"] != "failed", found
        return found if status in (None, found["status"]) else None

    return eventually(reached)


def failures(project):
    return [one["summary"] for one in project.items("/timeline") if one["kind"] == "action_failed"]


def requests_of(repo, project, choice="PostgreSQL"):
    branch = action(project, choice=choice)["branch"]
    return [one for one in repo.requests if one["branch"] == branch]


class Hold:
    """Keeps the next call that opens a request from the forge, until the block ends."""

    def __init__(self, repo, then):
        self.arrived, self._released, self._then = Event(), Event(), then
        repo.front.trouble(OPENING, self)

    def __call__(self, call):
        self.arrived.set()
        self._released.wait()
        return self._then(call)

    def __enter__(self):
        return self.arrived

    def __exit__(self, *_):
        self._released.set()


def test_a_crash_and_a_second_approval_give_one_request_on_gitea_whose_merge_accepts_the_adr(gitea, site):
    project, repo = site.designed("gitea")
    repo.api("POST", "/issues", title="Somebody's issue")
    with Hold(repo, then=lambda _: None) as arrived:
        approved = approve(project)
        eventually(arrived.is_set)
        site.architect.kill()
    assert repo.text(approved["branch"], approved["path"])
    assert repo.requests == []
    assert approve(project)["status"] == "approved"
    site.start_architect()

    assert action(project, "executed")["pull_request"] == {"number": 2, "state": "open"}
    assert approve(project)["status"] == "executed"
    (request,) = repo.requests
    assert re.fullmatch(r"feature/adr-[a-z0-9-]+", request["branch"])
    assert "Mei @\u200breviewer (closes #\u200b1) approved" in request["body"]
    link = project.request("GET", f"/actions/{approved['id']}/pull-request")
    assert (link.status_code, link.headers["location"]) == (302, f"{repo.settings['url']}/pulls/2")
    assert adr(project)["status"] == "proposed"

    repo.set_state(2, "merged")
    eventually(lambda: adr(project)["status"] == "accepted")
    assert f"**{project.requirement('PostgreSQL')['id']}** The back end" in repo.text("trunk", approved["path"])
    assert len(repo.front.made("POST .*/contents/")) == 1
    assert (repo.api("GET", "/issues/1")["state"], repo.api("GET", "/issues/1/timeline") or []) == ("open", [])


def test_a_closed_request_rejects_the_adr_until_it_is_reopened(site):
    project, repo = site.designed("gitlab")
    approve(project)
    number = action(project, "executed")["pull_request"]["number"]
    for state, status in [("closed", "rejected"), ("open", "proposed"), ("merged", "accepted")]:
        repo.set_state(number, state)
        eventually(lambda status=status: adr(project)["status"] == status)


async def test_a_project_that_cannot_be_read_keeps_no_other_request_from_being_followed(repository, tmp_path):
    repo = repository("gitlab")
    forges = json.dumps([repo.settings | {"projects": "acme/*"}])
    with running(tmp_path, DEVLOOP_FORGES=forges, DEVLOOP_PULL_REQUEST_POLL="0.1") as server:
        async with await nats.connect(server.nats_url) as client:
            await client.jetstream().publish("devloop.log.acme.broken", b"not JSON")
        project = server.project(STORY, DATABASE, company="acme")
        project.accept()
        approve(project)

        repo.set_state(action(project, "executed")["pull_request"]["number"], "merged")

        eventually(lambda: adr(project)["status"] == "accepted" or "sweep of pull requests" in server.process.log)
        assert adr(project)["status"] == "accepted"


def test_actions_approved_together_get_a_request_each_and_their_writes_do_not_mix(site):
    project, repo = site.designed("gitlab", DATABASE, "The front end must use React.", "Deploy it on Kubernetes.")
    choices, before = ("PostgreSQL", "React", "Kubernetes"), len(repo.front.made("^POST"))
    for choice in choices:
        approve(project, choice)
    assert len({action(project, "executed", choice)["pull_request"]["number"] for choice in choices}) == 3
    steps = [re.search("branches|files|merge_requests", one.target)[0] for one in repo.front.made("^POST")[before:]]
    assert steps == ["branches", "files", "merge_requests"] * 3


def test_retries_are_bounded_and_another_approval_starts_them_again(site):
    project, repo = site.designed("gitlab")
    repo.front.trouble(OPENING, *[Reply(503, b"Down", {"Retry-After": 0})] * 7)
    approve(project)
    assert re.search("503 .* Approve the action again", action(project, "failed")["error"])
    assert len(failures(project)) == 6
    approve(project)
    assert action(project, "executed")["error"] is None
    assert (len(failures(project)), len(requests_of(repo, project))) == (7, 1)


def test_a_failure_that_will_be_tried_again_is_in_the_overview(site):
    project, repo = site.designed("gitlab")
    repo.front.trouble(OPENING, Reply(503, b"Down", {"Retry-After": 0}))
    with Hold(repo, then=repo.answer) as arrived:
        approve(project)
        eventually(arrived.is_set)
        assert ["503" in retried["error"] for retried in project.get("/overview")["retrying"]] == [True]
    action(project, "executed")
    assert project.get("/overview")["retrying"] == []


def test_a_company_without_a_repository_reaches_no_other_and_is_told_what_to_do(site):
    project, _ = site.designed("another")
    approved = approve(project)
    accept = f"/adrs/{approved['adr_id']}/accept"
    assert re.search(f"DEVLOOP_FORGE_URL.*=another/.*accept {approved['adr_id']}", action(project, "failed")["error"])
    assert not any(requests_of(repo, project) for repo in site.repos.values())
    assert project.request("GET", f"/actions/{approved['id']}/pull-request").status_code == 404
    assert project.post(accept)["status"] == "accepted"


def test_an_adr_that_is_superseded_while_it_waits_gives_way_to_its_successor(site):
    project, repo = site.designed("gitlab")
    with Hold(repo, then=lambda _: Reply(503, b"Down", {"Retry-After": 0})) as arrived:
        approve(project)
        eventually(arrived.is_set)
        project.edit(project.requirement("PostgreSQL")["id"], text="The back end must use MySQL.")
        action(project, "withdrawn")
    successor = approve(project, "MySQL")
    action(project, "executed", "MySQL")
    old, new = adr(project), adr(project, "MySQL")
    assert (old["status"], new["status"]) == ("superseded", "proposed")
    assert requests_of(repo, project) == []
    assert f"Supersedes {old['id']}." in requests_of(repo, project, "MySQL")[0]["body"]
    assert f"- Supersedes: {old['id']} (`{old['slug']}.md`)" in repo.text(successor["branch"], successor["path"])


def test_an_abandoned_project_opens_nothing_more(site):
    project, repo = site.designed("gitlab")
    with Hold(repo, then=lambda _: Reply(503, b"Down", {"Retry-After": 0})) as arrived:
        approve(project)
        eventually(arrived.is_set)
        project.post("/abandon")
    assert "abandoned" in action(project, "failed")["error"]
    assert requests_of(repo, project) == []


def test_a_request_of_a_purged_project_is_not_taken_for_one_of_its_namesake(site):
    project, repo = site.designed("gitlab")
    with Hold(repo, then=repo.answer) as arrived:
        purged = approve(project)
        eventually(arrived.is_set)
        checked(project.request("DELETE", params={"confirm": project.pid}))
        again = site.server.project(STORY, DATABASE, company=project.cid, pid=project.pid)
        again.accept()
    approve(again)
    number = action(again, "executed")["pull_request"]["number"]
    assert [one["branch"] for one in repo.requests[number - 2 :]] == [purged["branch"], action(again)["branch"]]
    assert [one["kind"] for one in again.items("/timeline")].count("action_pull_request") == 1


async def test_addresses_and_tokens_are_in_no_event_log_export_or_page(site):
    project, repo = site.designed("github", "后端必须使用 PostgreSQL。")
    echo = {"message": f"{repo.settings}"}
    repo.front.trouble("GET .*/git/ref/", Reply(429, echo, {"Retry-After": 1}), Reply(401, echo))
    approve(project)
    action(project, "failed")
    approve(project)
    action(project, "executed")
    repo.front.trouble(r"GET .*/pulls/\d", lambda _: None, Reply(200, echo))
    eventually(lambda: site.architect.log.count(f"{project.pid} could not be followed") == 2)
    assert ["rate limit" in one for one in failures(project)] == [True, False]

    told = [process.log for process in site.processes]
    told += [json.dumps(project.get(path)) for path in ("/actions", "/architecture", "/timeline")]
    with zipfile.ZipFile(io.BytesIO(checked(project.request("GET", "/export")).content)) as export:
        told += [export.read(name).decode(errors="replace") for name in export.namelist()]
        pages = [name for name in export.namelist() if name.endswith(".html") and not name.startswith("history")]
    told += [checked(project.request("GET", f"/{name}")).text for name in pages]
    async with await nats.connect(site.url) as client:
        events = [one.body.decode() async for one in Stream(client, "DEVLOOP_LOG").read("devloop.log.>")]
    assert pages
    assert any("action.pull_request" in one for one in events)
    secrets = [secret for one in site.repos.values() for secret in (one.token, one.front.url[7:], one.path)]
    assert [secret for secret in secrets if any(secret in text for text in told + events)] == []
    assert "Traceback" not in site.architect.log
