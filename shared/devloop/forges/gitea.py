from urllib.parse import quote

from devloop.forges.forge import Json
from devloop.forges.github import GitHub


class Gitea(GitHub):
    """Its API follows GitHub's, but for these."""

    name = "Gitea"
    page_path = "pulls"
    write_gap = 0.0
    creates_file_with = "POST"

    def _access(self, token: str) -> tuple[str, dict[str, str]]:
        return f"{self._repository.front_page}/api/v1", {"Authorization": f"token {token}"}

    def _branch_of(self, found: Json) -> str:
        # `ref` becomes refs/pull/N/head once the branch is deleted.
        return str(found["head"]["label"])

    async def _find(self, branch: str, base: str) -> Json | None:
        # The list ignores `head=`.
        path = f"{self._home}/pulls/{quote(base, safe='')}/{quote(branch)}"
        found: Json | None = await self._api.find("find the pull request", path)
        return found

    async def _head(self, branch: str) -> str | None:
        found = await self._api.find("show a branch", f"{self._home}/branches/{quote(branch)}")
        return found["commit"]["id"] if found else None

    async def _create_branch(self, branch: str, commit: str) -> object:
        body = {"new_branch_name": branch, "old_ref_name": commit}
        return await self._api.call("create the branch", "POST", f"{self._home}/branches", json=body)
