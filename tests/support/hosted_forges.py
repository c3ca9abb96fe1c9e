"""Stand-ins for one repository on GitHub and one on GitLab, with the replies that their documentation gives."""

import json
import re
from base64 import b64decode, encodebytes
from hashlib import sha1
from secrets import token_hex
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.support.front import Reply


def digest(thing):
    return sha1(repr(thing).encode()).hexdigest()


def error(status, message):
    return Reply(status, {"message": message})


class StandInRepository:
    def __init__(self, default_branch="trunk", empty=False):
        self.token, self.default_branch = f"secret-{token_hex(12)}", default_branch
        self.branches = {} if empty else {default_branch: {"README.md": "Hello"}}
        self.requests, self.members = [], []

    def text(self, branch, path):
        return self.branches.get(branch, {}).get(path)

    def push(self, branch, path, text):
        self.branches[branch] = self.branches[self.default_branch] | {path: text}

    def welcome(self, reviewer, label):
        self.members.append(reviewer)

    def set_state(self, number, state):
        (request := self.requests[number - 1])["state"] = state
        if state == "merged":
            self.branches[request["base"]] |= self.branches.pop(request["branch"])

    def answer(self, call):
        if refusal := self.check(call.headers):
            return refusal
        url = urlsplit(call.target)
        given = dict(parse_qsl(url.query)) | json.loads(call.body or "{}")
        for pattern, handle in self.routes().items():
            if found := re.fullmatch(pattern, f"{call.method} {url.path}"):
                reply = handle(*map(unquote, found.groups()), **given)
                if reply.status != 200:
                    return reply
                etag = f'W/"{digest(reply.body)}"'
                return Reply(304) if call.headers.get("if-none-match") == etag else Reply(*reply[:2], {"ETag": etag})
        return self.missing

    def about(self):
        return Reply(200, {"default_branch": self.default_branch})

    def show(self, number):
        known = int(number) <= len(self.requests)
        return Reply(200, self.shown(self.requests[int(number) - 1])) if known else self.missing

    def read(self, path, ref):
        if (text := self.text(ref, path)) is None:
            return self.missing
        return Reply(200, {"encoding": "base64", "content": encodebytes(text.encode()).decode(), "sha": digest(text)})

    def fork(self, branch, commit):
        self.branches[branch] = next(dict(files) for files in self.branches.values() if digest(files) == commit)
        return Reply(201, {"name": branch})

    def is_open(self, branch):
        return any(one["branch"] == branch and one["state"] == "open" and not one.get("fork") for one in self.requests)

    def add(self, branch, base, title, body):
        fields = {"branch": branch, "base": base, "title": title, "body": body, "reviewers": [], "labels": []}
        self.requests.append({"number": len(self.requests) + 1, "state": "open", **fields})
        return Reply(201, self.shown(self.requests[-1]))

    def extend(self, number, field, names):
        request = self.requests[int(number) - 1]
        request[field] = list(dict.fromkeys([*request[field], *names]))
        return request[field]


class GitHubRepository(StandInRepository):
    kind, path, missing = "github", "acme/shop", error(404, "Not Found")

    def check(self, headers):
        if "user-agent" not in headers:
            return Reply(403, b"Please make sure your request has a User-Agent header.")
        if headers.get("x-github-api-version") not in ("2022-11-28", "2026-03-10"):
            return error(400, "Unsupported 'X-GitHub-Api-Version' header")
        return None if headers.get("authorization") == f"Bearer {self.token}" else error(401, "Bad credentials")

    def routes(self):
        home = f"/api/v3/repos/{self.path}"
        return {
            f"GET {home}": self.about,
            f"GET {home}/git/ref/heads/(.+)": self.ref,
            f"POST {home}/git/refs": self.create_ref,
            f"GET {home}/contents/(.+)": self.read,
            f"PUT {home}/contents/(.+)": self.write,
            f"GET {home}/pulls": self.listed,
            f"POST {home}/pulls": self.create,
            rf"GET {home}/pulls/(\d+)": self.show,
            rf"POST {home}/pulls/(\d+)/requested_reviewers": self.review,
            rf"POST {home}/issues/(\d+)/labels": self.label,
        }

    def shown(self, one):
        return {
            "number": one["number"],
            "state": "open" if one["state"] == "open" else "closed",
            "merged_at": "2026-01-26T19:01:12Z" if one["state"] == "merged" else None,
            "head": {"ref": one["branch"], "label": f"acme:{one['branch']}"},
        }

    def ref(self, branch):
        if not self.branches:
            return error(409, "Git Repository is empty.")
        files = self.branches.get(branch)
        return Reply(200, {"object": {"type": "commit", "sha": digest(files)}}) if files else self.missing

    def create_ref(self, ref, sha):
        branch = re.fullmatch("refs/heads/(.+)", ref)[1]
        return error(422, "Reference already exists") if branch in self.branches else self.fork(branch, sha)

    def write(self, path, message, content, branch, sha=None):
        if (old := self.text(branch, path)) is not None and sha != digest(old):
            return error(409, f"{path} does not match {sha}") if sha else error(422, '"sha" wasn\'t supplied.')
        self.branches[branch][path] = b64decode(content).decode()
        return Reply(201 if old is None else 200, {"content": {"path": path}})

    def listed(self, head, state="open", per_page=30):
        own = (one for one in reversed(self.requests) if f"acme:{one['branch']}" == head and not one.get("fork"))
        return Reply(200, [one for one in map(self.shown, own) if state in ("all", one["state"])])

    def create(self, head, base, title, body):
        if self.is_open(head) or self.branches[head] == self.branches[base]:
            return error(422, "Validation Failed")
        return self.add(head, base, title, body)

    def review(self, number, reviewers):
        if not set(reviewers) <= set(self.members):
            return error(422, "Reviews may only be requested from collaborators.")
        self.extend(number, "reviewers", reviewers)
        return Reply(201, self.show(number).body)

    def label(self, number, labels):
        return Reply(200, [{"name": name} for name in self.extend(number, "labels", labels)])


class GitLabRepository(StandInRepository):
    kind, path, missing = "gitlab", "acme/retail/shop", error(404, "404 Not Found")

    def check(self, headers):
        return None if headers.get("private-token") == self.token else error(401, "401 Unauthorized")

    def routes(self):
        home = f"/api/v4/projects/{self.path.replace('/', '%2F')}"
        return {
            "GET /api/v4/users": self.users,
            f"GET {home}": self.about,
            f"GET {home}/repository/branches/([^/]+)": self.branch,
            f"POST {home}/repository/branches": self.create_branch,
            f"GET {home}/repository/files/([^/]+)": self.read,
            f"(POST|PUT) {home}/repository/files/([^/]+)": self.write,
            f"GET {home}/merge_requests": self.listed,
            f"POST {home}/merge_requests": self.create,
            rf"GET {home}/merge_requests/(\d+)": self.show,
            rf"PUT {home}/merge_requests/(\d+)": self.update,
        }

    def shown(self, one):
        return {
            "id": 9000 + one["number"],
            "iid": one["number"],
            "state": "opened" if one["state"] == "open" else one["state"],
            "source_branch": one["branch"],
            "source_project_id": 8 if one.get("fork") else 7,
            "target_project_id": 7,
            "reviewers": [{"id": self.members.index(name), "username": name} for name in one["reviewers"]],
            "labels": one["labels"],
        }

    def users(self, username):
        return Reply(200, [{"id": key, "username": name} for key, name in enumerate(self.members) if name == username])

    def branch(self, name):
        return Reply(200, {"commit": {"id": digest(self.branches[name])}}) if name in self.branches else self.missing

    def create_branch(self, branch, ref):
        return error(400, "Branch already exists") if branch in self.branches else self.fork(branch, ref)

    def write(self, method, path, branch, commit_message, content, encoding="text"):
        old, text = self.text(branch, path), b64decode(content).decode() if encoding == "base64" else content
        if (old is None) != (method == "POST") or old == text:
            return error(400, "A file with this name already exists" if old else "A file with this name doesn't exist")
        self.branches[branch][path] = text
        return Reply(201 if old is None else 200, {"file_path": path, "branch": branch})

    def listed(self, source_branch, state="all", per_page=20):
        shown = (self.shown(one) for one in reversed(self.requests) if one["branch"] == source_branch)
        return Reply(200, [one for one in shown if state in ("all", one["state"])])

    def create(self, source_branch, target_branch, title, description):
        if self.is_open(source_branch):
            return error(409, ["Another open merge request already exists for this source branch: !1"])
        return self.add(source_branch, target_branch, title, description)

    def update(self, number, reviewer_ids=None, add_labels=""):
        if reviewer_ids is not None:
            self.requests[int(number) - 1]["reviewers"] = [self.members[key] for key in reviewer_ids]
        self.extend(number, "labels", filter(None, add_labels.split(",")))
        return self.show(number)
