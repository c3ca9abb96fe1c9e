"""A change put through the OpenSpec rules, on the files as they are exported and the specs that it stands on."""

from collections.abc import Iterable, Iterator, Mapping

from devloop.contracts.changes import SpecChange
from devloop.openspec.contents import Change, Contents, spec_path
from devloop.openspec.findings import Blocked, Finding
from devloop.openspec.parsing import SpecFile
from devloop.openspec.reading import read_proposal
from devloop.openspec.syncing import sync
from devloop.openspec.validation import validate_change
from devloop.project.errors import Refused
from devloop.project.state import Project
from devloop.tree.openspec.content import content_of, specs_at

MOST_ISSUES = 50


def issues_of(project: Project, change: SpecChange, rewritten: Mapping[str, str]) -> list[str]:
    """Strictly, and with what would stop its sync, so that nothing is approved which cannot be archived."""
    contents, laid_out = _laid_out(project, change)
    issues = _worded(one for one in validate_change(contents, laid_out) if one.level != "INFO")
    issues = issues or list(_merge_faults(project, change, contents, laid_out))
    if (text := rewritten.get("proposal.md")) is not None:
        parts = zip(("Why", "What Changes"), read_proposal(text), strict=True)
        issues += [f'proposal.md: It says nothing under "## {title}". Add that.' for title, said in parts if not said]
    return issues[:MOST_ISSUES]


def check_sync(project: Project, change: SpecChange) -> None:
    if faults := list(_merge_faults(project, change, *_laid_out(project, change))):
        raise Refused(f"{change.id} does not apply to the specs. {faults[0]}", remedy="The specs are unchanged.")


def _merge_faults(project: Project, change: SpecChange, contents: Contents, laid_out: Change) -> Iterator[str]:
    """Applies the deltas. The result must be the specs that the folder will show."""
    try:
        updates = sync(contents, laid_out).updates
    except Blocked as blocked:
        yield from _worded(blocked.findings)
        return
    wanted = specs_at(project, change.design_rev)
    for update in updates:
        if _said(update.text or "") != _said(one.text if (one := wanted.get(update.capability)) else ""):
            yield f"{spec_path(update.capability)}: Once merged, it differs from the PRD. Report this as a bug."


def _said(text: str) -> dict[str, str]:
    return {name: block.content for name, block in SpecFile(text).named.items()}


def _laid_out(project: Project, change: SpecChange) -> tuple[Contents, Change]:
    content, base = content_of(project, change), specs_at(project, change.base_rev)
    files = {f"changes/{change.id}/{path}": text for path, text in content.files(project, change).items()}
    for delta in content.deltas:
        if spec := base.get(delta.capability):
            # OpenSpec retires no spec that has notes, lest they be lost. Here the inputs keep them.
            files[spec_path(spec.name)] = spec.bare if delta.retires else spec.text
    contents = Contents(files)
    return contents, contents.changes[change.id]


def _worded(findings: Iterable[Finding]) -> list[str]:
    return [f"{one.path}{f':{one.line}' if one.line else ''}: {one.message} {one.remedy}" for one in findings]
