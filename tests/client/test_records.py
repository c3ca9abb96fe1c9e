"""Commands that read, or change something without a run."""

import io
import json
import zipfile

import pytest

from tests.support.access import issue
from tests.support.devloop import running

LISTS = ("projects", "inbox", "requirements", "stories", "units", "changes", "adrs", "timeline")


def test_each_list_has_a_line_for_each_record_and_each_record_can_be_shown(shop, devloop):
    for name in LISTS:
        rows = devloop(name).rows
        assert len(rows) == len(devloop.json(name)) > 0, name
        if name not in ("inbox", "timeline"):
            assert rows[-1][0] in devloop(name, "show", rows[-1][0]).out


def test_one_of_several_projects_must_be_named(shop, devloop):
    devloop("projects", "create", "second", "--name", "第二个")

    assert "second (第二个)" in devloop("units", code=1).err
    assert f"--project {shop.pid}" in devloop("inbox").err
    assert devloop.json("units", "--project", "second") == []


def test_a_client_holds_ids_to_the_servers_rule(devloop):
    assert "is not an id" in devloop("units", "--company", "acme\n", code=1).err


def test_a_search_needs_every_word(shop, devloop):
    assert [row[-1] for row in devloop("requirements", "search", "ORDERS", "export").rows] == [
        "Customers can export their orders."
    ]
    assert devloop("requirements", "search", "orders", "logins").out == ""


@pytest.mark.parametrize(("verb", "status"), [("sign-off", "shipped-final"), ("abandon", "abandoned"), ("purge", None)])
def test_closing_a_project_without_a_terminal_takes_yes(server, devloop, verb, status):
    project = devloop.at(server.project("Users can log in."))

    assert "Add --yes" in devloop("projects", verb, project.pid, code=1).err
    assert project.get()["status"] == "active"
    devloop("projects", verb, project.pid, "--yes")

    assert project.request("GET").json()["status"] == (status or 404)


def test_a_change_goes_from_draft_to_archive(shop, devloop):
    assert devloop.json("changes", "approve")["status"] == "ready"
    assert "passed" in devloop("changes", "verify", code=1).err
    shop.pass_all_units()
    devloop("changes", "verify", "--note", "CI is green.")

    assert "added" in devloop("changes", "sync", "--dry-run").out
    assert shop.get("/changes/change-001")["status"] == "verified"
    devloop("changes", "sync")
    assert devloop("changes", "archive").out == "change-001 is archived.\n"
    assert "[x]" in devloop("changes", "show", "--file", "tasks.md").out


def test_a_change_that_is_not_valid_is_not_approved(shop, devloop):
    assert shop.request("PUT", "/changes/change-001/files/proposal.md", json={"text": "Trust me."}).is_success

    assert "is not valid" in devloop("changes", "approve", code=1).out
    assert shop.get("/changes/change-001")["status"] == "draft"


def test_a_cancelled_change_can_be_read_and_reopened(shop, devloop):
    devloop("changes", "cancel")

    assert "cancelled" in devloop("changes", "show").out
    assert devloop.json("changes", "reopen")["status"] == "draft"


def test_a_unit_is_cancelled_and_retried(shop, devloop):
    assert devloop("units", "cancel", "U-001").out == "U-001 is failed.\n"
    assert devloop("units", "retry", "U-001").out == "U-001 is pending.\n"


def test_a_unit_is_edited_and_its_edit_is_confirmed_after_its_requirement_changes(shop, devloop):
    unit = shop.unit_of("failed logins")
    edit = ("units", "edit", key := unit["id"])
    assert "nothing to change" in devloop(*edit, code=1).err
    assert "contract is the same" in devloop(*edit, "--title", "Lockout", "--no-dependencies").out

    edited = devloop.json(*edit, "--title", "Locks", "--check", "It ends.", "--entity", "Lock", "until: date; n: int")
    assert (edited["title"], edited["depends_on"], edited["contract"]["checks"]) == ("Locks", [], ["It ends."])
    assert edited["contract"]["data"] == [{"name": "Lock", "fields": ["until: date", "n: int"]}]

    shop.edit(unit["requirement_ids"][0], text="Lock an account after 3 failed logins.")
    shop.settled()
    shown = devloop("units", "show", key).out
    assert ("Needs review" in shown, "approval change-" in shown) == (True, True)
    assert devloop.json("units", "confirm", key)["needs_review"] is False


def test_adrs_are_decided_by_their_ids_or_their_actions(shop, devloop):
    shop.say("The front end must use React.")
    shop.settled()

    devloop("adrs", "accept", "A-001")
    devloop("adrs", "deny", "ADR-002")

    assert [row[1] for row in devloop("adrs").rows] == ["accepted", "rejected"]
    assert "ADR-001 is accepted" in devloop("adrs", "deny", "ADR-001", code=1).err


def test_an_approval_with_no_forge_fails_and_names_the_way_without_one(shop, devloop):
    said = devloop("adrs", "approve", "ADR-001", code=1).out

    assert ("No repository is set" in said, "devloop adrs accept ADR-001" in said) == (True, True)
    assert "devloop adrs show ADR-001" in devloop("inbox").err


def test_the_module_map_is_edited_as_a_file_and_a_stale_copy_is_refused(shop, devloop, tmp_path):
    copy = json.loads(devloop("architecture", "get-map").out)
    copy["modules"].append({"name": "审计", "responsibility": "Keeps the trail."})
    (file := tmp_path / "map.json").write_text(json.dumps(copy, ensure_ascii=False), encoding="utf-8-sig")

    assert "审计" in devloop("architecture", "set-map", file).out
    devloop("architecture", "set-map", file, code=1)

    file.write_text(devloop("architecture", "get-map", 1).out)
    assert "审计" not in devloop("architecture", "set-map", file).out


@pytest.mark.parametrize("content", [b"", b"[]", b"\xff\xfe{", b'{"modules": NaN}', b'{"a": "\\ud800"}', b"[" * 99999])
def test_a_broken_map_is_refused_by_its_name(devloop, tmp_path, content):
    (file := tmp_path / "map.json").write_bytes(content)

    assert "map.json" in devloop("architecture", "set-map", file, code=1).err


def test_an_export_takes_its_format_from_its_name_and_overwrites_nothing(shop, devloop, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    devloop("export")
    for name in ("prd.html", "prd.md", "prd.csv"):
        devloop("export", name)
        assert "Customers can export their orders." in (tmp_path / name).read_text()

    assert "prd/index.html" in zipfile.ZipFile(io.BytesIO((tmp_path / f"{shop.pid}.zip").read_bytes())).namelist()
    assert "--force" in devloop("export", "prd.md", "--format", "csv", code=1).err
    assert (tmp_path / "prd.md").read_text().startswith("# ")


def test_a_repository_that_the_server_offers_is_linked_and_unlinked(devloop, tmp_path):
    (checkout := tmp_path / "code/acme/till").mkdir(parents=True)
    (checkout / "orders.py").write_text("def export_orders(): ...\n")
    with running(tmp_path / "data", DEVLOOP_CODE_DIR=str(tmp_path / "code")) as server:
        devloop.at(server.project(company="acme"))

        assert devloop("projects", "link").rows == [["till"]]
        devloop("projects", "link", "till")
        assert devloop.json("projects", "show")["repository"]["name"] == "till"
        devloop("projects", "unlink")
        assert devloop.json("projects", "show")["repository"] is None


def test_a_convention_is_listed_and_forgotten(server, devloop):
    devloop.at(server.project("Users can log in.", "We always use PostgreSQL."))

    ((key, *_),) = devloop("memory").rows
    devloop("memory", "forget", key)

    assert devloop.json("memory") == []


def test_a_token_gives_the_company_and_the_role(shop, devloop, monkeypatch):
    monkeypatch.delenv("DEVLOOP_COMPANY")
    monkeypatch.setenv("DEVLOOP_TOKEN", issue(shop.server, "viewer", shop.cid)["secret"])

    assert devloop.json("projects", "show")["pid"] == shop.pid
    assert "needs the role developer" in devloop("send", "Users can log in.", code=1).err
    assert devloop("doctor").rows[0][:2] == ["access", "warning"]
