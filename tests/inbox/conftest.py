import pytest

from tests.architect.conftest import GYM


@pytest.fixture
def gym(server):
    project = server.project(*GYM)
    project.accept()
    return project
