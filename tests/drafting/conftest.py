import pytest

from tests.drafting.stories import GYM, designed


@pytest.fixture
def blank(server):
    return server.project(engine="agent", handoff="auto")


@pytest.fixture
def gym(server):
    """Designed by an agent."""
    return designed(server, *GYM)
