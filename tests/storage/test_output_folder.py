"""What happens to people's files in an output folder, and when it cannot be written."""

from tests.support.devloop import command


def test_a_file_that_a_person_edited_or_made_is_kept_when_it_is_replaced_or_removed(tmp_path):
    assert command("draft", "The back end must use PostgreSQL.", "--out", tmp_path).returncode == 0
    removed, made = "openspec/changes/change-001/proposal.md", "openspec/changes/change-002/design.md"
    for path in (removed, made):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(f"My own {path}")

    assert command("draft", "Members can book a class.", "--out", tmp_path).returncode == 0

    kept = {str(file.relative_to(tmp_path / "edited")): file.read_text() for file in tmp_path.glob("edited/**/*.md")}
    assert kept == {path: f"My own {path}" for path in (removed, made)}
    assert not (tmp_path / removed).exists()


def test_a_folder_that_cannot_be_written_whole_is_an_error_and_is_completed_later(tmp_path):
    assert command("draft", "Members can book a class.", "--out", tmp_path).returncode == 0
    (units,) = tmp_path.glob("**/units.json")
    (obstacle := units.with_name(".units.json.new")).mkdir()

    failed = command("draft", "Coaches can publish a timetable.", "--out", tmp_path)

    assert (failed.returncode != 0, "could not be written whole" in str(failed.stderr)) == (True, True)
    obstacle.rmdir()
    assert command("design", "--out", tmp_path).returncode == 0
    assert "publish a timetable" in units.read_text()
