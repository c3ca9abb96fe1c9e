import pytest

from devloop_gateway import documents


@pytest.fixture
def in_process(monkeypatch):
    """Spares a test of content the start of a child process."""
    monkeypatch.setattr(documents, "read_apart", lambda kind, content: kind.read(content))
