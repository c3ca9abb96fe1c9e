import pytest

from devloop_gateway.documents import read_specs
from tests.support.offline import OfflineProject
from tests.support.openspec import HEAD, block


def spec(lockout="The shop SHALL lock an account after 5 failures.", scenario="Locked"):
    blocks = block("Sign in"), block("Lockout", lockout, scenario)
    return read_specs("openspec", {"accounts": HEAD + "\n".join(blocks)}), "openspec.zip"


@pytest.fixture
def shop():
    project = OfflineProject()
    project.send(*spec())
    return project


def test_a_changed_requirement_is_merged_with_a_persons_edit(shop):
    shop.edit("R-002", "The shop SHALL lock a customer account after 5 failures.")

    for failures in ("3", "4"):
        shop.send(*spec(f"The shop SHALL lock an account after {failures} failures.", "Shut out"))
        shop.decide("replace")
        assert shop.texts["R-002"] == f"The shop SHALL lock a customer account after {failures} failures."
    assert [criterion.text.partition(":")[0] for criterion in shop.story_of("R-002").criteria] == ["Shut out"]


def test_a_changed_requirement_that_a_person_removed_asks(shop):
    shop.remove("R-002")

    for failures in ("3", "4"):
        assert len(shop.send(*spec(f"The shop SHALL lock an account after {failures} failures."))) == 1
        shop.decide("keep")
        assert list(shop.texts) == ["R-001"]
