"""The files of a project's `openspec/` folder."""

from devloop.contracts.changes import SpecChange
from devloop.contracts.fields import Hash
from devloop.openspec.contents import BUILT_IN_SCHEMA, spec_path
from devloop.project.changes import APPLIED, chain
from devloop.project.state import Project
from devloop.tree.openspec.content import content_of, specs_at
from devloop.tree.openspec.overtaken import overtaken_files

Files = dict[str, tuple[Hash, ...] | bytes]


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
    return files | {path: (name,) for path, name in change.rewritten.items()}
