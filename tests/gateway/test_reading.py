import io
import shutil
import zipfile

from tests.support.devloop import eventually, running

BRIEF = ("Members can book a class.", "Members can rate a trainer.", "Managers can export the timetable.")


def test_the_export_the_mirror_and_http_hold_the_same_bytes(server):
    project = server.project(*BRIEF)
    project.say("Members can hire a towel.")

    archive = zipfile.ZipFile(io.BytesIO(project.request("GET", "/export").content))

    assert {"prd/index.html", "history/prd/scope-rev-1.html", "timeline.ndjson"} <= set(archive.namelist())
    for name in archive.namelist():
        assert archive.read(name) == (project.folder / name).read_bytes()
        if name.startswith(("prd/", "history/")):
            assert archive.read(name) == project.request("GET", f"/{name}").content


def test_the_mirror_keeps_recent_archives_and_http_has_them_all(server):
    project = server.project(*BRIEF)
    first = project.page("index.html")

    for number in range(11):
        project.edit("R-001", priority=("must", "could")[number % 2])

    assert not (project.folder / "history/prd/index-rev-1.html").exists()
    assert (project.folder / "history/prd/index-rev-2.html").exists()
    assert project.request("GET", "/history/prd/index-rev-1.html").text == project.page("index.html", rev=1) == first


def test_a_diff_spans_revisions(server):
    project = server.project(*BRIEF)
    project.say("Members can hire a towel.")
    project.remove(project.requirement("trainer")["id"])

    difference = project.get("/diff", **{"from": 1, "to": 3})

    assert [one["text"] for one in difference["requirements"]["added"]] == ["Members can hire a towel."]
    assert [one["text"] for one in difference["requirements"]["removed"]] == ["Members can rate a trainer."]
    assert [revision["rev"] for revision in difference["revisions"]] == [2, 3]
    assert project.request("GET", "/diff", params={"from": 3, "to": 1}).status_code == 400
    assert project.request("GET", "/diff", params={"to": 4}).status_code == 404


def test_search_finds_word_forms_and_chinese_words(server):
    english, chinese = server.project(*BRIEF), server.project("会员可以预约团体课程。", "店长可以导出课表。")

    assert english.requirement("export")["id"] in [hit["anchor"] for hit in english.items("/search", q="exporting")]
    assert chinese.requirement("预约")["id"] in [hit["anchor"] for hit in chinese.items("/search", q="课程")]
    assert english.items("/search", q='title:* OR "(') == []


def test_lists_come_in_pages(server):
    project = server.project(*BRIEF)
    others = [server.project(company=project.cid).pid for _ in range(2)]

    first = project.get("/requirements", limit=2)
    rest = project.get("/requirements", after=first["next"])
    assert ([one["id"] for one in first["items"] + rest["items"]], rest["next"]) == (["R-001", "R-002", "R-003"], None)
    first = server.http.get("/projects", params={"limit": 2}, headers=project.headers).json()
    rest = server.http.get("/projects", params={"after": first["next"]}, headers=project.headers).json()
    assert [one["pid"] for one in first["items"] + rest["items"]] == sorted([project.pid, *others])


def test_a_project_can_be_given_its_name_and_language(server):
    project = server.project(*BRIEF, name="健身房", language="zh")

    assert (project.get()["name"], 'lang="zh-CN"' in project.page("index.html")) == ("健身房", True)


def test_the_reference_lists_the_routes(server):
    paths = server.http.get("/openapi.json").json()["paths"]

    assert {"get", "patch", "delete"} <= paths["/api/devloop/projects/{pid}/requirements/{item_id}"].keys()
    assert {"/healthz", "/api/devloop/_test/run-agent/pm", "/api/devloop/projects/{pid}/events"} <= paths.keys()


def test_a_deleted_mirror_is_rebuilt(tmp_path):
    with running(tmp_path) as server:
        page = server.project(*BRIEF).folder / "prd/index.html"
        before = page.read_bytes()
    shutil.rmtree(tmp_path / "companies")

    with running(tmp_path):
        assert eventually(lambda: page.exists() and page.read_bytes()) == before


def test_a_failed_index_leaves_the_revision_published_and_is_retried(server):
    project = server.project()
    eventually((project.folder / "timeline.ndjson").exists)
    (project.folder / "prd").write_text("in the way")

    result = project.say(BRIEF[0])
    assert (result["outcome"], result["partial"], project.rev) == ("published", True, 1)
    (project.folder / "prd").unlink()

    eventually((project.folder / "prd/assets/search-index.json").exists)
    assert project.items("/search", q="class")
