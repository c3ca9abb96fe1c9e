from urllib.parse import quote, urlsplit

from devloop.contracts.design_views import PullRequest
from devloop.forges.forge import Forge, Json
from devloop.forges.proposals import File, Proposal

API_VERSION = "2022-11-28"


class GitHub(Forge):
    name = "GitHub"
    page_path = "pull"
    write_gap = 1.0
    creates_file_with = "PUT"

    @property
    def _home(self) -> str:
        return f"/repos/{self._repository.path}"

    def _access(self, token: str) -> tuple[str, dict[str, str]]:
        host = urlsplit(root := self._repository.front_page).netloc
        url = f"https://api.{host}" if host == "github.com" or host.endswith(".ghe.com") else f"{root}/api/v3"
        accept = "application/vnd.github+json"
        return url, {"Authorization": f"Bearer {token}", "Accept": accept, "X-GitHub-Api-Version": API_VERSION}

    def _at(self, number: int) -> str:
        return f"{self._home}/pulls/{number}"

    def _file(self, path: str) -> str:
        return f"{self._home}/contents/{quote(path)}"

    def _request(self, found: Json) -> PullRequest:
        return PullRequest(number=found["number"], state="merged" if found.get("merged_at") else found["state"])

    def _branch_of(self, found: Json) -> str:
        return str(found["head"]["ref"])

    async def _find(self, branch: str, base: str) -> Json | None:
        query = {"head": f"{self._repository.path.partition('/')[0]}:{branch}", "state": "all", "per_page": 100}
        listed: list[Json] = await self._api.json("list pull requests", "GET", f"{self._home}/pulls", params=query)
        own = (one for one in listed if self._branch_of(one) == branch)
        return max(own, key=lambda one: (one["state"] == "open", one["number"]), default=None)

    async def _head(self, branch: str) -> str | None:
        # An empty repository answers 409.
        ref = await self._api.find("show a branch", f"{self._home}/git/ref/heads/{quote(branch)}", absent=(404, 409))
        return ref["object"]["sha"] if ref else None

    async def _create_branch(self, branch: str, commit: str) -> object:
        body = {"ref": f"refs/heads/{branch}", "sha": commit}
        return await self._api.call("create the branch", "POST", f"{self._home}/git/refs", json=body)

    async def _write(self, branch: str, file: File, encoded: str, old: Json | None) -> None:
        body = {"branch": branch, "message": file.commit_message, "content": encoded}
        method, body = ("PUT", body | {"sha": old["sha"]}) if old else (self.creates_file_with, body)
        await self._api.call("write the file", method, self._file(file.path), json=body)

    async def _create(self, proposal: Proposal, base: str) -> object:
        body = {"head": proposal.branch, "base": base, "title": proposal.title, "body": proposal.body}
        return await self._api.json("open the pull request", "POST", f"{self._home}/pulls", json=body)

    async def _add_reviewer(self, number: int, name: str) -> bool:
        path, body = f"{self._at(number)}/requested_reviewers", {"reviewers": [name]}
        return (await self._api.call("add a reviewer", "POST", path, allow=(404, 422), json=body)).is_success

    async def _add_labels(self, number: int, labels: tuple[str, ...]) -> list[str]:
        path = f"{self._home}/issues/{number}/labels"
        reply = await self._api.call("add labels", "POST", path, allow=(422,), json={"labels": labels})
        return [one["name"] for one in reply.json()] if reply.is_success else []
