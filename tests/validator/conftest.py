import pytest

from tests.support.drafting import draft_prd
from tests.validator.proposals import BRIEF, Proposal


@pytest.fixture(scope="session")
async def sound():
    return Proposal(await draft_prd(BRIEF))


@pytest.fixture(scope="session")
def rendered(sound):
    return sound.rendered()[1:]
