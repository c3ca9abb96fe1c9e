"""What DevLoop does on a forge, in steps that are safe to repeat. A subclass has only one forge's calls."""

import asyncio
import re
from abc import ABC, abstractmethod
from base64 import b64decode, b64encode
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from cachetools import LRUCache

from devloop.contracts.design_views import PullRequest
from devloop.forges.api import Api
from devloop.forges.errors import ForgeError, Rejected
from devloop.forges.proposals import File, Opened, Proposal
from devloop.project.errors import Invalid
from devloop.runtime.repositories import Repository

Json = dict[str, Any]

REMEMBERED_REQUESTS = 10_000
_NOT_A_NAME = re.compile(r"(^|/)\.*(/|$)|[\x00-\x1f\x7f:\\]")


class Forge(ABC):
    name: ClassVar[str]
    page_path: ClassVar[str]
    write_gap: ClassVar[float] = 0

    def __init__(self, repository: Repository, writing: asyncio.Lock) -> None:
        self._repository = repository
        self._writing = writing
        self._api = Api(self.name, *self._access(repository.token.get_secret_value()), self.write_gap)
        self._seen: LRUCache[tuple[int, str], tuple[str, PullRequest]] = LRUCache(REMEMBERED_REQUESTS)

    async def close(self) -> None:
        await self._api.close()

    def page(self, number: int) -> str:
        return f"{self._repository.url.get_secret_value()}/{self.page_path}/{number}"

    async def open(self, proposal: Proposal, file: File | None = None) -> Opened:
        """The branch's pull request, in whatever state; a new one only if it has never had one.

        With `file`, the branch is made from the base and given that file. Without, it must be pushed already.
        """
        for name in (proposal.branch, file.path) if file else (proposal.branch,):
            # `..` in a URL's path would leave the repository.
            if _NOT_A_NAME.search(name):
                raise Invalid(f"{name[:80]!r} cannot name a branch or a file.", remedy="Use a plain relative name.")
        async with self._writing:
            with self._documented():
                base = await self._base()
                found = await self._find(proposal.branch, base)
                if found is None:
                    await self._prepare(proposal.branch, base, file)
                    found = await _made(self._create(proposal, base), lambda: self._find(proposal.branch, base))
                if (request := self._request(found)).state != "open":
                    return Opened(request)
                reviewers = [one for one in proposal.reviewers if not await self._add_reviewer(request.number, one)]
                labels = await self._add_labels(request.number, proposal.labels) if proposal.labels else []
                return Opened(request, tuple(reviewers), tuple(one for one in proposal.labels if one not in labels))

    async def look(self, number: int, branch: str) -> PullRequest | None:
        """None if it is deleted, or is another branch's, as after a move to another repository."""
        etag, known = self._seen.get((number, branch), ("", None))
        # An unchanged answer does not count against GitHub's rate limit.
        headers = {"If-None-Match": etag} if etag else {}
        reply = await self._api.call("show a pull request", "GET", self._at(number), allow=(304, 404), headers=headers)
        with self._documented():
            if reply.status_code == 304:
                return known
            if reply.status_code == 404 or self._branch_of(found := reply.json()) != branch:
                return None
            self._seen[number, branch] = reply.headers.get("etag", ""), (request := self._request(found))
            return request

    async def check(self) -> None:
        """Raises ForgeError unless the token can see the repository."""
        with self._documented():
            await self._base()

    async def _base(self) -> str:
        # Asked even if the base is set: later, a 404 could not tell a missing repository from a missing branch.
        about = await self._api.json("show the repository", "GET", self._home)
        return self._repository.base or about.get("default_branch") or "main"

    async def _prepare(self, branch: str, base: str, file: File | None) -> None:
        if not await self._head(branch):
            if file is None:
                raise ForgeError(f"The repository has no branch {branch}.", remedy="Push it first.")
            if not (start := await self._head(base)):
                remedy = "If it is empty, push a first commit; otherwise correct its base setting."
                raise ForgeError(f"The repository has no branch {base}.", remedy=remedy)
            await _made(self._create_branch(branch, start), lambda: self._head(branch))
        if file:
            content = file.text.encode()
            old = await self._api.find("show the file", self._file(file.path), ref=branch)
            if old is None or b64decode(old["content"]) != content:
                await self._write(branch, file, b64encode(content).decode(), old)

    @contextmanager
    def _documented(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, LookupError, TypeError, AttributeError):
            cause = f"The answer is not one that {self.name}'s API gives."
            raise ForgeError(cause, remedy="Check the repository's url and kind, and any proxy before it.") from None

    @property
    @abstractmethod
    def _home(self) -> str:
        """The repository's path in the API."""

    @abstractmethod
    def _access(self, token: str) -> tuple[str, dict[str, str]]:
        """The API's address, and the headers of every call."""

    @abstractmethod
    def _at(self, number: int) -> str: ...

    @abstractmethod
    def _file(self, path: str) -> str: ...

    @abstractmethod
    def _request(self, found: Json) -> PullRequest: ...

    @abstractmethod
    def _branch_of(self, found: Json) -> str: ...

    @abstractmethod
    async def _find(self, branch: str, base: str) -> Json | None: ...

    @abstractmethod
    async def _head(self, branch: str) -> str | None:
        """Its last commit, or None if there is no such branch."""

    @abstractmethod
    async def _create_branch(self, branch: str, commit: str) -> object: ...

    @abstractmethod
    async def _write(self, branch: str, file: File, encoded: str, old: Json | None) -> None: ...

    @abstractmethod
    async def _create(self, proposal: Proposal, base: str) -> Any: ...

    @abstractmethod
    async def _add_reviewer(self, number: int, name: str) -> bool: ...

    @abstractmethod
    async def _add_labels(self, number: int, labels: tuple[str, ...]) -> list[str]:
        """Gives all that the request then has."""


async def _made(making: Awaitable[Any], find: Callable[[], Awaitable[Any]]) -> Any:
    """After a conflict or a lost reply, it may be there all the same."""
    try:
        return await making
    except ForgeError as error:
        if (isinstance(error, Rejected) or (error.transient and error.wait is None)) and (found := await find()):
            return found
        raise
