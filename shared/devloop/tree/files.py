"""What is in a project's folder."""

import json
from collections.abc import Iterable

from devloop.bus.blobs import BlobStore, digest
from devloop.contracts.fields import Hash, ProjectKey
from devloop.project.state import Project, Run
from devloop.project.views import run_status

File = tuple[Hash, ...] | bytes
"""Blobs to join, or the bytes themselves."""


def site_file(project: Project, path: str) -> File | None:
    return (project.index_files[path],) if path in project.index_files else project.files.get(path)


def project_files(project: Project) -> dict[str, File]:
    """Path → content, as of this moment."""
    files: dict[str, File] = {f"prd/{path}": parts for path, parts in project.files.items()}
    files |= {f"prd/{path}": (name,) for path, name in project.index_files.items()}
    files["timeline.ndjson"] = _lines(entry.model_dump() for entry in project.timeline)
    files["changelog.ndjson"] = _lines(
        {
            "kind": "prd_rev",
            "rev": publication.rev,
            "ts": publication.time.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            "call_id": publication.request.call_id,
            "origin": publication.request.origin,
            "summary": publication.summary,
        }
        for publication in project.publications
    )
    if run := project.latest:
        files["agent-state/pm.json"] = _pretty(_runtime_state(project, run))
        todos = [todo.model_dump() for todo in run.todos.values()]
        files["agent-state/pm-todo.json"] = _pretty(
            {"call_id": run.call_id, "progress_pct": run.progress_pct, "items": todos}
        )
    return files


def fingerprint(file: File) -> Hash:
    return digest(file if isinstance(file, bytes) else "".join(file).encode())


async def read_file(blobs: BlobStore, key: ProjectKey, file: File) -> bytes:
    return file if isinstance(file, bytes) else await blobs.join(key, file)


def _runtime_state(project: Project, run: Run) -> dict[str, object]:
    return {
        "agent": "pm",
        "call_id": run.call_id,
        "status": run_status(project, run),
        "current_step": sum(todo.status == "done" for todo in run.todos.values()),
        "total_steps": len(run.todos),
        "progress_pct": run.progress_pct,
        "last_output_ref": f"prd@rev{project.prd_rev}" if project.prd_rev else None,
        "tokens_used": run.usage.tokens,
    }


def _lines(rows: Iterable[dict[str, object]]) -> bytes:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def _pretty(value: dict[str, object]) -> bytes:
    return (json.dumps(value, ensure_ascii=False, indent=2) + "\n").encode()
