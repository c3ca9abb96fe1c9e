"""Definitions, the data model and conventions in the OpenSpec files and in the PRD's handout."""

from types import SimpleNamespace

import pytest
from markdown_it import MarkdownIt

from devloop.contracts.prd import Change
from devloop.project.design import Design
from devloop.tree.handout.chapters import Handout
from devloop.tree.handout.formats import as_html, as_markdown
from devloop.tree.openspec import documents
from devloop.tree.openspec.deltas import deltas_between
from devloop.tree.openspec.specs import Speller, words
from tests.changes.exports import strict_failures
from tests.sdd.built import publish
from tests.sdd.clinic import APPOINTMENT, CONVENTIONS, SQL, clinic, requirement, revise_prd
from tests.sdd.reading import parsed
from tests.support.openspec import devloop_spec, lay_out, needs_openspec, openspec, snapshot

MARKDOWN = "# paths\n## Requirements\n### Requirement: No\n#### Scenario: No\n<!-- a\n~~~\n```"


def fences(text):
    return [token.content[:-1] for token in MarkdownIt().parse(text) if token.type == "fence"]


def test_a_design_file_tells_what_the_change_adds_or_alters():
    project, say = clinic(), words("en")
    first = project.design
    publish(
        project,
        entities=[APPOINTMENT.model_copy(update={"rules": ("Cancelling closes a day before.",)})],
        removed_entities=["Invoice"],
        conventions=CONVENTIONS.model_copy(update={"test_command": "make test"}),
    )

    whole, altered = documents.design(say, Design(), first, []), documents.design(say, first, project.design, [])

    assert all(text in whole for text in ("### Patient", "`booked` → `cancelled`", "`uv sync`", "ISO 8601"))
    assert all(text in altered for text in ("Now: `Cancelling closes a day", "Invoice is removed", "`make test`"))
    assert not any(text in altered for text in ("Patient", "booked", "uv sync"))
    assert "## Data Model" not in documents.design(say, first, first, [])


@needs_openspec
@pytest.mark.parametrize("definition", [SQL, MARKDOWN])
@pytest.mark.parametrize("tool", [openspec, devloop_spec])
def test_a_changed_definition_passes_strict_validation_and_is_archived_as_it_was_given(tmp_path, definition, tool):
    project, say = clinic(), words("en")
    before = Speller().specs(project.prd)
    text = "Visits are stored in the given table."
    revise_prd(project, requirements=[requirement(4, text, "constraint", definition=f"{definition}\n-- new", rev=2)])
    (delta,) = deltas_between(before, Speller().specs(project.prd))
    files = {
        "specs/visits/spec.md": before["visits"].text,
        "changes/c/specs/visits/spec.md": delta.text,
        "changes/c/proposal.md": documents.proposal(say, Design(), project.design, [], [delta], []),
        "changes/c/design.md": documents.design(say, Design(), project.design, []),
    }

    assert strict_failures(lay_out(tmp_path, files)) == {}
    code, report = tool(tmp_path, "archive", "c", *["--yes"] * (tool is openspec))

    assert code == 0, report
    assert strict_failures(tmp_path) == {}
    assert fences(snapshot(tmp_path)["specs/visits/spec.md"]) == [f"{definition}\n-- new"]


def test_the_handout_has_definitions_and_proposed_answers():
    project = clinic()
    revision = SimpleNamespace(change=Change.model_construct(engine="agent"))
    project.publications.append(SimpleNamespace(ts="2027-01-01", revision=revision))
    handout = Handout(project, history=False)

    assert fences(as_markdown(handout)) == [parsed(as_html(handout)).pre.text] == [SQL]
    assert "Is data encrypted? Proposed answer: Yes, phone numbers are. (R-006)" in as_markdown(handout)
