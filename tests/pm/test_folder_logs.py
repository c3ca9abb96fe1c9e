import io
import zipfile

import pytest

LOGS = ("timeline.ndjson", "changelog.ndjson")


def assert_logs_are_whole(project):
    archive = zipfile.ZipFile(io.BytesIO(project.request("GET", "/export").content))
    for name in LOGS:
        assert (project.folder / name).read_bytes() == archive.read(name)


def test_a_reader_who_keeps_the_changelog_open_sees_each_new_revision(server):
    project = server.project("Users can log in.")

    with (project.folder / "changelog.ndjson").open() as following:
        following.read()
        project.say("Users can export their orders.")

        assert '"rev":2' in following.read()
    assert_logs_are_whole(project)


@pytest.mark.parametrize("damage", [lambda text: text[:-9], lambda text: text + "{", str.upper, lambda _: None])
def test_a_log_that_was_cut_added_to_changed_or_deleted_is_written_anew(server, damage):
    project = server.project("Users can log in.")
    for path in (project.folder / name for name in LOGS):
        path.unlink() if (text := damage(path.read_text())) is None else path.write_text(text)

    project.say("Users can export their orders.")

    assert_logs_are_whole(project)
