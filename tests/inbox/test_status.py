import json

import pytest

from devloop.bus import subjects
from devloop.bus.blobs import digest
from devloop.bus.connection import connect
from devloop.contracts.status import CheckEngine
from devloop.models.checking import check_engine
from devloop.runtime.settings import Settings
from devloop_gateway.desk import CARRIED_BYTES
from tests.support.devloop import checked, running
from tests.support.front import Front
from tests.support.hosted_forges import GitHubRepository


def checks(server, company):
    status = checked(server.http.get("/status", headers={"X-Company-Id": company})).json()
    return {one["name"]: one for one in status["checks"]} | {"all": status}


async def test_a_lost_blob_is_found_although_it_is_cached(server):
    text = "Members can book a class." + "\n" * CARRIED_BYTES + "Members can rate a trainer."
    project = server.project(text)
    found = checks(server, project.cid)
    assert {found[name]["status"] for name in ("bus", "pm", "architect", "validator", "engine", "projects")} == {"ok"}

    async with connect(server.nats_url) as bus:
        lost = f"{subjects.BLOBS}.{project.cid}.{project.pid}.{digest(text.encode())}.0"
        await bus.client.jetstream().purge_stream(subjects.BLOB_STREAM, subject=lost)

    found = checks(server, project.cid)
    assert (found["all"]["status"], project.pid in found["projects"]["detail"]) == ("failed", True)
    assert checks(server, "another")["projects"]["status"] == "ok"


def test_each_company_learns_of_its_own_forge_and_never_its_address(tmp_path):
    repository = GitHubRepository()
    with Front(repository.answer) as good, Front(repository.answer) as bad:
        forges = [
            {"projects": f"{company}/*", "kind": "github", "url": f"{front.url}/{repository.path}", "token": token}
            for company, front, token in (("good", good, repository.token), ("bad", bad, "expired"))
        ]
        with running(tmp_path, DEVLOOP_FORGES=json.dumps(forges)) as server:
            found = [checks(server, company)["forge"] for company in ("good", "bad", "none")]

    assert [one["status"] for one in found] == ["ok", "failed", "warning"]
    assert ("token is wrong" in found[1]["remedy"], "127.0.0.1" in str(found)) == (True, False)
    assert [call.method for call in good.calls + bad.calls] == ["GET", "GET"]


@pytest.mark.parametrize(("engine", "variable"), [("claude", "ANTHROPIC_API_KEY"), ("openai", "DEVLOOP_OPENAI_URL")])
async def test_an_engine_names_the_setting_that_it_lacks_and_calls_nobody(monkeypatch, tmp_path, engine, variable):
    monkeypatch.setenv("HOME", str(tmp_path))
    (lacking,) = (await check_engine(Settings(engine=engine), CheckEngine(cid="default"))).checks
    assert (lacking.status, variable in lacking.detail) == ("failed", True)

    with Front(lambda _: None) as model:
        for name, value in {
            "ANTHROPIC_API_KEY": "k",
            "ANTHROPIC_BASE_URL": model.url,
            "DEVLOOP_OPENAI_URL": model.url,
        }.items():
            monkeypatch.setenv(name, value)
        (ready,) = (await check_engine(Settings(engine=engine), CheckEngine(cid="default"))).checks
    assert (ready.status, model.calls) == ("ok", [])
