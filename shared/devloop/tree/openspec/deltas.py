"""What leads from one state of a capability to the next."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from devloop.openspec import model
from devloop.openspec.bases import fingerprint, overwritten
from devloop.openspec.document import Document
from devloop.openspec.parsing import DeltaFile, SpecFile
from devloop.tree.openspec.entries import Entry
from devloop.tree.openspec.specs import Capability, Specs


class DeltaSpec(NamedTuple):
    capability: str
    text: str
    base: dict[str, str]
    """The fingerprints of the requirements that it replaces or removes."""
    added: tuple[str, ...]
    modified: tuple[str, ...]
    retold: frozenset[str]
    """Those of the modified whose statement stays."""
    renamed: dict[str, str]
    removed: tuple[str, ...]
    retires: bool
    written: dict[str, Entry]
    """By requirement id: what it adds or modifies."""
    replaced: dict[str, str]
    """Requirement id → name, of those whose text it replaces or removes."""


def deltas_between(before: Specs, after: Specs) -> Iterator[DeltaSpec]:
    for name in sorted(before.keys() | after.keys()):
        old, new = before.get(name), after.get(name)
        if old is not new and (delta := _delta(name, old, new)):
            yield delta


# A change that nobody has approved is taken into the next, which then has nearly all of its deltas.
@lru_cache(maxsize=4096)
def _delta(name: str, before: Capability | None, after: Capability | None) -> DeltaSpec | None:
    had, has = (one.entries if one else {} for one in (before, after))
    old, new = _differing(had, has), _differing(has, had)
    renamed = {one.name: new[key].name for key, one in old.items() if key in new}
    delta = model.difference(_outline(old), _outline(new), renamed)
    if not delta:
        return None
    blocks = {one.name: one.block for one in new.values()}
    sections = {
        "RENAMED": [f"- FROM: `{_header(source)}`\n- TO: `{_header(target)}`" for source, target in delta.renamed],
        "REMOVED": [_header(one) for one in delta.removed],
        "MODIFIED": [blocks[one.name] for one in delta.modified],
        "ADDED": [blocks[one.name] for one in delta.added],
    }
    parts = [f"## {verb} Requirements\n\n" + "\n\n".join(found) for verb, found in sections.items() if found]
    purpose = [_purpose(after)] if after and not before else []
    text = "\n\n".join((*purpose, *parts)) + "\n"
    was = SpecFile("\n\n".join(("## Requirements", *(one.block for one in old.values())))).named
    base = {one: fingerprint(was[one]) for one in overwritten(DeltaFile(text))} if was else {}
    # To drop a scenario, a delta sets the old requirement aside and adds the new one. To a reader that is one edit.
    aside = {target: source for source, target in delta.renamed if target in delta.removed}
    return DeltaSpec(
        name,
        text,
        base,
        added=tuple(one.name for one in delta.added if one.name not in aside.values()),
        modified=(*(one.name for one in delta.modified), *aside.values()),
        retold=frozenset(one.name for key, one in new.items() if key in old and old[key].statement == one.statement),
        renamed={source: target for source, target in delta.renamed if target not in aside},
        removed=tuple(one for one in delta.removed if one not in aside),
        retires=after is None,
        written=new,
        replaced={key: one.name for key, one in old.items() if key not in new or new[key].body != one.body},
    )


def _differing(entries: Mapping[str, Entry], others: Mapping[str, Entry]) -> dict[str, Entry]:
    """With any whose name `difference` might otherwise take for setting one aside."""
    return {key: one for key, one in entries.items() if others.get(key) != one or one.name.endswith("(superseded)")}


def _outline(entries: Mapping[str, Entry]) -> model.Spec:
    """Enough for `difference` to choose the verbs. The text is in hex, since it would overlook indentation."""
    listed = (
        model.Requirement(one.name, one.body.encode().hex(), tuple(map(model.Scenario, one.scenarios)))
        for one in entries.values()
    )
    return model.Spec("", tuple(listed))


def _purpose(capability: Capability) -> str:
    head = Document(capability.head)
    return f"## Purpose\n{head.under(head.find('purpose'))}"


def _header(name: str) -> str:
    return f"### Requirement: {name}"
