"""What an installation means to its users, apart from how any version words or draws it."""

import io
import zipfile
from hashlib import sha256

from tests.support.devloop import checked, eventually

FIELDS = {
    "/requirements": ("id", "text", "kind", "status", "rev", "inferred"),
    "/stories": ("id", "title", "requirement_ids", "module_ids", "status"),
    "/interventions": ("id", "reason", "requirement_ids"),
    "/units": ("id", "title", "module", "requirement_ids", "depends_on", "contract_hash", "status"),
    "/changes": ("id", "status", "unit_ids"),
    "/actions": ("id", "status", "pull_request"),
}


def only(items, *fields):
    return [{name: item[name] for name in fields} for item in items]


def zipped(project):
    with zipfile.ZipFile(io.BytesIO(checked(project.request("GET", "/export")).content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pages(project, rev):
    """Path → the hash of the page as that revision published it. A published page is stored, and never drawn again."""
    paths = [name[4:] for name in zipped(project) if name.startswith("prd/") and name.endswith(".html")]
    answers = {path: project.request("GET", f"/prd/{path}", params={"rev": rev}) for path in paths}
    return {path: sha256(one.content).hexdigest()[:16] for path, one in answers.items() if one.is_success}


def meaning(project):
    view = eventually(lambda: (seen := project.get())["design_status"] != "designing" and seen)
    told = {"project": only([view], "name", "status", "language", "prd_rev", "design_rev")[0]}
    told |= {path: only(project.items(path), *fields) for path, fields in FIELDS.items()}
    told["pages"] = [pages(project, rev + 1) for rev in range(view["prd_rev"])]
    if view["design_rev"]:
        design = project.get("/architecture")
        told |= {"modules": only(design["modules"], "name", "depends_on"), "adrs": only(design["adrs"], "id", "status")}
    told["memory"] = only(project.server.http.get("/memory", headers=project.headers).json()["items"], "id", "text")
    return told


def first_events(project, count):
    """As (id, type), from the start of the project's stream."""
    with project.events(after=0) as events:
        return [list(next(events)[:2]) for _ in range(count)]
