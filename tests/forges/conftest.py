from contextlib import ExitStack

import pytest

from devloop.contracts.fields import ProjectKey
from devloop.forges.directory import Forges
from devloop.forges.github import GitHub
from devloop.runtime.repositories import Repository
from tests.support.front import Front
from tests.support.gitea import GiteaRepository, running_gitea
from tests.support.hosted_forges import GitHubRepository, GitLabRepository


@pytest.fixture(scope="package")
def gitea():
    with running_gitea() as started:
        yield started


@pytest.fixture(scope="package")
def repository(request):
    """Makes a repository of a kind. `front` sees its calls, and `settings` is what an operator would write."""

    def make(kind, **options):
        if kind == "gitea":
            made = GiteaRepository(request.getfixturevalue("gitea"), **options)
        else:
            made = {"github": GitHubRepository, "gitlab": GitLabRepository}[kind](**options)
        made.front = stack.enter_context(Front(made.answer))
        made.settings = {"kind": kind, "url": f"{made.front.url}/{made.path}", "token": made.token}
        return made

    with ExitStack() as stack:
        yield make


@pytest.fixture
async def forge_of(monkeypatch):
    monkeypatch.setattr(GitHub, "write_gap", 0)
    opened = []

    def forge(repo, **settings):
        opened.append(Forges([Repository(**repo.settings | settings)]))
        return opened[-1].of(ProjectKey("default", "shop"))

    yield forge
    for forges in opened:
        await forges.close()
