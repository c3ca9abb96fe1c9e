"""The same stories on a real Gitea, and on the stand-ins for GitHub and GitLab."""

import asyncio
from dataclasses import replace

import pytest

from devloop.contracts.design_views import PullRequest
from devloop.forges.errors import ForgeError
from devloop.forges.proposals import File, Proposal
from tests.support.gitea import REVIEWER

pytestmark = pytest.mark.parametrize("kind", ["gitea", "github", "gitlab"])

ASKED = Proposal("feature/adr-0001-db", "ADR-001: 数据库", "Why.")
FILE = File("docs/adr/0001-db.md", "# 使用 PostgreSQL\n" * 9, "Add the ADR")
OPENING, BRANCHING = r"POST .*/(pulls|merge_requests)$", r"POST .*/(refs|branches)$"


async def test_a_request_is_opened_once_and_followed_to_its_merge(kind, repository, forge_of):
    forge = forge_of(repo := repository(kind))
    first, second = await asyncio.gather(forge.open(ASKED, FILE), forge.open(ASKED, FILE))
    assert first.pull_request == second.pull_request == PullRequest(number=1, state="open")
    (request,) = repo.requests
    assert request.items() >= {"branch": ASKED.branch, "base": "trunk", "title": ASKED.title, "body": "Why."}.items()
    assert (repo.text(ASKED.branch, FILE.path), repo.text("trunk", FILE.path)) == (FILE.text, None)
    for state in ("closed", "open", "merged"):
        repo.set_state(1, state)
        assert await forge.look(1, ASKED.branch) == PullRequest(number=1, state=state)
        assert (await forge.open(ASKED, FILE)).pull_request == PullRequest(number=1, state=state)
    assert len(repo.front.made("^P")) == 3
    assert await forge.look(1, "another-branch") is await forge.look(2, ASKED.branch) is None


async def test_lost_replies_make_nothing_twice(kind, repository, forge_of):
    forge = forge_of(repo := repository(kind))
    repo.front.trouble("^P", *[repo.front.lose_reply] * 3)
    with pytest.raises(ForgeError, match="did not answer when asked to write the file") as failure:
        await forge.open(ASKED, FILE)
    assert failure.value.transient
    assert (await forge.open(ASKED, FILE)).pull_request.number == 1
    assert (len(repo.requests), len(repo.front.made("^P"))) == (1, 3)


async def test_what_a_rival_made_a_moment_before_is_used(kind, repository, forge_of):
    forge = forge_of(repo := repository(kind))

    def rival_first(call):
        repo.answer(call)
        return repo.answer(call)

    repo.front.trouble(BRANCHING, rival_first)
    repo.front.trouble(OPENING, rival_first)
    assert (await forge.open(ASKED, FILE)).pull_request.number == len(repo.requests) == 1
    conflicts = [status for status in repo.front.statuses if status not in (200, 201, 404)]
    assert conflicts == {"gitea": [409, 409], "github": [422, 422], "gitlab": [400, 409]}[kind]


async def test_an_outdated_file_is_replaced_and_the_set_base_is_used(kind, repository, forge_of):
    forge = forge_of(repo := repository(kind), base="release/2.x")
    repo.push("release/2.x", FILE.path, "Old.")
    assert await forge.open(ASKED, FILE) == await forge.open(ASKED, FILE)
    assert [one["base"] for one in repo.requests] == ["release/2.x"]
    assert repo.text(ASKED.branch, FILE.path) == FILE.text
    assert len(repo.front.made(OPENING)) == 1


async def test_a_pushed_branch_gets_a_request_with_its_reviewers_and_labels(kind, repository, forge_of):
    forge = forge_of(repo := repository(kind))
    asked = replace(ASKED, branch="task/登录#1", reviewers=("stranger", REVIEWER), labels=("agent", "new"))
    with pytest.raises(ForgeError, match=r"no branch task/登录#1\. Push it first"):
        await forge.open(asked)
    repo.push(asked.branch, "login.py", "pass\n")
    repo.welcome(REVIEWER, "agent")
    opened = await forge.open(asked)
    assert await forge.open(asked) == opened
    # Gitea alone does not create a label on first use.
    assert opened[1:] == (("stranger",), ("new",) if kind == "gitea" else ())
    (request,) = repo.requests
    assert request["reviewers"] == [REVIEWER]
    assert (*request["labels"], *opened.unknown_labels) == asked.labels


async def test_wrong_settings_fail_for_good_with_the_way_out(kind, repository, forge_of):
    repo = repository(kind, empty=True)
    for settings, words in [
        ({}, "no branch trunk. If it is empty, push a first commit"),
        ({"token": "expired"}, "401 .* token is wrong or has expired"),
        ({"url": repo.settings["url"] + "-typo"}, "404 .* Check the repository's url"),
    ]:
        with pytest.raises(ForgeError, match=words) as failure:
            await forge_of(repo, **settings).open(ASKED, FILE)
        assert not failure.value.transient
    assert repo.front.made("^P") == []
