"""Keeps an old wording out of an open change's specs, once a later change has replaced it."""

from collections.abc import Mapping, Sequence

from devloop.contracts.changes import SpecChange
from devloop.openspec.bases import BASE_FILE, write_base
from devloop.openspec.contents import spec_path
from devloop.project.state import Project
from devloop.text.phrases import Words
from devloop.tree.openspec.content import content_of
from devloop.tree.openspec.deltas import DeltaSpec
from devloop.tree.openspec.entries import Entry


def overtaken_files(project: Project, changes: Sequence[SpecChange]) -> dict[str, str]:
    """The files of these open changes that then read otherwise, by their paths in `openspec/changes/`."""
    contents = {change.id: content_of(project, change) for change in changes}
    last = {key: name for name, content in contents.items() for delta in content.deltas for key in delta.replaced}
    files: dict[str, str] = {}
    pointers: set[str] = set()
    for name, content in contents.items():
        if any(not pointers.isdisjoint(delta.replaced) for delta in content.deltas):
            bases = {delta.capability: _base_without(delta, pointers) for delta in content.deltas}
            files[f"{name}/{BASE_FILE}"] = write_base(bases)
        last = {key: other for key, other in last.items() if other != name}
        for delta in content.deltas:
            if later := {key: last[key] for key in delta.written if key in last}:
                files[f"{name}/{spec_path(delta.capability)}"] = _with_pointers(content.say, delta, later)
                pointers.update(later)
    return files


def _base_without(delta: DeltaSpec, pointers: set[str]) -> dict[str, str]:
    """A pointer has another fingerprint than the wording that it stands for."""
    names = {name for key, name in delta.replaced.items() if key in pointers}
    return {name: fingerprint for name, fingerprint in delta.base.items() if name not in names}


def _with_pointers(say: Words, delta: DeltaSpec, later: Mapping[str, str]) -> str:
    text = delta.text
    for key, change_id in later.items():
        entry = delta.written[key]
        text = text.replace(entry.block, _pointer(say, entry, change_id).block)
    return text


def _pointer(say: Words, entry: Entry, change_id: str) -> Entry:
    """It keeps the scenarios' names, since MODIFIED may not drop one."""
    scenarios = (f"#### Scenario: {name}\n- **THEN** {say('see', change=change_id)}" for name in entry.scenarios)
    return entry._replace(body="\n\n".join((say("overtaken", change=change_id), *scenarios)))
