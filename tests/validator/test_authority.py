import pytest

from tests.validator.proposals import rules


def altered(proposal, key, **fields):
    return next(one for one in proposal.change.requirements if one.id == key).model_copy(update=fields)


@pytest.mark.parametrize("fields", [{"text": "Members can fly."}, {"kind": "constraint"}, {"status": "removed"}])
def test_a_requirement_changes_only_by_a_decision_about_it(sound, fields):
    proposal = sound.then(requirements=[altered(sound, "R-001", **fields)])
    assert rules(proposal.issues(decided={"R-002"})) == {"change_is_decided"}
    assert proposal.issues(decided={"R-001"}) == ()


def test_an_out_of_scope_entry_is_superseded_without_a_decision_but_not_dropped(sound):
    successor = altered(sound, "R-004", id="R-006")
    superseded = altered(sound, "R-005", status="removed", superseded_by=("R-006",))
    assert sound.then(requirements=[superseded, successor]).issues() == ()
    assert rules(sound.then(requirements=[altered(sound, "R-005", status="removed")]).issues()) == {"change_is_decided"}


def test_a_person_may_take_over_what_a_model_inferred(sound):
    inferred = sound.with_first("requirements", inferred=True)
    assert inferred.then(requirements=[altered(sound, "R-001")]).issues() == ()
    reworded = altered(sound, "R-001", text="Members can find classes.")
    assert inferred.then(requirements=[reworded]).issues() == ()
    by_a_model = inferred.then(requirements=[reworded.model_copy(update={"inferred": True})])
    assert rules(by_a_model.issues()) == {"change_is_decided"}


def test_a_retired_id_never_comes_back(sound):
    retired = sound.then(requirements=[altered(sound, "R-001", status="removed")])
    assert rules(retired.then(requirements=[altered(sound, "R-001")]).issues(decided={"R-001"})) == {"id_never_reused"}


def test_an_id_never_passes_to_another_kind_of_thing(sound):
    term = sound.change.terms[0].model_copy(update={"id": "P-01"})
    assert rules(sound.then(terms=[term]).issues()) == {"id_never_reused"}


def test_a_change_and_all_its_records_are_of_the_next_revision(sound, rendered):
    assert rules(sound.having(rev=2).issues(*rendered)) == {"next_revision"}
    assert rules(sound.with_first("stories", rev=2).issues(*rendered)) == {"next_revision"}
