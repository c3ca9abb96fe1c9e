from devloop.tree.mirror import MANIFEST, Manifest, remove_mirror, write_folder


def test_a_removed_mirror_leaves_no_half_written_file_and_only_what_people_put_there(tmp_path):
    written = dict.fromkeys(["units.json", "inputs/brief.md", "prd/index.html"], "0" * 64)
    (tmp_path / MANIFEST).write_text(Manifest(files=written).model_dump_json())
    for path in ("units.json/mine.txt", "inputs/.brief.md.new", "prd/index.html"):
        (tmp_path / path).parent.mkdir()
        (tmp_path / path).write_text("Members can book a class.")

    remove_mirror(tmp_path)

    assert sorted(tmp_path.rglob("*")) == [tmp_path / "units.json", tmp_path / "units.json/mine.txt"]


def test_a_convention_takes_the_wording_of_the_project_that_is_left(tmp_path):
    write_folder(tmp_path, {"m-1.md": b"# The purged project's topic"})
    write_folder(tmp_path, {"m-1.md": b"# Another's"})

    assert (tmp_path / "m-1.md").read_bytes() == b"# Another's"
