"""What is in a project's folder."""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

from pydantic_core import to_json

from devloop.bus.blobs import BlobStore, digest
from devloop.contracts.fields import Hash, ProjectKey
from devloop.contracts.memory import Memory
from devloop.contracts.site import INDEX_JSON, INDEX_SCRIPT
from devloop.project.design import Edition
from devloop.project.history import archived, revision_view, site_at
from devloop.project.jobs import Job
from devloop.project.site import Page, Publication
from devloop.project.state import Project
from devloop.project.views import run_status
from devloop.sdd.site import Drawn
from devloop.site.search import index_of_packs
from devloop.text.phrases import words_of
from devloop.tree.design_files import design_files, pretty, snapshot
from devloop.tree.joined import Joined
from devloop.tree.openspec.folder import openspec_files

MOST_UNFOLDED = 2
"""More open conflicts than this are folded into one line of the overview."""


class SearchIndex(NamedTuple):
    path: str
    packs: tuple[Hash, ...]


class Lines(NamedTuple):
    """A file that only ever grows, by a line of JSON for each row."""

    rows: Sequence[Any]
    shown: Callable[[Any], object] = lambda row: row

    def between(self, start: int, end: int | None = None) -> bytes:
        return b"".join(to_json(self.shown(row)) + b"\n" for row in self.rows[start:end])


File = tuple[Hash, ...] | Joined | SearchIndex | Lines | Drawn | bytes
"""Blobs to join, an index to assemble, lines to write out, a page to draw, or the bytes themselves."""


def site_files(project: Project, rev: int | None = None) -> dict[str, File]:
    """Path from the site's root → content: now, with the open conflicts; or as `rev` published it."""
    site = project.site if rev is None else site_at(project, rev)
    files: dict[str, File] = {path: page.parts for path, page in site.pages.items()}
    files |= {path: (name,) for path, name in site.assets.items()}
    if packs := tuple(name for indexed, name in project.index.items() if rev is None or indexed <= rev):
        files |= {path: SearchIndex(path, packs) for path in (INDEX_JSON, INDEX_SCRIPT)}
    if rev is None and (index := site.pages.get("index.html")):
        files["index.html"] = _overview(project, index)
    return files


def _overview(project: Project, index: Page) -> File:
    asides = tuple(asked.aside_hash for asked in project.interventions.values() if asked.aside_hash)
    rest = (*index.sections, index.tail)
    if len(asides) <= MOST_UNFOLDED:
        return (index.head, *asides, *rest)
    summary = words_of(project.prd.language, "devloop.site")("conflicts", number=len(asides))
    opening = f'<details class="acc conflicts"><summary>{summary}</summary>\n'
    return Joined(((index.head,), opening.encode(), asides, b"</details>\n", rest))


def history_files(project: Project, publications: Iterable[Publication]) -> dict[str, File]:
    files: dict[str, File] = {path: page.parts for one in publications for path, page in archived(one).items()}
    if files:
        # An archived page keeps its bytes, so its style sheet must be where its relative link points.
        style = (project.site.assets["assets/shell.css"],)
        files |= {"history/assets/shell.css": style, "history/prd/assets/shell.css": style}
    return files


async def project_files(project: Project, archives: int | None = None) -> dict[str, File]:
    """Path → content, as of the call. `archives` keeps `history/prd/` to what that many last revisions replaced."""
    files: dict[str, File] = {f"prd/{path}": file for path, file in site_files(project).items()}
    files |= history_files(project, project.publications[-(archives or 0) :])
    files |= project.texts
    files["timeline.ndjson"] = Lines(project.timeline.copy())
    revisions = sorted([*project.publications, *project.editions], key=attrgetter("seq"))
    files["changelog.ndjson"] = Lines(revisions, _changelog_row)
    if job := next(chain(project.design_queue, reversed(project.design_runs.values())), None):
        files["agent-state/architect.json"] = _runtime_state(project, job, "design", project.design.rev)
    if run := project.latest:
        files["agent-state/pm.json"] = _runtime_state(project, run, "prd", project.prd_rev)
        todos = [todo.model_dump() for todo in run.todos.values()]
        files["agent-state/pm-todo.json"] = pretty(
            {"call_id": run.call_id, "progress_pct": run.progress_pct, "items": todos}
        )
    if project.status == "abandoned":
        files[".abandoned"] = b""
    if not project.design.rev:
        return files
    still = snapshot(project)
    return files | await asyncio.to_thread(lambda: {**design_files(still), **openspec_files(still)})


def memory_files(memories: Iterable[Memory]) -> Mapping[str, bytes]:
    return {f"{one.id}.md": f"# {one.topic}\n\n{one.text}\n".encode() for one in memories}


def fingerprint(file: File) -> Hash:
    if isinstance(file, bytes):
        return digest(file)
    if isinstance(file, Drawn):
        return file.mark()
    if isinstance(file, Lines):
        return digest(b"%d %s" % (len(file.rows), file.between(-1)))
    if isinstance(file, Joined):
        file = tuple(map(fingerprint, file.parts))
    if isinstance(file, SearchIndex):
        file = (file.path, *file.packs)
    return file[0] if len(file) == 1 else digest("".join(file).encode())


async def read_file(blobs: BlobStore, key: ProjectKey, file: File) -> bytes:
    if isinstance(file, Drawn):
        return await asyncio.to_thread(file.draw)
    if isinstance(file, Lines):
        return await asyncio.to_thread(file.between, 0)
    if isinstance(file, Joined):
        return b"".join([await read_file(blobs, key, part) for part in file.parts])
    if isinstance(file, SearchIndex):
        packs = [await blobs.get(key, name) for name in file.packs]
        return await asyncio.to_thread(index_of_packs, file.path, packs)
    return file if isinstance(file, bytes) else await blobs.join(key, file)


def _changelog_row(revision: Publication | Edition) -> dict[str, object]:
    if isinstance(revision, Publication):
        return {"kind": "prd_rev", **revision_view(revision).model_dump()}
    told = revision.change.model_dump(include={"rev", "prd_rev", "call_id", "origin", "summary"})
    return {"kind": "design_rev", **told, "ts": revision.ts, "units": revision.diff}


def _runtime_state(project: Project, run: Job, document: str, rev: int) -> bytes:
    state: dict[str, object] = {
        "agent": run.agent,
        "call_id": run.call_id,
        "status": run_status(project, run),
        "current_step": sum(todo.status == "done" for todo in run.todos.values()),
        "total_steps": len(run.todos),
        "progress_pct": run.progress_pct,
        "last_output_ref": f"{document}@rev{rev}" if rev else None,
        "tokens_used": run.usage.tokens,
    }
    return pretty(state)
