import pytest

from tests.work.checkout import Checkout, designed


@pytest.fixture
def shop(server, tmp_path):
    """Three approved units in a row, and a repository with one commit."""
    with Checkout(designed(server, {"U-002": ["U-001"], "U-003": ["U-002"]}), tmp_path) as checkout:
        yield checkout


@pytest.fixture
def fork(server, tmp_path):
    """Two units side by side, and a third that needs both."""
    with Checkout(designed(server, {"U-003": ["U-001", "U-002"]}), tmp_path) as checkout:
        yield checkout
