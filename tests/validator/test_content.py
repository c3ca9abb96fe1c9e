import pytest

from devloop_validator.verdict import MOST_ISSUES
from tests.validator.proposals import BRIEF, rules


def blamed(issues):
    return {(issue.rule, issue.step) for issue in issues}


def test_a_sound_revision_passes(sound):
    assert sound.issues() == ()


def test_a_statement_that_the_plan_left_out_goes_back_to_the_plan(sound):
    (issue,) = sound.issues(text=f"{BRIEF}\nMembers can rent a locker.")
    assert (issue.rule, issue.step, issue.about) == ("statement_accounted_for", "plan", "11")
    assert "rent a locker" in issue.message


@pytest.mark.parametrize("spoiled", [{"requirement_ids": ()}, {"requirement_ids": ("R-999",)}])
def test_a_ledger_entry_that_leads_to_nothing_accounts_for_nothing(sound, spoiled):
    ledger = [one.model_copy(update=spoiled) if one.requirement_ids else one for one in sound.change.inputs[0].ledger]
    assert rules(sound.with_first("inputs", ledger=ledger).issues()) == {"statement_accounted_for"}


def test_a_flood_of_issues_is_cut_short(sound):
    assert len(sound.issues(text=BRIEF + "\n- Members can swim." * 500)) == MOST_ISSUES


@pytest.mark.parametrize("quote", ["Members can fly.", ""])
def test_a_quote_must_be_in_the_input(sound, quote):
    source = sound.change.requirements[0].source.model_copy(update={"quote": quote})
    assert rules(sound.with_first("requirements", source=source).issues()) == {"quote_occurs"}


def test_an_inferred_requirement_needs_no_quote(sound):
    source = sound.change.requirements[0].source.model_copy(update={"quote": ""})
    assert sound.with_first("requirements", source=source, inferred=True).issues() == ()


def test_two_things_cannot_share_an_id_or_a_slug(sound):
    change = sound.change
    assert rules(sound.having(terms=change.terms * 2).issues()) == {"id_unique"}
    twin = change.views[0].model_copy(update={"id": "V-99"})
    assert rules(sound.having(views=(*change.views, twin)).issues()) == {"id_unique"}


@pytest.mark.parametrize(
    ("records", "step"),
    [(name, name) for name in ("stories", "personas", "metrics", "flows")] + [("terms", "glossary"), ("views", "view")],
)
def test_an_id_that_a_draft_made_up_goes_back_to_its_step(sound, records, step):
    cited = (*getattr(sound.change, records)[0].requirement_ids, "R-999")
    assert blamed(sound.with_first(records, requirement_ids=cited).issues()) == {("no_dangling_id", step)}


@pytest.mark.parametrize(
    ("records", "fields", "step"),
    [
        ("requirements", {"feature_id": "F-99"}, None),
        ("requirements", {"superseded_by": ("R-999",)}, None),
        ("stories", {"feature_id": ""}, "stories"),
    ],
)
def test_a_feature_or_a_successor_must_exist(sound, records, fields, step):
    assert blamed(sound.with_first(records, **fields).issues()) == {("no_dangling_id", step)}


def test_only_a_term_may_cite_a_retired_requirement(sound):
    change = sound.change
    gone = change.requirements[0].model_copy(update={"status": "removed"})
    term = change.terms[0].model_copy(update={"requirement_ids": (gone.id,)})
    issues = sound.then(requirements=[gone], terms=[term], stories=change.stories[:1]).issues(decided={gone.id})
    assert blamed(issues) == {("no_dangling_id", "stories")}


def test_a_functional_requirement_needs_a_story_with_criteria(sound):
    for spoiled in (sound.having(stories=sound.change.stories[1:]), sound.with_first("stories", criteria=())):
        (issue,) = spoiled.issues()
        assert (issue.rule, issue.step, issue.about) == ("requirement_reaches_story", "stories", "R-001")


@pytest.mark.parametrize("fields", [{"status": "removed"}, {"criteria": ()}, {"requirement_ids": ("R-002",)}])
def test_a_later_revision_cannot_leave_an_untouched_requirement_without_a_story(sound, fields):
    (issue,) = sound.then(stories=[sound.change.stories[0].model_copy(update=fields)]).issues()
    assert (issue.rule, issue.about) == ("requirement_reaches_story", "R-001")


@pytest.mark.parametrize(
    ("records", "fields", "step"),
    [
        ("features", {"name": " "}, "plan"),
        ("requirements", {"text": ""}, "plan"),
        ("views", {"name": ""}, "plan"),
        ("stories", {"title": ""}, "stories"),
        ("personas", {"name": ""}, "personas"),
        ("flows", {"steps": ()}, "flows"),
    ],
)
def test_a_blank_goes_back_to_its_step(sound, records, fields, step):
    assert blamed(sound.with_first(records, **fields).issues()) == {("nothing_blank", step)}


@pytest.mark.parametrize("fields", [{"title": " "}, {"views": ()}])
def test_a_product_needs_a_title_and_a_view(sound, fields):
    assert blamed(sound.having(**fields).issues()) == {("nothing_blank", "plan")}
