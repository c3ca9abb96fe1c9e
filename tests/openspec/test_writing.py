from hypothesis import given
from hypothesis import strategies as st

from devloop.openspec.contents import Contents, spec_path
from devloop.openspec.model import Requirement, difference
from devloop.openspec.prose import escape, slug, tidy
from devloop.openspec.reading import read_proposal, read_spec
from devloop.openspec.syncing import sync
from devloop.openspec.tasks import read_tasks
from devloop.openspec.validation import validate_change, validate_spec
from devloop.openspec.writing import write_requirement, write_spec, write_tasks
from tests.support.openspec import change_files, specs, texts


@given(texts, specs)
def test_a_written_spec_reads_back_the_same(capability, spec):
    assert read_spec(write_spec(capability, spec).encode().decode()) == spec


@given(specs, specs)
def test_any_two_specs_give_a_valid_change_from_one_to_the_other(before, after):
    files = {spec_path("area"): write_spec("area", before)} | change_files("c", {"area": difference(before, after)})
    contents = Contents(files)
    change = contents.changes["c"]

    assert validate_spec(contents, "area") == validate_change(contents, change) == []
    merged = (files | sync(contents, change).writes)[spec_path("area")]
    assert set(read_spec(merged).requirements) == set(after.requirements)


@given(texts, texts, st.booleans())
def test_a_task_is_one_checkbox_and_a_proposal_keeps_its_sections(title, text, done):
    assert [(task.group, task.done) for task in read_tasks(write_tasks([(title, [(text, done)])]))] == [("1", done)]
    why, what = read_proposal(f"## Why\n\n{escape(title)}\n\n## What Changes\n\n- {escape(tidy(text))}\n")
    assert (tidy(why), what) == (tidy(title), f"- {tidy(text)}".strip())


def test_shall_is_added_in_the_language_of_the_text_and_only_where_it_is_missing():
    def statement(text):
        return write_requirement(Requirement("Lockout", text)).split("\n", 1)[1].partition("\n\n####")[0]

    assert statement("The shop MUST lock user_id.") == "The shop MUST lock user_id."
    assert statement("Lock it.") == "The system SHALL meet this requirement:\n\nLock it."
    assert statement("锁定账户。") == "系统 SHALL 满足以下需求：\n\n锁定账户。"


@given(texts | st.sampled_from(["../..", "Archive", "锁" * 300]))
def test_a_slug_is_one_ordinary_folder_name(text):
    name = slug(text)
    assert name.replace("-", "").isalnum()
    assert name != "archive"
    assert len(name.encode()) < 200
