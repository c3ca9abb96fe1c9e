"""What happens to people's files in an output folder, and when it cannot be written."""

from devloop.tree.mirror import distrust_mirror
from tests.support.devloop import command


def test_a_file_that_a_person_edited_or_made_is_kept_when_it_is_replaced_or_removed(tmp_path):
    assert command("draft", "The back end must use PostgreSQL.", "--out", tmp_path).returncode == 0
    removed, made = "openspec/changes/change-001/proposal.md", "openspec/changes/change-002/design.md"
    for path in (removed, made):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(f"My own {path}")

    done = command("draft", "Members can book a class.", "--out", tmp_path)

    assert (done.returncode, f"edited/{removed}" in done.stderr, f"edited/{made}" in done.stderr) == (0, True, True)
    kept = {str(file.relative_to(tmp_path / "edited")): file.read_text() for file in tmp_path.glob("edited/**/*.md")}
    assert kept == {path: f"My own {path}" for path in (removed, made)}
    assert not (tmp_path / removed).exists()


def test_accepting_an_adr_and_syncing_keep_a_persons_text_and_say_where_even_after_a_rebuild(server):
    project = server.project("The back end must use PostgreSQL.")
    project.accept()
    project.approve_change()
    (adr,) = project.folder.glob("sdd/adr/*.md")
    (delta,) = project.folder.glob("openspec/changes/change-001/specs/*/spec.md")
    spec = project.folder / "openspec/specs" / delta.parent.name / "spec.md"
    spec.parent.mkdir()
    assert project.get("/folder") == {"current": True, "notes": []}

    for file, arguments in ((adr, ("adrs", "accept", "ADR-001")), (spec, ("changes", "sync"))):
        file.write_text(f"My own {file.name}")
        distrust_mirror(project.folder)
        done = command(*arguments, DEVLOOP_URL=server.url, DEVLOOP_COMPANY=project.cid)

        copy = f"edited/{file.relative_to(project.folder)}"
        assert ((project.folder / copy).read_text(), copy in done.stderr) == (f"My own {file.name}", True)
    assert len(list(project.folder.glob("edited/**/*.*"))) == 2


def test_a_folder_that_cannot_be_written_whole_is_an_error_and_is_completed_later(tmp_path):
    assert command("draft", "Members can book a class.", "--out", tmp_path).returncode == 0
    (units,) = tmp_path.glob("**/units.json")
    (obstacle := units.with_name(".units.json.new")).mkdir()

    failed = command("draft", "Coaches can publish a timetable.", "--out", tmp_path)

    assert (failed.returncode != 0, "could not be written whole" in str(failed.stderr)) == (True, True)
    obstacle.rmdir()
    assert command("design", "--out", tmp_path).returncode == 0
    assert "publish a timetable" in units.read_text()
