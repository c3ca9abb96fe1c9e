"""A change's deltas applied to the main specs: all of them or none."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from devloop.openspec.bases import Base, read_base
from devloop.openspec.checks import check_spec
from devloop.openspec.contents import METADATA, Change, Contents, spec_path
from devloop.openspec.findings import Blocked, Finding, Place, errors
from devloop.openspec.merging import Merge
from devloop.openspec.parsing import SpecFile
from devloop.openspec.splicing import holds_only_requirements, new_spec, splice
from devloop.openspec.validation import check_change


@dataclass(frozen=True)
class Update:
    """What happens to one capability. Requirements are named as in their headers."""

    capability: str
    text: str | None
    """None retires it."""
    created: bool
    added: list[str]
    modified: list[str]
    removed: list[str]
    renamed: dict[str, str]


@dataclass
class Sync:
    updates: list[Update] = field(default_factory=list)
    """Empty if the specs hold the change already."""
    findings: list[Finding] = field(default_factory=list)

    @property
    def writes(self) -> dict[str, str | None]:
        """The new text of each path; None deletes it."""
        return {spec_path(update.capability): update.text for update in self.updates}


def sync(contents: Contents, change: Change, base: Base | None = None) -> Sync:
    """Raises `Blocked` with every reason. `base` stands in for the one that the change has on file."""
    result = Sync(findings=list(check_change(change)))
    if not errors(result.findings):
        base = read_base(change) if base is None else base
        for capability, delta in change.deltas.items():
            spec = contents.spec(capability)
            merge = Merge(change.place(spec_path(capability)), spec, delta, base.get(capability, {}))
            result.findings += merge.findings
            if not errors(merge.findings) and (update := _update(change, capability, spec, merge)):
                result.updates.append(update)
                result.findings += _check_update(change, spec, merge, update)
    if faults := errors(result.findings):
        raise Blocked(*faults)
    return result


def _update(change: Change, capability: str, spec: SpecFile | None, merge: Merge) -> Update | None:
    slots = merge.slots.values()
    kept = {slot.old.name: slot.name for slot in slots if slot.old}
    added = [slot.name for slot in slots if not slot.old]
    modified = [slot.name for slot in slots if slot.old and slot.new]
    removed = [name for name in (spec.named if spec else ()) if name not in kept]
    renamed = {old: new for old, new in kept.items() if old != new}
    if not (added or modified or removed or renamed):
        return None
    text = splice(spec or new_spec(capability, change.name, change.deltas[capability]), slots) if slots else None
    return Update(capability, text, spec is None, added, modified, removed, renamed)


def _check_update(change: Change, spec: SpecFile | None, merge: Merge, update: Update) -> Iterator[Finding]:
    main = Place(spec_path(update.capability))
    delta = change.place(main.path)
    before = errors(check_spec(main, spec)) if spec else []
    if repeated := [finding for finding in before if finding.rule == "duplicate"]:
        yield from repeated
    elif update.text is None:
        if not change.declares("retire_capabilities"):
            remedy = f"To delete {main.path}, set `retire_capabilities: true` in the change's {METADATA}."
            yield delta.error("retire", None, f"This removes the last requirement of {update.capability}.", remedy)
        if spec and not holds_only_requirements(spec):
            message = "Retiring this spec would delete text that is neither its Purpose nor a requirement."
            yield main.error("retire", None, message, "Move that text elsewhere first.")
    else:
        after = SpecFile(update.text)
        if after.named.keys() != merge.slots.keys():
            message = "Once merged, some requirements could no longer be read."
            yield delta.error("structure", None, message, "Close every code fence, here and in the main spec.")
        # A fault that the spec has now is shown at its line there; the merged text's lines are in no file.
        standing = {finding.message: finding for finding in before}
        for finding in check_spec(main, after):
            if finding.level == "ERROR" or (update.created and finding.rule == "purpose"):
                merged = finding._replace(path=delta.path, line=None, message=f"Once merged: {finding.message}")
                yield standing.get(finding.message, merged)
