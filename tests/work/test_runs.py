import json
import re
from pathlib import Path

import pytest

from devloop_cli.work.environment import allowed
from tests.support.devloop import eventually
from tests.work.checkout import CODE, UNITS, Checkout, designed, is_alive

PLACEHOLDER_CODER = Path(__file__).parents[2] / "examples/placeholder-coder.sh"


def test_three_units_pass_and_after_a_requirement_changes_only_its_unit_runs(shop):
    summary = shop.work("--json", verify='test -s "$DEVLOOP_UNIT.txt" && touch litter && echo All good')

    assert (summary["outcome"], shop.statuses, shop.runs) == ("done", ["passed"] * 3, UNITS)
    assert shop.note("U-003.files").split() == ["README.md", "U-001.txt", "U-002.txt"]
    assert shop.files() == ["README.md", "U-001.txt", "U-002.txt", "U-003.txt"]
    evidence = {"branch": shop.branch("U-003"), "commit": shop.git("rev-parse", shop.product)}
    assert shop.project.units["U-003"]["evidence"] == evidence | {"attempts": 1, "output": "All good"}

    changed = shop.project.unit_of("create an order")["id"]
    shop.project.edit(shop.project.requirement("create an order")["id"], text="Customers can create an order by phone.")
    shop.project.settled()
    shop.project.approve_change()
    said = shop.work()

    assert shop.runs == [*UNITS, changed]
    assert shop.note(f"{changed}.files").split() == shop.files()
    assert "by phone" in shop.text(f"{changed}.txt")
    assert "use no DevLoop tool to claim" in shop.text(f"{changed}.txt")
    assert f"holds 3 units, verified together. To take it: git merge {shop.product}" in said
    assert "Passed before a dependency changed, and not redone: U-003." in said


def test_a_removal_unit_finds_the_code_that_it_takes_out(shop):
    shop.work()
    gone = shop.project.unit_of("cancel an order")["id"]
    shop.project.remove(shop.project.requirement("cancel an order")["id"])
    shop.project.settled()
    shop.project.approve_change()

    summary = shop.work("--json", run=f"rm {gone}.txt")

    assert [shop.project.units[one["id"]]["removes"] for one in summary["worked"]] == [gone]
    assert shop.files() == ["README.md", *(f"{key}.txt" for key in UNITS if key != gone)]


def test_a_retry_reads_what_the_verification_printed(shop):
    shop.work(verify='grep -q "Expected 4[2]" "$DEVLOOP_UNIT.txt" || { echo Expected $((6 * 7)); false; }')

    assert shop.runs == sorted(UNITS * 2)
    assert shop.project.units["U-001"]["evidence"]["attempts"] == 2


def test_a_unit_that_keeps_failing_is_exhausted_and_stays_out_of_the_product(shop):
    noisy = r"head -c 30000000 /dev/zero | tr '\0' x; printf '\033[31m\0\377 the end'; exit 7"
    summary = shop.work("--json", "--attempts", 2, verify=noisy, code=3)

    (asked,) = shop.project.items("/interventions")
    evidence = shop.project.units["U-001"]["evidence"]
    assert (asked["reason"], evidence["attempts"], shop.runs) == ("unit_exhausted", 2, ["U-001"] * 2)
    assert "exited with 7" in asked["detail"]
    assert evidence["output"].endswith("xx\ufffd the end")
    assert summary["product"]["commit"] is None
    assert "U-001.txt" in shop.files(evidence["branch"])
    logs = [log.read_bytes() for log in Path(summary["logs"]).glob("U-001/*verify.log")]
    assert [(len(log) < 11_000_000, log.endswith(b"the end")) for log in logs] == [(True, True)] * 2


def test_a_blocked_agent_asks_and_goes_on_from_its_work_with_the_answer(shop):
    said = shop.work(run='touch begun; echo "Which version?" > DEVLOOP_BLOCKED.md', code=3)
    assert "is blocked until a person answers or retries it: Which version?" in said
    (asked,) = shop.project.items("/interventions")
    assert (asked["reason"], asked["detail"]) == ("unit_blocked", "Which version?")

    shop.project.decide(asked, text="The back end must keep backups for 30 days.")
    shop.project.settled()
    shop.project.approve_change()
    shop.work()

    assert "Answered: The back end must keep backups" in shop.text("U-001.txt")
    assert [name for name in shop.files() if not name.startswith("U-")] == ["README.md", "begun"]


def test_an_agent_that_changes_nothing_passes_only_if_it_says_why(shop):
    lazy = 'if [ "$DEVLOOP_UNIT" = U-001 ]; then echo It is there. > DEVLOOP_UNCHANGED.md; fi'
    shop.work("--attempts", 1, run=f"git commit --allow-empty -m Nothing; {lazy}", code=3)

    first, second, _ = shop.project.units.values()
    assert (first["status"], first["detail"]) == ("passed", "The agent found nothing to change. It is there.")
    assert (second["status"], "changed nothing" in second["detail"]) == ("blocked", True)
    assert shop.files() == ["README.md"]


def test_the_time_limit_ends_the_command_and_its_children(shop):
    stubborn = """(trap '' TERM; exec sleep 600) & echo $! > "$SEEN/pid"; wait"""
    shop.work("--timeout", 1, "--attempts", 1, run=stubborn, code=3)

    assert shop.project.units["U-001"]["detail"] == "The agent ran out of time."
    eventually(lambda: not is_alive(shop.note("pid").strip()))


def test_a_mistyped_command_costs_no_unit(shop):
    assert "The --run command could not be started" in shop.work(run="no-such-agent", code=1)
    assert (shop.statuses, shop.project.items("/interventions")) == (["pending"] * 3, [])


@pytest.mark.parametrize("command", [{"run": "exit 9"}, {"verify": "mkae test"}])
def test_a_command_that_always_fails_stops_the_runner(server, tmp_path, command):
    with Checkout(designed(server, {}), tmp_path) as shop:
        assert "failed on 3 units in a row" in shop.work("--watch", "--attempts", 1, code=1, **command)


def test_hostile_text_stays_text_and_credentials_stay_with_the_runner(shop):
    trap = shop.seen / "trap"
    text = f"Customers can cancel an order $(touch {trap}) with `touch {trap}`; \"x\" 'y' within 2 hours."
    key = shop.project.unit_of("cancel an order")["id"]
    shop.project.edit(shop.project.requirement("cancel an order")["id"], text=text)
    shop.project.settled()
    title = f"--x ../../$(touch {trap}) \x9b31m closes #1"
    edit = {"contract_hash": shop.project.units[key]["contract_hash"], "title": title}
    assert shop.project.request("PATCH", f"/units/{key}", json=edit).is_success
    shop.project.approve_change()
    secrets = {"DEVLOOP_FORGE_TOKEN": "secret-forge", "COPY": "secret-forge", "GH_TOKEN": "secret-hub"}

    spy = 'env >> "$SEEN/env"'
    said = shop.work("--keep-env", "GL_TOKEN", run=f"{spy}; {CODE}", verify=spy, GL_TOKEN="wanted", **secrets)

    assert not trap.exists()
    assert f"$(touch {trap}) with `touch {trap}`" in shop.text(f"{key}.txt").replace("\\", "")
    assert ("$(touch" in said, "\x9b" in said) == (True, False)
    assert "closes #1" not in shop.git("log", shop.product)
    names = {line.partition("=")[0] for line in shop.note("env").splitlines()}
    assert {one for one in names if one.startswith("DEVLOOP_")} == {
        "DEVLOOP_UNIT",
        "DEVLOOP_ATTEMPT",
        "DEVLOOP_CONTEXT",
    }
    assert ("secret-" in shop.note("env"), "GL_TOKEN" in names) == (False, True)
    assert all(re.fullmatch(r"main|devloop/[\w-]+/[\w-]+", one) for one in shop.git("branch").replace("*", "").split())


def test_watching_takes_units_once_they_are_approved(server, tmp_path):
    with Checkout(designed(server, {}, approve=False), tmp_path) as shop:
        runner = shop.start("--watch", "--json", run=f"sh '{PLACEHOLDER_CODER}'")
        assert json.loads(runner.stdout.readline())["queue"]["waiting"] == {"approval": 3}
        shop.project.approve_change()

        next(line for line in runner.stdout if json.loads(line)["outcome"] == "done")

        assert shop.files() == ["README.md", *(f"placeholders/{key}.md" for key in UNITS)]
        assert shop.text("placeholders/U-001.md").startswith("PLACEHOLDER")


def test_a_wrong_start_names_the_way_out(shop):
    assert "is not an id" in shop.work("--project", "../x", code=1)
    assert "Run it in the git repository" in shop.work(within="../seen", code=1)
    assert "no remote origin" in shop.work("--pull-request", code=1)
    assert shop.statuses == ["pending"] * 3


def test_unfinished_work_counts_only_for_the_contract_that_it_was_done_for(shop):
    ask = 'echo "$DEVLOOP_UNIT" >> begun; echo "Is that right?" > DEVLOOP_BLOCKED.md'
    shop.work(run=ask, code=3)
    shop.project.post("/units/U-001/retry")
    shop.work(run=f'[ "$DEVLOOP_UNIT" = U-001 ] || {{ {ask}; }}', code=3)
    assert shop.statuses == ["passed", "blocked", "pending"]

    shop.project.edit(shop.project.units["U-002"]["requirement_ids"][0], text="Customers can create an order by phone.")
    shop.project.settled()
    shop.project.approve_change()
    shop.work("--attempts", 1, run="true", code=3)

    assert "changed nothing" in shop.project.units["U-002"]["detail"]
    assert shop.text("begun") == shop.text("begun", shop.branch("U-002")) == "U-001"


def test_failed_work_on_a_contract_that_was_taken_back_is_set_aside_and_never_ships(shop):
    project = shop.project
    shop.work()
    (key,), passed = project.units["U-003"]["requirement_ids"], project.units["U-003"]["evidence"]

    def limit(hours):
        project.edit(key, text=f"Customers can cancel an order within {hours} hours.")
        project.settled()
        project.approve_change()

    limit(48)
    shop.work("--attempts", 1, run="touch 48-hours", verify="false", code=3)
    limit(2)
    assert (shop.statuses, project.units["U-003"]["evidence"]) == (["passed"] * 3, passed)
    project.post("/units/U-003/retry")
    said = shop.work(run="touch redone")

    assert {"redone", "48-hours"} & set(shop.files()) == {"redone"}
    assert "48-hours" in shop.files(re.search(r"It is now (\S+)\.", said)[1])


def test_a_project_that_takes_an_earlier_ones_id_builds_on_none_of_its_work(shop):
    project = shop.project
    shop.work("--attempts", 1, run='touch "old-$DEVLOOP_UNIT"', verify="test ! -e old-U-002", code=3)
    assert project.request("DELETE", params={"confirm": project.pid}).is_success
    designed(project.server, {}, company=project.cid, pid=project.pid)

    said = shop.work()

    assert shop.files() == ["README.md", *(f"{key}.txt" for key in UNITS)]
    assert "old-U-001" in shop.files(re.search(r"earlier project\. It is now (\S+)\.", said)[1])


def test_with_no_project_named_it_takes_the_only_one_or_lists_them(shop):
    assert f"Building {shop.project.pid} on main." in shop.work(DEVLOOP_PROJECT="")

    shop.project.server.project(company=shop.project.cid, pid="other", name="Two\x9b31m")

    assert "other (Two31m)" in shop.work(DEVLOOP_PROJECT="", code=1)


def test_only_the_agent_gets_its_key_and_nobody_gets_other_secrets(shop):
    others = {
        "AWS_SECRET_ACCESS_KEY": "cloud-1234",
        "DATABASE_URL": "postgres://shop:cloud-9@db/shop",
        "PGPASSWORD": "cloud",
    }

    shop.work(run=f'env >> "$SEEN/agent"; {CODE}', verify='env >> "$SEEN/tests"', CURSOR_API_KEY="mine-12345", **others)

    assert ("mine-12345" in shop.note("agent"), "mine-12345" in shop.note("tests")) == (True, False)
    assert [name for name in others if f"{name}=" in shop.note("agent") + shop.note("tests")] == []


@pytest.mark.parametrize(("ending", "code"), [("true", 0), ("false", 3)])
def test_what_the_verification_printed_is_stored_without_secrets(shop, ending, code):
    verify = f'echo "signed in as $SHOP_TOKEN; password=hunter2; 7 tests"; {ending}'

    shop.work("--keep-env", "SHOP_TOKEN", "--attempts", 1, verify=verify, code=code, SHOP_TOKEN="plainwords")

    stored = str((shop.project.units, shop.project.items("/interventions")))
    assert ("7 tests" in stored, "plainwords" in stored, "hunter2" in stored) == (True, False, False)


def test_a_password_that_is_a_common_word_does_not_take_the_path_with_it():
    given = {"POSTGRES_PASSWORD": "postgres", "PATH": "/usr/lib/postgresql/bin"}
    assert list(allowed(given, (), for_agent=False)) == ["PATH"]


def test_a_variable_is_passed_only_if_every_command_needs_it_or_the_person_names_it():
    given = dict.fromkeys(["HOME", "LC_ALL", "STRIPE_LIVE", "SLACK_HOOK", "AWS_PROFILE", "AWS_REGION", "PORT"], "x")

    assert list(allowed(given, (), for_agent=True)) == ["HOME", "LC_ALL"]
    assert given.keys() - allowed(given, ("AWS_*", "PORT"), for_agent=False).keys() == {"STRIPE_LIVE", "SLACK_HOOK"}


@pytest.mark.parametrize("name", ["GH_BOTPAT", "GITLAB_DEPLOYPAT", "GITEA_TOKEN", "CI_JOB_TOKEN"])
def test_a_forges_token_is_withheld_however_its_name_is_joined(name):
    assert allowed({name: "x"}, (), for_agent=True) == {}
