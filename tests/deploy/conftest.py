import pytest

from tests.deploy.host import host


@pytest.fixture
def machine(tmp_path):
    with host(tmp_path / "host") as made:
        yield made
