from typing import Any
from urllib.parse import quote

from devloop.contracts.design_views import PullRequest
from devloop.forges.forge import Forge, Json
from devloop.forges.proposals import File, Proposal

# A request is `locked` for the moment in which it is being merged.
STATES: dict[str, Any] = {"opened": "open", "locked": "open", "merged": "merged", "closed": "closed"}


class GitLab(Forge):
    name = "GitLab"
    page_path = "-/merge_requests"

    @property
    def _home(self) -> str:
        return f"/projects/{quote(self._repository.path, safe='')}"

    def _access(self, token: str) -> tuple[str, dict[str, str]]:
        return f"{self._repository.front_page}/api/v4", {"PRIVATE-TOKEN": token}

    def _at(self, number: int) -> str:
        return f"{self._home}/merge_requests/{number}"

    def _file(self, path: str) -> str:
        return f"{self._home}/repository/files/{quote(path, safe='')}"

    def _request(self, found: Json) -> PullRequest:
        return PullRequest(number=found["iid"], state=STATES[found["state"]])

    def _branch_of(self, found: Json) -> str:
        return str(found["source_branch"])

    async def _find(self, branch: str, base: str) -> Json | None:
        path, query = f"{self._home}/merge_requests", {"source_branch": branch, "state": "all", "per_page": 100}
        listed: list[Json] = await self._api.json("list merge requests", "GET", path, params=query)
        # Anybody's fork may have a branch of that name.
        own = (one for one in listed if one["source_project_id"] == one["target_project_id"])
        return max(own, key=lambda one: (one["state"] == "opened", one["iid"]), default=None)

    async def _head(self, branch: str) -> str | None:
        found = await self._api.find("show a branch", f"{self._home}/repository/branches/{quote(branch, safe='')}")
        return found["commit"]["id"] if found else None

    async def _create_branch(self, branch: str, commit: str) -> object:
        body = {"branch": branch, "ref": commit}
        return await self._api.call("create the branch", "POST", f"{self._home}/repository/branches", json=body)

    async def _write(self, branch: str, file: File, encoded: str, old: Json | None) -> None:
        body = {"branch": branch, "commit_message": file.commit_message, "content": encoded, "encoding": "base64"}
        await self._api.call("write the file", "PUT" if old else "POST", self._file(file.path), json=body)

    async def _create(self, proposal: Proposal, base: str) -> object:
        body = {"source_branch": proposal.branch, "target_branch": base}
        body |= {"title": proposal.title, "description": proposal.body}
        return await self._api.json("open the merge request", "POST", f"{self._home}/merge_requests", json=body)

    async def _add_reviewer(self, number: int, name: str) -> bool:
        if not (users := await self._api.json("find a reviewer", "GET", "/users", params={"username": name})):
            return False
        # `reviewer_ids` replaces the list, and drops without a word whoever cannot see the project.
        before = await self._api.json("show the merge request", "GET", self._at(number))
        ids = list(dict.fromkeys(one["id"] for one in (*before["reviewers"], users[0])))
        after = await self._api.json("add a reviewer", "PUT", self._at(number), json={"reviewer_ids": ids})
        return any(one["id"] == users[0]["id"] for one in after["reviewers"])

    async def _add_labels(self, number: int, labels: tuple[str, ...]) -> list[str]:
        after = await self._api.json("add labels", "PUT", self._at(number), json={"add_labels": ",".join(labels)})
        return list(after["labels"])
