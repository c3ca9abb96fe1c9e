import json

import pytest
from pydantic import ValidationError

from devloop.contracts.commands import EditStory
from devloop_gateway import problems
from tests.support.devloop import Project

BAD_IDS = ["../x", "a.>", "a b", "*", "", "x" * 65, "名", "-a", "a\n"]


def assert_problem(response, status, cause):
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    assert cause in response.json()["detail"]
    assert response.json()["remedy"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (" \n\t\u200b", "empty"),
        ("x" * 8001, "8,000"),
        ("a\x00b", "U+0000"),
        ("a\ud800b", ""),
        (7, "text"),
        (None, "text"),
    ],
    ids=["empty", "blank", "long", "nul", "surrogate", "number", "null"],
)
def test_bad_text_is_refused_and_creates_no_project(server, text, cause):
    body = {"pid": "p-bad", "company_id": "c-bad", "mode": "init", "feedback": {"text": text}}

    assert_problem(server.http.post("/_test/run-agent/pm", content=json.dumps(body)), 400, cause)
    assert Project(server, "c-bad", "p-bad").request("GET").status_code == 404


@pytest.mark.parametrize("field", ["pid", "company_id", "call_id"])
@pytest.mark.parametrize("bad", BAD_IDS)
def test_a_bad_id_is_refused_by_name(server, field, bad):
    body = {"pid": "p-bad", "company_id": "c-bad", "mode": "init", "feedback": {"text": "Build a chess clock."}}

    assert_problem(server.http.post("/_test/run-agent/pm", json=body | {field: bad}), 400, field)
    assert not (server.data / "companies/c-bad").exists()


@pytest.mark.parametrize("pid", ["a.%3E", "*", "..%2Fx", "%2E%2E", "a%20b"])
def test_a_bad_id_in_a_path_is_refused(server, pid):
    assert server.http.post(f"/projects/{pid}/requirement", json={"text": "Build it."}).status_code in (400, 404, 405)


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"null", b'{"text": "\xff"}', b"[" * 100_000], ids=range(6))
def test_a_malformed_body_is_refused_and_stores_nothing(server, body):
    project = server.project()

    assert_problem(project.request("POST", "/requirement", content=body), 400, "")
    assert len(project.items("/timeline")) == 1


def test_a_body_past_the_limit_is_refused(server):
    assert_problem(server.project().request("POST", "/requirement", json={"text": "x" * 300_000}), 413, "8,000")


@pytest.mark.parametrize(
    ("name", "content", "status", "cause"),
    [
        ("empty.md", b"", 400, "empty"),
        ("long.txt", b"word " * 200_001, 413, "1,000,000"),
        ("tool.exe", b"MZ\x90\x00", 400, "tool.exe"),
        ("broken.docx", b"PK\x03\x04 and no more", 400, "damaged"),
    ],
    ids=["empty", "long", "unknown", "damaged"],
)
def test_a_bad_document_is_refused_and_stores_nothing(server, name, content, status, cause):
    project = server.project()

    assert_problem(project.request("POST", "/documents", files={"file": (name, content)}), status, cause)
    assert len(project.items("/timeline")) == 1


@pytest.mark.parametrize("sent", [{"json": {"file": "x"}}, {"files": {"other": ("a.md", b"Build it.")}}, {}])
def test_an_upload_with_no_file_is_refused(server, sent):
    assert_problem(server.project().request("POST", "/documents", **sent), 400, "")


def test_a_call_id_cannot_be_used_for_another_text(server):
    project = server.project()
    project.say("Members can book a class.", call_id="one")

    response = project.request("POST", "/requirement", json={"text": "Members can swim.", "call_id": "one"})

    assert_problem(response, 409, "another request")


def test_feedback_for_an_unknown_project_is_not_found(server):
    body = {"pid": "p-none", "mode": "incremental", "feedback": {"text": "Add CSV export."}}

    assert_problem(server.http.post("/_test/run-agent/pm", json=body), 404, "p-none")


@pytest.mark.parametrize("path", ["../timeline.ndjson", "..%2F..%2Fx", "nothing.html", "index.html?rev=9"])
def test_only_the_sites_own_files_are_served(server, path):
    assert server.project("Members can book a class.").request("GET", f"/prd/{path}").status_code == 404


@pytest.mark.parametrize(
    ("fields", "errors"),
    [
        ({"criteria": []}, {"criteria": "needs 1 or more entries"}),
        ({"criteria": [" "], "title": 7}, {"title": "should be text", "criteria.0": "is empty"}),
        ({"criteria": ["a"] * 101}, {"criteria": "has 101 entries; the limit is 100"}),
        ({"base_rev": -1, "titel": "a"}, {"base_rev": "should be at least 0", "titel": "is not a known field"}),
    ],
)
def test_each_refused_field_is_named_once_in_plain_words(fields, errors):
    with pytest.raises(ValidationError) as refused:
        EditStory.model_validate({"base_rev": 1} | fields)

    assert {error.field: error.message for error in problems.describe(refused.value).errors} == errors
