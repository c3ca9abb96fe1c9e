"""The commands that lead an agent through the work."""

import json
import re
import shlex
import subprocess

import pytest

from tests.support.agent import answer_all, next_draft
from tests.support.author import assume, author, reply_to
from tests.support.devloop import command
from tests.support.front import Front, Reply
from tests.support.standin import BAD_KEY

BOOK = "Members can book a class."
HEAVY = {"pydantic", "httpx2", "rich", "asyncio", "cyclopts", "ssl"}


def suggested(text, words):
    """The arguments of the printed command that holds the words."""
    return shlex.split(next(line for line in re.findall("`devloop (.*?)`", text) if words in line))


@pytest.fixture
def drafted(server, devloop):
    """A project on the agent engine, whose first draft is open."""
    project = devloop.at(server.project(engine="agent", handoff="auto"))
    assert devloop("send", BOOK).out.startswith("# Draft d-")
    return project


@pytest.fixture
def repository(tmp_path):
    """Gives a function that runs `devloop` in a repository that `init` has set up."""
    subprocess.run(["git", "init", "-q", root := tmp_path / "gym"], check=True)

    def run(*arguments, code=0, **options):
        done = command(*arguments, cwd=root, XDG_CACHE_HOME=str(tmp_path / "cache"), **options)
        assert done.returncode == code, done.stdout + done.stderr
        return done

    run("init")
    yield run
    run("stop")


def test_in_a_repository_each_command_says_what_comes_next_until_the_specs_are_current(repository, tmp_path):
    def light(*arguments, **options):
        done = repository(*arguments, PYTHONPROFILEIMPORTTIME="1", **options)
        assert not HEAVY & {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        return done.stdout

    assert "no brief yet" in light("next")
    step = json.loads(light("send", "-", "--json", stdin=BOOK))["next"]
    while step["kind"] == "draft":
        step = json.loads(light("answer", step["id"], "-", "--json", stdin=json.dumps(reply_to(step["draft"]))))
    said = repository(*suggested(step["text"], "approve")).stdout
    while "units claim" in said:
        package = repository(*suggested(said, "claim")).stdout
        said = repository(*suggested(package, "report")).stdout
    finished = repository(*suggested(said, "finish")).stdout

    assert "Nothing to do now" in finished
    assert any(BOOK in spec.read_text() for spec in (tmp_path / "gym/openspec/specs").rglob("spec.md"))
    change = json.loads(repository("changes", "show", "--json").stdout)
    assert (change["status"], change["approved_by"]) == ("archived", "user (relayed by a coding agent)")
    assert "There is no draft d-0" in repository("answer", "d-0", "-", stdin="{}", code=1).stderr
    assert json.loads(light("send", f"{BOOK}\n" * 400, "--json"))["call_id"]


def test_a_faulty_reply_gets_its_faults_and_the_draft_stays_open(drafted, devloop, tmp_path):
    draft, file = next_draft(drafted), tmp_path / "reply.json"

    for content, words in (
        (b'{"a": ', "not JSON"),
        (b"[]", "not an object"),
        (b"\xff", "UTF-8"),
        (b'{"a":NaN}', "JSON"),
    ):
        file.write_bytes(content)
        assert words in devloop("answer", draft["id"], file, code=1).err
    assert "No such file" in devloop("answer", draft["id"], tmp_path / "none.json", code=1).err
    file.write_text("{}")
    lines = devloop("answer", draft["id"], file, code=1).out.splitlines()
    faults = devloop.json("answer", draft["id"], file, code=1)["faults"]

    assert lines[1:-1] == [f"- {fault}" for fault in faults]
    assert devloop.json("next")["id"] == draft["id"]


@pytest.mark.parametrize(("form", "encoding"), [("```json\n{}\n```\n", "utf-8-sig"), ("{}", "utf-16")])
def test_a_reply_may_have_a_byte_order_mark_and_a_fence(drafted, devloop, tmp_path, form, encoding):
    draft, file = next_draft(drafted), tmp_path / "reply.json"
    file.write_text(form.format(json.dumps(reply_to(draft))), encoding=encoding)

    said = devloop("answer", draft["id"], file, "--project", drafted.pid).out

    assert suggested(said, "answer") == ["answer", next_draft(drafted)["id"], "FILE", "--project", drafted.pid]


def test_no_command_hangs_on_a_run_that_waits_for_a_draft(drafted, devloop):
    answer_all(drafted)
    assert "# Draft" in devloop("requirements", "edit", "R-001", "Members can book two classes.").out
    assert "waits behind an earlier run" in devloop("send", "Coaches can publish a timetable.").out
    assert devloop.json("send", "Coaches can cancel a class.")["outcome"] == "awaiting_draft"
    assert f"devloop next {next_draft(drafted)['id']}" in devloop("inbox").err
    assert "# Draft" in devloop("design", "--ddd").out


def test_a_cancelled_run_is_resumed_to_its_draft(drafted, devloop):
    hint = devloop("cancel", next_draft(drafted)["call_id"]).out.split("devloop ")[1].split()

    assert devloop(*hint).out.startswith("# Draft")


def test_a_folder_whose_run_waits_for_a_draft_says_how_to_serve_it(tmp_path):
    done = command("draft", BOOK, "--out", tmp_path, DEVLOOP_ENGINE="agent")

    assert (done.returncode, f"devloop up --data-dir {tmp_path}" in done.stdout) == (3, True), done.stderr


def test_redraft_moves_a_project_to_the_agent(shop, devloop):
    said = devloop.json("redraft", "--engine", "agent")

    assert (shop.get()["engine"], said["next"]["kind"]) == ("agent", "draft")


def test_the_handoff_is_accepted_and_a_change_approved_only_as_it_was_shown(server, devloop):
    project = devloop.at(server.project(BOOK))
    shown = devloop("decide", "handoff", "accept").out
    project.request("PUT", "/changes/change-001/files/design.md", json={"text": "Use a queue."})

    assert "has been revised" in devloop(*suggested(shown, "approve"), code=1).err
    again = suggested(devloop("next").out, "approve")
    assert "send feedback" in devloop(*again[:2], "no", code=1).err
    assert project.get("/changes/change-001")["status"] == "draft"
    assert "can be built" in devloop(*again).out
    assert project.get("/changes/change-001")["approved_by"] == "user"


def test_several_ids_take_one_answer_or_none_is_sent(shop, devloop):
    shop.say("Lock an account after 3 failed logins.")
    shop.say("Data is stored in MongoDB.")
    ids = ",".join(conflict["id"] for conflict in shop.items("/interventions"))

    assert "waits for no decision" in devloop("decide", f"{ids},Q-99", "keep", code=1).err
    assert "not on offer for change-001" in devloop("decide", f"{ids},change-001", "keep", code=1).err
    assert len(shop.items("/interventions")) == 2
    devloop("decide", ids, "replace", "--relayed")

    assert shop.items("/interventions") == []
    assert shop.requirement("MongoDB")


def test_a_review_is_answered_line_by_line(shop, devloop):
    key = shop.say("Lock an account after 3 failed logins. Data is stored in MongoDB.")["intervention"]["id"]

    assert "2. reword" in devloop("decide", key, code=3).out
    assert "no answer: 2" in devloop("decide", key, "1=accept", code=1).err
    devloop("decide", key, "1=Lock an account after 4 failed logins.; rest=refuse")

    assert (bool(shop.requirement("4 failed")), bool(shop.requirement("PostgreSQL"))) == (True, True)


@pytest.fixture
def asked(drafted):
    """Its first change waits for approval, with two questions."""

    def ask(reply, _):
        assume(reply, "Members sign in by email.", "How do members sign in?", "N98")
        assume(reply, "Bookings are kept for a year.", "How long are bookings kept?")

    answer_all(drafted, plan=ask)
    return drafted


def test_the_person_is_asked_once_about_the_questions_and_the_change(asked, devloop):
    shown = devloop("next").out
    assert "Q-01 How do members sign in? Proposed: Members sign in by email." in shown
    assert shown.count("Members sign in by email.") == 1

    said = devloop(*suggested(shown, "approve")).out

    ids = ", ".join(asked.requirement(words)["id"] for words in ("by email", "for a year"))
    assert (f"PRD: {ids} confirmed." in said, "can be built" in said) == (True, True)
    assert asked.items("/interventions") == []
    assert not asked.requirement("for a year")["inferred"]


def test_unanswered_questions_hold_nothing_up_once_the_change_is_approved(asked, devloop):
    said = devloop("decide", "change-001", "approve").out
    assert "can be built" in said
    assert "proposed answers stand: Q-01, Q-02" in said

    devloop("send", "Coaches can publish a timetable.")
    answer_all(asked)

    assert [item["id"] for item in devloop.json("next")["items"]] == ["change-002"]


def test_another_answer_revises_the_change_which_is_shown_with_the_questions_that_are_left(asked, devloop):
    devloop("decide", "Q-01", "no")
    answer_all(asked)

    assert "Members sign in by email." not in asked.texts.values()
    assert [item["id"] for item in devloop.json("next")["items"]] == ["Q-02", "change-002"]
    assert "waits for no decision" in devloop("decide", "change-001", "approve", code=1).err
    assert "# Draft" in devloop("decide", "Q-02", "Keep them for two years.").out


def test_a_stopped_run_is_resumed_or_dismissed_as_next_says(claude, devloop):
    project = devloop.at(claude.project())
    claude.model.respond = lambda _: BAD_KEY
    devloop("send", "Members can rate a class.", code=1)
    assert "no brief yet" in devloop(*suggested(devloop("next").out, "dismiss")).out
    devloop("send", BOOK, code=1)
    claude.model.respond = author

    assert "decide handoff accept" in devloop(*suggested(devloop("next").out, "resume")).out
    assert list(project.texts.values()) == [BOOK]


def test_a_report_needs_the_lease_and_what_was_built_and_a_failed_unit_can_be_retried(shop, devloop):
    assert "approve" in devloop("units", "claim").out
    shop.approve_change()
    claimed = devloop.json("units", "claim")
    report = ("units", "report", key := claimed["unit_id"])

    assert "really built" in devloop(*report, "passed", "--lease", claimed["lease"], code=1).err
    assert "holds the lease" in devloop(*report, "failed", "--lease", "another", code=1).err
    assert "renewed" in devloop(*report, "running", "--lease", claimed["lease"]).out
    failed = devloop(*report, "failed", "--lease", claimed["lease"], "--detail", "- No database.").out
    assert "have not passed" in devloop("changes", "finish", code=1).err
    devloop(*suggested(failed, "retry"))

    assert shop.units[key]["status"] == "pending"


def test_next_tells_of_a_missing_or_foreign_server_and_follows_no_redirect(devloop, port):
    assert "No DevLoop answers" in devloop("next", "--url", f"http://127.0.0.1:{port}", code=1).err
    assert "is not an address" in devloop("next", "--url", "localhost:3010", code=1).err
    with Front(lambda _: Reply(302, b"", {"Location": f"http://127.0.0.1:{port}/"})) as other:
        assert "answered 302" in devloop("next", "--url", other.url, code=1).err
