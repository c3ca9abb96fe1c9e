import io
import json
import zipfile

from devloop.contracts.prd import Change, Requirement
from devloop.project.work import Progress
from devloop.sdd.site import Drawn, sdd_files
from tests.sdd.built import designed, drawn, publish
from tests.sdd.reading import contract, fetched, unit_page, words
from tests.support.devloop import eventually


def read(project, path):
    return json.loads((project.folder / path).read_bytes())


def marks(project):
    return {path: file.mark() if isinstance(file, Drawn) else file for path, file in sdd_files(project).items()}


def differing(before, after):
    return {path for path in after if before.get(path) != after[path]}


def test_the_export_the_mirror_and_http_hold_the_same_design(clinic):
    export = clinic.request("GET", "/export").content
    archive = zipfile.ZipFile(io.BytesIO(export))

    assert {"sdd/index.html", "sdd/modules.html", "sdd/decisions.html", "units.json"} <= set(archive.namelist())
    for name in archive.namelist():
        assert archive.read(name) == (clinic.folder / name).read_bytes(), name
        if name.startswith(("sdd/", "history/")):
            assert archive.read(name) == clinic.request("GET", f"/{name}").content, name
    assert clinic.request("GET", "/export").content == export


def test_units_json_has_what_the_api_has(clinic):
    assert read(clinic, "units.json") == {"design_rev": 4, "prd_rev": 3, "units": clinic.items("/units")}


def test_history_keeps_each_replaced_contract_and_each_removed_unit(clinic):
    kept = {
        f"units/{clinic.edited['id']}-rev-1.json": (clinic.edited, 2),
        f"units/{clinic.reminder['id']}-rev-1.json": (clinic.reminder, 3),
        f"removed/{clinic.export['id']}.json": (clinic.export, 4),
    }
    history = clinic.folder / "history"

    assert {file.relative_to(history).as_posix() for file in history.rglob("*.json")} == kept.keys()
    for path, (unit, rev) in kept.items():
        archived = read(clinic, f"history/{path}")
        assert (archived["contract"], archived["replaced_in"]) == (unit["contract"], rev)


def test_the_changelog_and_the_agent_state_tell_of_the_design(clinic):
    lines = map(json.loads, (clinic.folder / "changelog.ndjson").read_text().splitlines())
    state = read(clinic, "agent-state/architect.json")

    order = ["prd_rev 1", "design_rev 1", "design_rev 2", "prd_rev 2", "design_rev 3", "prd_rev 3", "design_rev 4"]
    assert [f"{line['kind']} {line['rev']}" for line in lines] == order
    assert (state["agent"], state["status"], state["last_output_ref"]) == ("architect", "done", "design@rev4")


def test_an_earlier_revision_has_its_own_contracts_and_no_statuses(clinic):
    earlier = contract(clinic, clinic.reminder["id"], rev=1)

    assert "48 hours" in words(earlier)
    assert "36 hours" not in words(earlier)
    assert clinic.export["title"] in words(fetched(clinic, "units.html", rev=3))
    for path in ("index.html", "units.html", "trace.html", "decisions.html", unit_page(clinic, "U-001")):
        assert fetched(clinic, path, rev=4).select(".passed, .pending, .failed, .proposed") == [], path
    assert clinic.request("GET", "/sdd/index.html", params={"rev": 5}).json()["remedy"] == "The latest is 4."


def test_before_the_handoff_there_is_no_design_and_the_answer_says_why(server):
    project = server.project("Members can book a class.")
    refused = project.request("GET", "/sdd", follow_redirects=True)

    assert refused.status_code == 404
    assert "handoff" in refused.json()["remedy"]
    assert not (project.folder / "sdd").exists()


def test_markdown_is_not_served_as_html(clinic):
    path = fetched(clinic, "decisions.html").find("a", string="Markdown")["href"]
    assert clinic.request("GET", f"/sdd/{path}").headers["content-type"] == "text/plain; charset=utf-8"


def test_a_report_rewrites_only_the_pages_that_show_its_unit(groupbuy):
    def stamps():
        return {
            file.relative_to(site).as_posix(): (file.stat().st_ino, file.stat().st_mtime_ns)
            for file in site.rglob("[!.]*.*")
        }

    def asked_again(path):
        return groupbuy.request("GET", f"/sdd/{path}", headers={"if-none-match": tags[path]}).status_code

    site, unit = groupbuy.folder / "sdd", groupbuy.unit_of("核销")
    before, manifest = stamps(), read(groupbuy, ".mirror.json")
    tags = {path: groupbuy.request("GET", f"/sdd/{path}").headers["etag"] for path in before}

    groupbuy.report(unit, "passed")
    # The manifest's fingerprints change before the files are written, and its count only after.
    eventually(lambda: read(groupbuy, ".mirror.json")["event_count"] > manifest["event_count"])

    showing = {"index.html", "modules.html", "units.html", "trace.html", unit_page(groupbuy, unit["id"])}
    assert differing(before, stamps()) == showing
    assert {path for path in tags if asked_again(path) != 304} == showing
    assert [one["id"] for one in read(groupbuy, "units.json")["units"] if one["status"] == "passed"] == [unit["id"]]


def test_in_a_large_design_a_fingerprint_changes_with_its_page_and_few_do():
    project = designed(modules=5, units=300)
    unit = project.design.units["U-290"]

    def report():
        project.work.units[unit.id] = Progress(status="failed", detail="No.", flagged_by=("U-001",))

    def retitle():
        publish(project, units=[unit.model_copy(update={"title": "Another"})])

    before = marks(project), drawn(project)
    for change in (report, retitle):
        change()
        after = marks(project), drawn(project)
        assert differing(before[1], after[1]) <= differing(before[0], after[0])
        assert 0 < len(differing(before[0], after[0])) <= 7
        before = after


def test_while_the_architect_catches_up_only_the_overview_changes_and_says_so():
    project = designed(modules=5, units=300)
    project.handed_off, before = True, marks(project)
    reworded = project.prd.all(Requirement)["R-290"].model_copy(update={"rev": 2, "text": "Another."})
    same = {"engine": "rules", "language": "en", "title": "product", "summary": "", "call_id": "d", "origin": "sam"}

    project.prd = project.prd.after(Change(rev=2, iso_ts="", requirements=[reworded], **same))

    assert differing(before, marks(project)) == {"index.html"}
    assert b"now at revision 2. The Architect is catching up." in sdd_files(project)["index.html"].draw()
