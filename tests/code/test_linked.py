"""Projects that are linked to real git repositories, on a real server."""

import json
import os
import shlex
import shutil
from secrets import token_hex

import pytest

from tests.agent_tools.agents import over_http
from tests.code.linked import CODE, designed, hosting, link, modules, traced, with_code
from tests.support.devloop import checked, command, eventually
from tests.support.repos import Repo

FAILURE = """
Traceback (most recent call last):
  File "/ci/tests/test_orders.py", line 4, in test_cancel_order
    cancel_order(1)
  File "/ci/shop/orders/orders.py", line 7, in cancel_order
    raise ValueError(order)
ValueError: 1
"""


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with hosting(tmp_path_factory.mktemp("linked")) as server:
        yield server


@pytest.fixture(scope="module")
def shop(host):
    """For tests that only read."""
    return designed(host)


def found(project, words, **query):
    return [one["path"] for one in project.get("/code/search", q=words, **query)["hits"]]


def test_nothing_is_allowed_by_default(server):
    assert server.http.get("/repositories").json()["items"] == []


def test_a_company_can_link_only_its_own_folders_by_name(host, shop):
    project = with_code(host)
    own, theirs = project.repo.root.parent, shop.repo.root
    (own / "linked").symlink_to(theirs)
    (own / "pointing").mkdir()
    (own / "pointing/.git").write_text(f"gitdir: {theirs}/.git\n")
    (own / "borrowing").mkdir()
    (own / "borrowing/.git").symlink_to(theirs / ".git")
    (host.code / (twin := f"c-{token_hex(4)}")).symlink_to(theirs.parent)
    names = ["..", ".", f"../{shop.cid}/shop", str(theirs), "shop/shop", "shop/", "linked", "pointing", "borrowing"]

    statuses = {name: project.request("PUT", "/repository", json={"name": name}).status_code for name in names}

    assert statuses == dict.fromkeys(names, 404)
    assert {"name": "shop"} in (listed := host.http.get("/repositories", headers=project.headers).json()["items"])
    assert {one["name"] for one in listed} == {"shop"}
    assert host.http.get("/repositories", headers={"X-Company-Id": twin}).json()["items"] == []
    assert "linked to no repository" in project.request("GET", "/code").json()["detail"]


def test_the_first_design_starts_from_the_modules_that_exist(shop):
    drawn = modules(shop)

    assert drawn["orders"]["paths"] == ["shop/orders"]
    assert (drawn["orders"]["depends_on"], drawn["orders"]["stack"]) == (["catalog"], "Python")
    assert drawn["legacy"]["seeded"]
    assert shop.unit_of("cancel an order")["module"] == "orders"
    new = drawn[shop.unit_of("download an invoice")["module"]]
    assert (new["seeded"], new["paths"], new["stack"]) == (False, [], "Python")
    assert json.loads((shop.folder / "module-map.json").read_text())["modules"] == list(drawn.values())


def test_paths_survive_a_round_trip_and_a_rename_and_people_can_set_them(host):
    project = designed(host)
    drawn = modules(project)

    def put(entries):
        return project.request("PUT", "/module-map", json={"modules": list(entries.values())})

    checked(put(drawn))
    assert modules(project) == drawn
    renamed = drawn | {"legacy": {"name": "Fax", "replaces": ["legacy"]}}
    checked(put(renamed | {"catalog": drawn["catalog"] | {"paths": ["./shop/catalog/", "lib"]}}))
    project.say("Customers can repeat an order.")
    project.settled()

    now = modules(project)
    assert (now["Fax"]["paths"], now["Fax"]["seeded"]) == (["shop/legacy"], True)
    assert (now["catalog"]["paths"], now["catalog"]["edited"]) == (["shop/catalog", "lib"], ["paths"])
    assert project.unit_of("repeat an order")["module"] == "orders"
    assert put(now | {"Fax": now["Fax"] | {"paths": ["../other"]}}).status_code == 400
    assert put(now | {"Fax": now["Fax"] | {"paths": ["lib"]}}).status_code == 422


def test_linking_after_the_design_adds_paths_and_resets_no_unit(host):
    brief = "# Shop", "## Orders", "- Customers can create an order.", "- Customers can cancel an order."
    project = with_code(host, *brief)
    project.accept()
    project.pass_all_units()
    before = {key: (one["contract_hash"], one["status"]) for key, one in project.units.items()}

    assert link(project)["name"] == project.get("/repository")["name"] == "shop"

    assert {name: one["paths"] for name, one in modules(project).items()} == {"Orders": ["shop/orders"]}
    assert {key: (one["contract_hash"], one["status"]) for key, one in project.units.items()} == before
    checked(project.request("DELETE", "/repository"))
    assert project.request("GET", "/repository").status_code == 404
    assert project.request("GET", "/code/search?q=order").status_code == 404


def test_the_queries_know_the_projects_units_requirements_and_map(shop):
    unit = shop.unit_of("cancel an order")

    plan = shop.get("/code/tests", unit_id=unit["id"])
    (failure,) = shop.post("/code/diagnose", output=FAILURE)["failures"]
    context = checked(shop.request("GET", "/code/context", params={"unit_id": unit["id"], "format": "markdown"}))

    assert shop.get("/code/impact", requirement="Cancel an order")["files"][0]["path"] == "shop/orders/orders.py"
    assert [one["path"] for one in plan["tests"]] == ["tests/test_orders.py"]
    assert [one["criterion"] for one in plan["criteria"]] == unit["contract"]["acceptance_criteria"]
    assert failure["blamed"]["path"] == "shop/orders/orders.py"
    assert failure["requirements"][0]["id"] == shop.requirement("cancel an order")["id"]
    assert "def cancel_order" in context.text
    assert shop.get("/code/drift")["ok"]
    assert shop.request("GET", "/code/impact").status_code == 400
    assert shop.request("GET", "/code/tests?unit_id=U-999").status_code == 404


def test_pages_of_a_long_answer_add_up_to_all_of_it(shop):
    whole, paged, after = found(shop, "shop order product"), [], 0
    while after is not None:
        page = shop.get("/code/search", q="shop order product", limit=2, after=after)
        paged, after = paged + [one["path"] for one in page["hits"]], page["next"]

    assert len(whole) > 4
    assert paged == whole


def test_no_answer_shows_a_path_of_the_server_or_a_secret(host, shop):
    asked = ["", "/search?q=api key", "/impact?diff=nope", "/impact?diff=--output=x", "/drift", "/site/index.html"]
    asked += ["/site/modules.html", "/site/assets/site.js", "/context?requirement=api key", "/site/..%2f..%2fdata"]

    answers = [shop.request("GET", f"/code{path}") for path in asked]

    assert [one.status_code for one in answers] == [200, 200, 400, 400, 200, 200, 200, 200, 200, 404]
    assert "content-security-policy" in answers[5].headers
    told = "".join(one.text for one in answers) + json.dumps([shop.items("/timeline"), shop.get("/architecture")])
    assert "prices.py" in told
    assert str(host.home) not in told
    assert "hunter2" not in told


def test_a_context_package_lists_the_files_within_its_budget(shop):
    path = f"/units/{shop.unit_of('cancel an order')['id']}/context"

    roomy = shop.get(path)
    tight = shop.get(path, budget=max(200, roomy["tokens"] - 30))

    assert (roomy["files"][0]["path"], roomy["files"][0]["symbols"][0]) == ("shop/orders/orders.py", "cancel_order")
    assert "tests/test_orders.py" in [one["path"] for one in roomy["files"]]
    assert tight["tokens"] < roomy["tokens"]
    assert tight["omitted"] > 0
    assert traced(shop, "download an invoice") == {}
    assert traced(shop, "cancel an order")["tests/test_orders.py"] == ("test", "search")


def test_the_index_and_the_trace_follow_devloop_work_and_the_checkout_stays(host):
    project = designed(host)
    repo = project.repo
    project.approve_change()
    coder = (
        'echo "import shop.orders.orders  # zebra" > "shop/catalog/made_$DEVLOOP_UNIT.py"; ln -sf /etc/passwd leak.py'
    )
    settings = {"DEVLOOP_URL": host.url, "DEVLOOP_COMPANY": project.cid, "XDG_STATE_HOME": str(host.home / "state")}
    line = shlex.split(f"work --project {project.pid} --verify true --run {shlex.quote(coder)}")

    assert command(*line, cwd=repo.root, **settings).returncode == 0

    made = {key: f"shop/catalog/made_{key}.py" for key in project.units}
    assert sorted(found(project, "zebra")) == sorted(made.values())
    assert found(project, "zebra", checkout="true") == found(project, "root nologin bash") == []
    assert project.get("/code")["commit"] == repo.git("rev-parse", f"devloop/{project.pid}/product").strip()
    assert {one["path"] for one in project.get("/code/drift")["breaches"]} == set(made.values())
    changes = project.get("/code/impact", diff=f"main...devloop/{project.pid}/product")["changes"]
    assert {one["path"] for one in changes} == {*made.values(), "leak.py"}
    eventually(lambda: all(one["code"] for one in project.items("/trace", search="false")))
    for row in project.items("/trace"):
        changed = {one["path"] for one in row["code"] if one["found_by"] == "commit"}
        assert changed - {"leak.py"} == {made[row["unit_ids"][0]]}
    assert made["U-001"] in checked(project.request("GET", "/sdd/trace.html")).text
    assert (repo.git("status", "--porcelain"), repo.git("worktree", "list").count("\n")) == ("", 1)
    repo.git("merge", f"devloop/{project.pid}/product")
    assert project.get("/code")["commit"] is None


def test_a_reported_commit_is_only_ever_a_commit_id(host):
    project = designed(host)
    repo, units = project.repo, list(project.units.values())
    repo.git("switch", "-qc", "abcdef12")
    commit = repo.commit("Work", {"shop/orders/zebra.py": "zebra = 1\n", "tests/test_zebra.py": "zebra = 2\n"})
    repo.git("switch", "-q", "main")

    for name in ("abcdef12", f"--output={host.home}/written", "refs/heads/abcdef12", "0" * 40):
        project.report(units[0], "passed", evidence={"commit": name})
        assert found(project, "zebra") == []
    project.report(units[0], "passed", evidence={"commit": commit[:10].upper()})
    assert len(found(project, "zebra")) == 2
    eventually(lambda: project.items("/trace", search="false")[0]["code"])
    project.report(units[1], "passed")
    repo.write({"shop/orders/yak.py": "yak = 1\n"})

    assert found(project, "zebra yak") == ["shop/orders/yak.py"]
    assert not (host.home / "written").exists()
    assert traced(project, units[0]["contract"]["requirements"][0]["text"])["tests/test_zebra.py"] == ("test", "commit")


def test_a_repository_that_is_a_subfolder_shows_nothing_of_the_rest(host):
    project = host.project("Customers can cancel an order.")
    repo = Repo(host.code / project.cid, {f"shop/{path}": text for path, text in CODE.items()})
    link(project)
    project.accept()
    repo.git("switch", "-qc", "work")
    commit = repo.commit("Work", {"shop/zebra.py": "zebra = 1\n", "beside/zebra.py": "zebra = 2\n"})
    repo.git("switch", "-q", "main")

    project.report(project.units["U-001"], "passed", evidence={"commit": commit})

    assert found(project, "zebra") == ["zebra.py"]
    assert [one["path"] for one in project.get("/code/impact", diff="main..work")["changes"]] == ["zebra.py"]
    assert len(eventually(lambda: project.items("/trace", search="false")[0]["code"])) == 1


def test_with_the_folder_away_a_design_fails_clearly_and_a_claim_goes_on(host):
    project = designed(host)
    project.approve_change()
    shutil.move(project.repo.root, away := host.home / project.cid)

    claim = project.post("/units/claim", executor="me")
    project.say("Customers can repeat an order.")
    project.settled()

    assert claim["context"]["files_missing"]
    assert not any(one["code_searched"] for one in project.items("/trace"))
    assert project.get()["design_status"] == "failed"
    assert "The repository shop is gone" in project.items("/timeline")[-1]["summary"]
    assert project.request("GET", "/code").status_code == 503
    shutil.move(away, project.repo.root)
    assert project.accept()["ok"]


async def test_an_agent_asks_through_one_tool(host, shop):
    async with over_http(host.url, shop.cid, project=shop.pid) as agent:
        hits = await agent.call("ask_code", question="search", text="order", limit=1)
        context = await agent.call("ask_code", question="context", text="Cancel an order")
        diagnosis = await agent.call("ask_code", question="diagnose", text=FAILURE)
        refusal = await agent.error("ask_code", question="impact")

    assert (len(hits["answer"]["hits"]), "after=1" in hits["message"]) == (1, True)
    assert "def cancel_order" in context["context"]
    assert diagnosis["answer"]["failures"][0]["blamed"]["function"] == "cancel_order"
    assert "unit_id" in refusal


def test_draft_links_a_subfolder_in_one_shot_and_remembers_it(tmp_path):
    files = {f"apps/store/{path}": text for path, text in CODE.items()} | {"apps/other/secret_plan.py": "order = 1\n"}
    repo, out, cache = Repo(tmp_path / "mono", files), tmp_path / "out", {"XDG_CACHE_HOME": str(tmp_path / "cache")}

    first = command(
        "draft", "Customers can cancel an order.", "--out", out, "--repo", repo.root / "apps/store", **cache
    )
    second = command("draft", "Staff can send a fax.", "--out", out, **cache)

    assert (first.returncode, second.returncode) == (0, 0), second.stdout + second.stderr
    assert [one["module"] for one in json.loads((out / "units.json").read_text())["units"]] == ["orders", "legacy"]
    assert repo.json("drift", "--project", out, "--repo", "apps/store")["ok"]
    assert "secret_plan" not in (out / "module-map.json").read_text()


def test_the_site_shows_a_file_that_was_skipped_since_its_last_page(host):
    link(project := with_code(host))
    # Each of the two workers keeps the pages that it made.
    assert not any("binary" in project.request("GET", "/code/site/index.html").text for _ in range(4))

    project.repo.write({"logo.png": b"\0\0"})

    assert "binary" in project.request("GET", "/code/site/index.html").text


def test_an_empty_file_is_not_traced_for_its_folders_name(host):
    link(project := with_code(host, files=CODE | {"shop/orders/__init__.py": ""}))
    assert project.accept()["ok"]

    assert set(traced(project, "cancel an order")) == {
        "shop/orders/orders.py",
        "shop/orders/states.py",
        "tests/test_orders.py",
    }


def test_a_purge_takes_the_projects_copy_of_the_code_out_of_the_cache(host):
    project = with_code(host)
    link(project)
    project.accept()
    project.repo.git("checkout", "-q", "-b", "work")
    commit = project.repo.commit("Work", {"shop/orders/okapi.py": "okapi = 1\n"})
    project.repo.git("checkout", "-q", "-")
    project.report(project.units["U-001"], "passed", evidence={"commit": commit})
    eventually(lambda: project.get("/code")["commit"] == commit)
    assert list((host.home / "cache").rglob("okapi.py"))

    checked(project.request("DELETE", "", params={"confirm": project.pid}))

    eventually(lambda: not any("okapi.py" in files for _, _, files in os.walk(host.home / "cache")))
