"""What one delta does to the requirements of one spec, or why it may not."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from devloop.openspec.bases import fingerprint
from devloop.openspec.findings import Finding, Place
from devloop.openspec.model import dropped_scenarios
from devloop.openspec.parsing import Block, DeltaFile, Mention, SpecFile
from devloop.openspec.prose import fold, tidy


@dataclass
class Slot:
    """A requirement of the result."""

    name: str
    old: Block | None
    new: Block | None = None
    """Its text, where that is the delta's."""


class Merge:
    """`slots` is the result, if `findings` holds no error. A delta that is applied already changes nothing."""

    def __init__(
        self,
        place: Place,
        spec: SpecFile | None,
        delta: DeltaFile,
        base: Mapping[str, str],
        is_awaited: Callable[[str], bool] = lambda _: False,
    ) -> None:
        """`is_awaited` says whether another open change accounts for a name that the spec lacks."""
        self._place, self._delta, self._base, self._is_awaited = place, delta, base, is_awaited
        self._before = spec.named if spec else {}
        self.slots = {name: Slot(name, block) for name, block in self._before.items()}
        self.findings: list[Finding] = []
        self._folds = {fold(name): name for name in self.slots}
        self._origins = delta.origins()
        self._written = {block.name: block for block in (*delta.modified, *delta.added)}
        self._applied = self._is_applied()
        self._renamed = self._applied or self._renames_are_applied()
        self._fingerprints: dict[str, str] = {}
        for old, new in () if self._renamed else delta.renamed:
            self._rename(old, new)
        for mention in delta.removed:
            self._remove(mention)
        for block in delta.modified:
            self._modify(block)
        for block in delta.added:
            self._add(block)

    def _is_applied(self) -> bool:
        before = self._before
        return (
            self._renames_are_applied()
            and all(name in before and before[name].content == block.content for name, block in self._written.items())
            and not any(each.name in before for each in self._delta.removed)
        )

    def _renames_are_applied(self) -> bool:
        """Judged as a whole, since one rename may take the name that another, or an addition, frees."""
        kept = self._origins.keys() - {each.name for each in self._delta.removed}
        freed = set(self._origins.values()) - self._origins.keys()
        if not freed:
            return not self._origins  # Names that only change places look the same before and after.
        refilled = {name for name in freed & self._written.keys() & self._before.keys() if self._is_written(name)}
        gone = {fold(name) for name in freed - refilled} - {fold(name) for name in kept}
        return (
            kept <= self._before.keys() and not gone & self._folds.keys() and not (freed - refilled) & {*self._before}
        )

    def _is_written(self, name: str) -> bool:
        return self._before[name].content == self._written[name].content

    def _rename(self, old: Mention, new: Mention) -> None:
        if old.name not in self.slots:
            if new.name not in self.slots or self._folds.get(fold(old.name), new.name) != new.name:
                self._missing("RENAMED", old)
        elif (rival := self._folds.get(fold(new.name), old.name)) != old.name or new.name in self.slots:
            self._refuse("taken", new.at, f'"{rival}" is in the spec already.', "Choose another name.")
        else:
            slot = self._take(old.name)
            slot.name = new.name
            self._put(slot)

    def _remove(self, mention: Mention) -> None:
        if mention.name in self.slots:
            self._check_base(self._take(mention.name), mention.at)
        elif self._was_removed(mention.name):
            message = f'"{mention.name}" is already gone from the spec.'
            self.findings.append(self._place.note("already-removed", mention.at, message, "Nothing needs doing."))
        else:
            self._missing("REMOVED", mention)

    def _was_removed(self, name: str) -> bool:
        """A name that is not there is a mistake, unless something shows that it once was."""
        if (mark := self._base.get(self._origins.get(name, name))) is not None:
            self._fingerprints = self._fingerprints or {fingerprint(old): each for each, old in self._before.items()}
            return mark not in self._fingerprints or (self._applied and bool(self._written or self._origins))
        if name in self._origins:
            return self._renamed
        return self._applied and bool(self._written or self._origins) and not self._nearest(name)

    def _modify(self, block: Block) -> None:
        if (slot := self.slots.get(block.name)) is None or slot.old is None:
            self._missing("MODIFIED", Mention(block.name, block.at))
        elif slot.old.content != block.content:
            self._check_base(slot, block.at)
            slot.new = block
            self._check_scenarios(slot.old, block)

    def _check_scenarios(self, old: Block, new: Block) -> None:
        """A scenario whose steps are there under a new name is renamed, and nothing of it is lost."""
        newcomers, dropped = _scenarios_only_in(new, old), []
        for name, steps in _scenarios_only_in(old, new):
            if heir := next((scenario for scenario in newcomers if scenario[1] == steps), None):
                newcomers.remove(heir)
                message = f'The scenario "{name}" is renamed to "{heir[0]}", which OpenSpec itself refuses.'
                remedy = "Archive this change with `devloop spec archive`."
                self.findings.append(self._place.note("renamed-scenario", new.at, message, remedy))
            else:
                dropped.append(name)
        if dropped:
            message = f'MODIFIED "{new.name}" leaves out ' + ", ".join(f'"{name}"' for name in dropped) + "."
            remedy = "It replaces the whole requirement, so copy those scenarios in from the spec."
            renaming = " To rename a scenario, keep its steps as they are." * bool(newcomers)
            self._refuse("dropped-scenario", new.at, message, remedy + renaming)

    def _add(self, block: Block) -> None:
        if (rival := block.name if block.name in self.slots else self._folds.get(fold(block.name))) is None:
            self._put(Slot(block.name, None, block))
        elif rival != block.name or not (old := self.slots[rival].old) or old.content != block.content:
            remedy = "Put it under MODIFIED with exactly that name, or choose another name."
            self._refuse("taken", block.at, f'"{rival}" is in the spec already.', remedy)

    def _check_base(self, slot: Slot, at: int) -> None:
        mark = self._base.get(self._origins.get(slot.name, slot.name))
        if slot.old and mark not in (None, fingerprint(slot.old)):
            message = f'"{slot.old.name}" has changed in the spec since this change was begun; this would undo it.'
            remedy = "Bring the spec's new text into this delta, then run `devloop spec rebase` on the change."
            self._refuse("stale-base", at, message, remedy)

    def _missing(self, verb: str, mention: Mention) -> None:
        # Each search reads every name, so a delta aimed at the wrong spec gets only a few.
        if len(self.findings) < 10 and (nearest := self._nearest(mention.name)):
            remedy = f'Did you mean "{nearest}"?'
        elif verb == "REMOVED":
            remedy = "Use its exact name. If the specs hold this change already, archive with --skip-specs."
        else:
            remedy = "Use its exact name, archive first the change that adds it, or put it under ADDED."
        message = f'{verb} "{mention.name}" is not in the spec.'
        rule = "unknown-removal" if verb == "REMOVED" else "missing"
        is_awaited = self._is_awaited(self._origins.get(mention.name, mention.name))
        self._refuse("awaited" if is_awaited else rule, mention.at, message, remedy)

    def _nearest(self, name: str) -> str | None:
        from difflib import get_close_matches

        ours = self._written.keys() | self._origins.keys()
        others = {key: each for key, each in self._folds.items() if each not in ours}
        return next((others[key] for key in get_close_matches(fold(name), others, 1, 0.8)), None)

    def _take(self, name: str) -> Slot:
        self._folds.pop(fold(name), None)
        return self.slots.pop(name)

    def _put(self, slot: Slot) -> None:
        self.slots[slot.name] = slot
        self._folds[fold(slot.name)] = slot.name

    def _refuse(self, rule: str, at: int, message: str, remedy: str) -> None:
        self.findings.append(self._place.error(rule, at, message, remedy))


def _scenarios_only_in(block: Block, other: Block) -> list[tuple[str, str]]:
    """The name and the steps of each."""
    names = dropped_scenarios(*([name for name, _ in each.scenarios] for each in (block, other)))
    steps = dict(block.scenarios)
    return [(name, tidy(steps[name])) for name in names]
