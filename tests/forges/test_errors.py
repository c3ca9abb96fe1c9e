"""Rate limits, refusals and oddities, as GitHub and GitLab document them."""

import time
import traceback
from dataclasses import replace
from email.utils import formatdate

import pytest

from devloop.forges.errors import ForgeError
from devloop.forges.proposals import File, Proposal
from devloop.project.errors import Invalid
from tests.support.front import Front, Reply
from tests.support.hosted_forges import error

ASKED, FILE = Proposal("feature/adr-1", "Title", "Body"), File("docs/adr/1.md", "Text\n", "Add")
SPENT = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": "{reset}"}


async def failure_of(forge):
    with pytest.raises(ForgeError) as failure:
        await forge.open(ASKED, FILE)
    return failure.value


@pytest.mark.parametrize(
    ("kind", "reply", "wait"),
    [
        ("github", Reply(403, {"message": "API rate limit exceeded"}, SPENT), 900),
        ("github", Reply(429, {"message": "API rate limit exceeded"}, SPENT | {"retry-after": 300}), 300),
        ("github", Reply(403, {"message": "Slow down"}, {"retry-after": 300, "x-ratelimit-remaining": 7}), 300),
        ("github", error(403, "You have exceeded a secondary rate limit."), 60),
        ("gitlab", Reply(429, b"Retry later\n"), 60),
        ("gitlab", Reply(429, b"Retry later\n", {"RateLimit-Remaining": 0, "RateLimit-Reset": "{reset}"}), 900),
        ("gitlab", Reply(429, b"", {"Retry-After": "{date}"}), 900),
        ("gitlab", Reply(429, b"", {"Retry-After": "soon"}), 60),
        ("gitlab", Reply(429, b"", {"Retry-After": 10**12}), 3600),
    ],
)
async def test_a_rate_limit_gives_its_wait_and_no_call_is_made_meanwhile(kind, reply, wait, repository, forge_of):
    forge, reset = forge_of(repo := repository(kind)), int(time.time()) + 900
    times = {"reset": reset, "date": formatdate(reset, usegmt=True)}
    headers = {name: str(value).format(**times) for name, value in (reply.headers or {}).items()}
    repo.front.trouble("^POST", reply._replace(headers=headers))
    for _ in range(2):
        failure = await failure_of(forge)
        assert (failure.transient, "rate limit" in str(failure)) == (True, True)
        assert wait / 2 < failure.wait <= wait
    assert repo.front.made("^POST") == repo.front.calls[-1:]


@pytest.mark.parametrize("kind", ["github", "gitlab"])
@pytest.mark.parametrize(
    ("status", "transient", "words"),
    [
        (403, False, "403 when asked to open the .* right to write"),
        (422, False, "422 .* the branch differs from its base"),
        (502, True, "502 .* Check that it is up"),
        (200, False, "not one that Git...'s API gives"),
        (None, True, "did not answer"),
    ],
)
async def test_an_error_says_what_to_do_and_nothing_secret(kind, status, transient, words, repository, forge_of):
    forge = forge_of(repo := repository(kind))
    echo = Reply(status, f"<html>{repo.settings}</html>".encode(), {"x-ratelimit-remaining": 4999})
    repo.front.trouble(r"POST .*/(pulls|merge_requests)$", echo if status else lambda _: None)
    with pytest.raises(ForgeError, match=words) as failure:
        await forge.open(ASKED, FILE)
    assert failure.value.transient == transient
    told = "".join(traceback.format_exception(failure.value))
    assert [secret for secret in ("127.0.0.1", repo.token, repo.path) if secret in told] == []
    assert (await forge.open(ASKED, FILE)).pull_request.number == 1


@pytest.mark.parametrize("kind", ["github", "gitlab"])
async def test_a_redirect_takes_the_token_nowhere(kind, repository, forge_of):
    forge = forge_of(repo := repository(kind))
    with Front(repo.answer) as elsewhere:
        repo.front.trouble("", Reply(301, {"message": "Moved Permanently"}, {"Location": elsewhere.url}))
        assert "set the repository's present url" in str(await failure_of(forge))
    assert elsewhere.calls == []


@pytest.mark.parametrize("kind", ["github", "gitlab"])
async def test_a_forks_request_from_a_branch_of_the_same_name_is_not_ours(kind, repository, forge_of):
    forge = forge_of(repo := repository(kind))
    repo.add(ASKED.branch, "trunk", "Theirs", "")
    repo.requests[0]["fork"] = True
    assert (await forge.open(ASKED, FILE)).pull_request.number == 2


async def test_an_unchanged_request_is_asked_for_conditionally(repository, forge_of):
    forge = forge_of(repo := repository("github"))
    opened = (await forge.open(ASKED, FILE)).pull_request
    assert [await forge.look(1, ASKED.branch) for _ in range(2)] == [opened, opened]
    assert repo.front.statuses[-2:] == [200, 304]


async def test_a_second_reviewer_does_not_displace_the_first_on_gitlab(repository, forge_of):
    forge = forge_of(repo := repository("gitlab"))
    repo.members += ["first", "second"]
    await forge.open(replace(ASKED, reviewers=("first", "second")), FILE)
    assert repo.requests[0]["reviewers"] == ["first", "second"]


@pytest.mark.parametrize("name", ["../../other/repo", "a/./b", "/a", "", "other:main", "a\nb"])
async def test_a_name_that_could_leave_the_repository_is_refused(name, repository, forge_of):
    forge = forge_of(repo := repository("github"))
    for asked in [(replace(ASKED, branch=name), FILE), (ASKED, FILE._replace(path=name))]:
        with pytest.raises(Invalid, match="cannot name a branch or a file"):
            await forge.open(*asked)
    assert repo.front.calls == []
