"""The only way from a project to a forge."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from devloop.contracts.fields import ProjectKey
from devloop.runtime.repositories import Repository, serving

if TYPE_CHECKING:
    from devloop.forges.forge import Forge


class Forges:
    def __init__(self, repositories: Sequence[Repository]) -> None:
        self.repositories = repositories
        self._forges: dict[str, Forge] = {}
        self._writing: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def of(self, key: ProjectKey) -> "Forge | None":
        if (repository := serving(self.repositories, key)) is None:
            return None
        if repository.projects not in self._forges:
            # Imported late, so that a start with no forge does not pay for the HTTP library.
            from devloop.forges import gitea, github, gitlab

            kinds: dict[str, type[Forge]] = {"github": github.GitHub, "gitlab": gitlab.GitLab, "gitea": gitea.Gitea}
            self._forges[repository.projects] = kinds[repository.forge](repository, self._writing[repository.identity])
        return self._forges[repository.projects]

    async def close(self) -> None:
        await asyncio.gather(*(forge.close() for forge in self._forges.values()))
