import pytest

from tests.init.repository import Repository


@pytest.fixture
def repository_at(tmp_path, monkeypatch):
    """Gives a function that names a repository's folder. Their servers are stopped after the test."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    named = []

    def at(name):
        named.append(Repository(tmp_path.resolve() / name))
        return named[-1]

    yield at
    for repository in named:
        repository.stop()


@pytest.fixture
def empty(repository_at):
    """With no commit, and not yet set up."""
    repository = repository_at("gym")
    repository.root.mkdir()
    repository.git("init", "-b", "main")
    return repository


@pytest.fixture
def gym(empty):
    empty.json("init")
    return empty
