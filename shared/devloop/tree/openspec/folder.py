"""The files of a project's `openspec/` folder."""

from devloop.contracts.changes import Artifact, SpecChange
from devloop.contracts.fields import Hash
from devloop.openspec.contents import BUILT_IN_SCHEMA, spec_path
from devloop.project.changes import APPLIED, chain
from devloop.project.state import Project
from devloop.tree.joined import Joined
from devloop.tree.openspec.content import content_of, specs_at
from devloop.tree.openspec.documents import added_since
from devloop.tree.openspec.overtaken import overtaken_files

Files = dict[str, tuple[Hash, ...] | Joined | bytes]


def openspec_files(project: Project) -> Files:
    """By their paths in the project's folder. It belongs in a thread, with a snapshot of the project."""
    if not project.design.rev:
        return {}
    standing = chain(project.work)
    files: Files = {"config.yaml": f"schema: {BUILT_IN_SCHEMA}\n".encode()}
    files |= {"specs/.gitkeep": b"", "changes/archive/.gitkeep": b""}
    for change in standing:
        folder = f"archive/{change.archived_on}-{change.id}" if change.archived_on else change.id
        files |= {f"changes/{folder}/{path}": file for path, file in change_files(project, change).items()}
    synced = max((one.design_rev for one in standing if one.status in APPLIED), default=0)
    files |= {spec_path(name): one.text.encode() for name, one in specs_at(project, synced).items()}
    return {f"openspec/{path}": file for path, file in files.items()}


def repository_openspec_files(project: Project) -> Files:
    """People and agents search a repository, so there no open change keeps a wording that a later one replaces."""
    overtaken = overtaken_files(project, [change for change in chain(project.work) if change.status not in APPLIED])
    return openspec_files(project) | {f"openspec/changes/{path}": text.encode() for path, text in overtaken.items()}


def change_files(project: Project, change: SpecChange) -> Files:
    files: Files = {path: text.encode() for path, text in content_of(project, change).files(project, change).items()}
    files |= {rewrite.artifact: _inherited(project, change, rewrite.artifact) for rewrite in change.inherited}
    return files | {path: (name,) for path, name in change.rewritten.items()}


def _inherited(project: Project, change: SpecChange, artifact: Artifact) -> Joined:
    """What people wrote for the changes that it took in, and then the generated text for the revisions since."""
    parts: list[tuple[Hash, ...] | bytes] = []
    described = change.base_rev
    for rewrite in (rewrite for rewrite in change.inherited if rewrite.artifact == artifact):
        parts += [b"\n", (rewrite.text_hash,)] if parts else [(rewrite.text_hash,)]
        described = rewrite.design_rev if rewrite.base_rev == described else described
    if described < change.design_rev:
        rest = content_of(project, change.model_copy(update={"base_rev": described}))
        parts.append(added_since(rest.say, rest.fixed[artifact]).encode())
    return Joined(tuple(parts))
