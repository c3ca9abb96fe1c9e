"""A first brief, an extension and a conflict, through the route that runs the PM and waits."""

import json
import subprocess

import pytest
from bs4 import BeautifulSoup

from tests.support.devloop import Project, until
from tests.support.site_rules import site_faults

TODO_API = "做一个 TODO 列表 API + 简单 Vue 前端,能新增/列出。"
FIELDS = {
    *("ok", "mode", "prd_rev", "files_written", "files_archived", "change_summary", "diff", "has_conflict"),
    *("conflict_detail", "memory_recorded", "validation", "duration_ms", "tokens_used"),
    *("call_id", "partial", "intervention", "outcome"),
}


@pytest.fixture(params=["server", "claude"])
def either(request):
    return request.getfixturevalue(request.param)


def run_pm(project, mode, text, **fields):
    feedback = {"text": text, "origin": "lead", "iso_ts": "2026-05-13T10:42:00Z"}
    body = {"pid": project.pid, "company_id": project.cid, "mode": mode, "feedback": feedback, **fields}
    return project.server.http.post("/_test/run-agent/pm", json=body).json()


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_one_curl_leaves_a_whole_project_in_the_mirror(either, tmp_path):
    feedback = {"text": "做一个 TODO API 加 Vue 前端", "origin": "lead", "iso_ts": "2026-05-13T10:00:00Z"}
    body = {"pid": "p-test001", "mode": "init", "feedback": feedback, "call_id": "call-test", "company_id": "c-test"}
    (tmp_path / "body.json").write_text(json.dumps(body, ensure_ascii=False))
    url = f"{either.url.replace('127.0.0.1', 'localhost')}/api/devloop/_test/run-agent/pm"
    curl = ["curl", "-sS", "-X", "POST", url, "-H", "Content-Type: application/json", "-d", f"@{tmp_path}/body.json"]

    result = json.loads(subprocess.run(curl, capture_output=True, check=True).stdout)

    folder = either.data / "companies/c-test/projects/p-test001"
    assert (result["ok"], result["prd_rev"], result["validation"]) == (True, 1, {"ok": True, "issues": []})
    assert all((folder / path).is_file() for path in result["files_written"])
    assert site_faults(folder / "prd") == []
    assert list((folder / "history").iterdir()) == []
    state = json.loads((folder / "agent-state/pm.json").read_text())
    assert (state["status"], state["last_output_ref"]) == ("done", "prd@rev1")
    assert {todo["status"] for todo in json.loads((folder / "agent-state/pm-todo.json").read_text())["items"]} == {
        "done"
    }
    assert "prd_drafted" in [entry["kind"] for entry in lines(folder / "timeline.ndjson")[-5:]]
    assert [(entry["kind"], entry["rev"]) for entry in lines(folder / "changelog.ndjson")] == [("prd_rev", 1)]


def test_a_one_line_brief_is_published_with_every_output_field(either):
    project = Project(either, "c-samples", "p-731042")

    result = run_pm(project, "init", TODO_API)

    assert result.keys() >= FIELDS
    assert (result["mode"], result["outcome"], result["files_archived"]) == ("init", "published", [])
    assert not result["has_conflict"]
    assert {one["source"]["quote"] for one in project.items("/requirements")} == {TODO_API}
    assert result["engine"] in project.page("product/scope.html")
    with project.events(after=0) as events:
        names = [name for _, name, _ in until(events, "agent.done")]
    wanted = ["agent.started", "agent.todolist", "agent.step", "prd.updated", "agent.done"]
    assert [name for name in dict.fromkeys(names) if name in wanted] == wanted


def test_asking_for_what_was_out_of_scope_extends_the_prd(server):
    project = server.project(TODO_API, "本期不做登录。")
    excluded = project.requirement("本期不做登录")
    before = project.page("product/scope.html")

    result = run_pm(project, "incremental", "再加 GitHub OAuth 登录,token 自动刷新 ≤ 5s")

    assert (result["outcome"], result["mode"], result["prd_rev"]) == ("published", "incremental", 2)
    pages = {"prd/product/scope.html", "prd/feature/feature-tree.html", "prd/flow/user-flows.html"}
    assert set(result["files_written"]) >= {*pages, "prd/assets/search-index.json"}
    assert "prd/product/background.html" not in result["files_written"]
    assert (project.folder / "history/prd/scope-rev-1.html").read_text() == before
    assert "history/prd/scope-rev-1.html" in result["files_archived"]
    assert result["diff"]["sections_added"]
    assert result["diff"]["sections_changed"] == result["diff"]["sections_removed"] == []
    added = BeautifulSoup(project.page("product/scope.html"), "lxml").select('section[data-rev="2"]')
    assert {section["data-origin"] for section in added} == {"lead@2026-05-13T10:42:00Z"}
    assert "OAuth" in "".join(section.text for section in added)
    assert project.requirement("5s") != project.requirement("OAuth")
    superseded = project.get(f"/requirements/{excluded['id']}")
    assert superseded["status"] == "removed"
    assert project.requirement("OAuth")["id"] in superseded["superseded_by"]
    assert site_faults(project.folder / "prd") == []


def test_dropping_sign_in_stops_for_a_person(either):
    project = either.project("用户可以新增待办事项。", "用户可以用邮箱和密码登录。")
    project.say("再加 GitHub OAuth 登录。")
    before = project.texts

    with project.events() as events:
        result = run_pm(project, "incremental", "砍掉登录,做成完全匿名")
        heard = {name: data for _, name, data in until(events, "agent.done")}

    assert (result["ok"], result["outcome"], result["prd_rev"]) == (True, "conflict", 2)
    assert (result["has_conflict"], result["files_written"]) == (True, ["prd/index.html"])
    named = [project.requirement("邮箱")["id"], project.requirement("OAuth")["id"]]
    assert result["intervention"]["requirement_ids"] == named
    options = [option["id"] for option in result["intervention"]["options"]]
    assert options[:2] == ["replace", "keep"]
    # Only the rules engine offers further readings. With a model, a person gives one in words.
    assert len(options) >= 3 or result["engine"] != "rules"
    assert heard["human_intervention_needed"]["reason"] == "prd_conflict"
    (aside,) = BeautifulSoup((project.folder / "prd/index.html").read_text(), "lxml").select("aside[data-conflict]")
    assert all(words in aside.text for words in ("砍掉登录", "邮箱和密码", "OAuth"))
    assert "prd_conflict" in [entry["kind"] for entry in project.items("/timeline")]
    assert project.texts == before
    assert site_faults(project.folder / "prd") == []


def test_the_background_keeps_the_paragraphs_of_the_brief(server):
    paragraphs = ["Our workshop lends tools. The list is on paper.", "Last year a tenth of the tools went missing."]
    project = server.project("# Background", "\n\n".join(paragraphs), "# Loans", "Members can borrow a tool.")

    shown = BeautifulSoup(project.page("product/background.html"), "lxml").select("p.prose")

    assert [one.text for one in shown] == paragraphs
