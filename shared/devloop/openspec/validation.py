"""The findings on a main spec or on a change. `findings.passes` gives the verdict, normal or strict."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from devloop.openspec.bases import in_line, read_base
from devloop.openspec.checks import check_delta, check_spec
from devloop.openspec.contents import METADATA, Change, Contents, capability_of, spec_path
from devloop.openspec.findings import Blocked, Finding, Level, Place
from devloop.openspec.merging import Merge
from devloop.openspec.parsing import DeltaFile
from devloop.openspec.tasks import check_tasks

STRICTER = ("malformed-header", "unknown-removal", "missing", "stale-base", "base-file", "encoding", "link")
"""The rules that can fail an item which OpenSpec passes."""

# These stop an archive, but are no error in a change: it may be waiting for another to add or free the name.
_BEFORE_ARCHIVE: dict[str, Level] = {
    "awaited": "INFO",
    "taken": "INFO",
    "missing": "WARNING",
    "unknown-removal": "WARNING",
}


def validate_spec(contents: Contents, capability: str) -> list[Finding]:
    place = Place(spec_path(capability))
    try:
        if spec := contents.spec(capability):
            return _collected(check_spec(place, spec))
    except Blocked as blocked:
        return list(blocked.findings)
    return [place.error("not-found", None, "There is no such spec.", "Check its name.")]


def validate_change(contents: Contents, change: Change) -> list[Finding]:
    return _collected(check_change(change), _check_against_specs(contents, change), check_tasks(change))


def check_change(change: Change) -> Iterator[Finding]:
    """What is wrong with its deltas, whatever the main specs say."""
    for capability, delta in change.deltas.items():
        yield from check_delta(change.place(spec_path(capability)), delta)
    spec_files = [path for path in change.paths if path.startswith("specs/") and "/." not in path]
    unread = [path for path in spec_files if _is_unread_delta(change, path)]
    for path in unread:
        remedy = "Move it to specs/CAPABILITY/spec.md."
        yield change.place(path).error("structure", None, "No delta is read from here.", remedy)
    if change.declares("skip_specs"):
        if spec_files:
            message = "skip_specs is set, but specs/ has files."
            yield change.place(METADATA).error("metadata", None, message, "Remove one or the other.")
    elif not change.deltas and not unread:
        remedy = (
            "Add specs/CAPABILITY/spec.md directly inside the change. "
            f"If it alters no behaviour, set `skip_specs: true` in its {METADATA}."
        )
        yield Place(change.folder).error("no-delta", None, "The change has no delta.", remedy)


def _check_against_specs(contents: Contents, change: Change) -> Iterator[Finding]:
    base = read_base(change)
    for capability, delta in change.deltas.items():
        place, marks = change.place(spec_path(capability)), dict(base.get(capability, {}))
        for name in sorted(in_line(contents, change, capability, marks)):
            del marks[name]
            message = f'This and another open change to "{name}" stand on one another.'
            yield place.note("stacked", None, message, "Archive them in order, with --skip-specs if they are synced.")
        awaited = partial(_is_in_another_change, contents, change, capability)
        for finding in Merge(place, contents.spec(capability), delta, marks, awaited).findings:
            if level := _BEFORE_ARCHIVE.get(finding.rule):
                yield finding._replace(level=level, message=f"Archive would refuse this: {finding.message}")
            else:
                yield finding


def _is_in_another_change(contents: Contents, change: Change, capability: str, name: str) -> bool:
    """Whether another open change adds that requirement, gives it that name, or has taken the name away."""
    for other in contents.changes.values():
        with suppress(Blocked):
            if other is not change and (delta := other.deltas.get(capability)):
                mentions = [*delta.removed, *(side for rename in delta.renamed for side in rename)]
                if name in (*(block.name for block in delta.added), *(mention.name for mention in mentions)):
                    return True
    return False


def _is_unread_delta(change: Change, path: str) -> bool:
    if capability_of(path) or not path.lower().endswith(".md"):
        return False
    return path == "specs/spec.md" or bool(DeltaFile(change.text(path)).sections)


def _collected(*checks: Iterator[Finding]) -> list[Finding]:
    found: list[Finding] = []
    for check in checks:
        try:
            found.extend(check)
        except Blocked as blocked:
            found += blocked.findings
    return sorted(dict.fromkeys(found), key=lambda finding: (finding.path, finding.line or 0))
