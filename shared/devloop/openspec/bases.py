"""What each requirement said when a change to it was written, so that a later archive cannot undo an earlier one."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from devloop.openspec.contents import Change, Contents, spec_path
from devloop.openspec.findings import Blocked
from devloop.openspec.parsing import Block, DeltaFile, SpecFile

BASE_FILE = ".devloop-base.json"

Base = Mapping[str, Mapping[str, str]]
"""Capability → requirement, named as in the main spec's header → `fingerprint`."""


def fingerprint(block: Block) -> str:
    """Renaming, line ends and blank lines do not change it."""
    return hashlib.sha256(block.content.encode(errors="replace")).hexdigest()


def overwritten(delta: DeltaFile) -> list[str]:
    """The requirements whose text the delta replaces or removes, by the names that they have before it."""
    origins = delta.origins()
    names = (*(each.name for each in delta.removed), *(each.name for each in delta.modified))
    return [origins.get(name, name) for name in names]


def current_base(contents: Contents, change: Change) -> dict[str, dict[str, str]]:
    """The base of a change that is written against the specs as they are now."""
    return {name: _fingerprints(contents.spec(name), overwritten(delta)) for name, delta in change.deltas.items()}


def read_base(change: Change) -> Base:
    try:
        base = json.loads(change.text(BASE_FILE).removeprefix("\ufeff")) if BASE_FILE in change.paths else {}
        if all(isinstance(mark, str) for marks in base.values() for mark in marks.values()):
            return dict(base)
    except (ValueError, AttributeError, RecursionError):
        pass
    remedy = "Restore it from version control. Or check the deltas against the specs, delete it, and rebase."
    raise Blocked(change.place(BASE_FILE).error("base-file", None, "This is not a record of hashes.", remedy))


def write_base(base: Base) -> str:
    kept = {capability: dict(marks) for capability, marks in base.items() if marks}
    return json.dumps(kept, ensure_ascii=False, indent=2, sort_keys=True) + "\n"


def overlay(under: Base, over: Base) -> Base:
    return {name: {**under.get(name, {}), **over.get(name, {})} for name in {*under, *over}}


def in_line(contents: Contents, change: Change, capability: str, base: Mapping[str, str]) -> set[str]:
    """The requirements that differ from their base only because open changes stand on one another.

    Either others lead from the spec's text to this one's base, or from this one's text to the spec's.
    """
    now = _fingerprints(contents.spec(capability), base)
    if not (moved := [name for name in now if now[name] != base[name]]):
        return set()
    steps: dict[str, set[str]] = {}
    for other in contents.changes.values():
        with suppress(Blocked):
            if other is not change and capability in other.deltas:
                marks = read_base(other).get(capability, {})
                for name, mark in written(other.deltas[capability]).items():
                    steps.setdefault(marks.get(name, ""), set()).add(mark)
    own = written(change.deltas[capability])
    return {
        name
        for name in moved
        if base[name] in _reached(steps, now[name]) or (name in own and now[name] in _reached(steps, own[name]))
    }


def written(delta: DeltaFile) -> dict[str, str]:
    """The fingerprint that it leaves each requirement with, by the name that it has before."""
    origins = delta.origins()
    return {origins.get(block.name, block.name): fingerprint(block) for block in (*delta.modified, *delta.added)}


def _reached(steps: Mapping[str, set[str]], start: str) -> set[str]:
    found, waiting = set[str](), [start]
    while waiting:
        fresh = steps.get(waiting.pop(), set()) - found
        found |= fresh
        waiting += fresh
    return found


def with_history(contents: Contents, change: Change, recorded: Base) -> Base:
    """Adds what the archive shows, for changes archived by another tool or on another branch."""
    base = {capability: dict(recorded.get(capability, {})) for capability in change.deltas}
    created = change.metadata.get("created", "9999")
    for capability, delta in change.deltas.items():
        spec, marks, names = contents.spec(capability), base[capability], set(overwritten(delta))
        present, known = spec.named if spec else {}, set(marks)
        ours = delta.origins()
        for folder, earlier in _archived_deltas(contents, capability) if names else ():
            later = folder[:4].isdigit() and folder[:10] > created
            for block in earlier.modified:
                if later and block.name in names and block.name in present and block.name not in known:
                    marks[block.name] = f"before {folder}"
            for block in (*earlier.added, *earlier.modified):
                if block.name in names and block.name not in present:
                    marks.setdefault(block.name, fingerprint(block))
            for new, old in earlier.origins().items():
                # It lives on under another name, so its absence must not pass for a removal.
                if old not in present and new in present and ours.get(new) != old:
                    marks.pop(old, None)
    return base


def _archived_deltas(contents: Contents, capability: str) -> Iterator[tuple[str, DeltaFile]]:
    for folder, past in contents.archived.items():
        # An old file that cannot be read is no evidence, and no reason to stop today's archive.
        with suppress(Blocked):
            if spec_path(capability) in past.paths:
                yield folder, DeltaFile(past.text(spec_path(capability)))


def _fingerprints(spec: SpecFile | None, names: Iterable[str]) -> dict[str, str]:
    return {name: fingerprint(spec.named[name]) for name in names if spec and name in spec.named}
