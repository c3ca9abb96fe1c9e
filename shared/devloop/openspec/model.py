"""Specs and deltas as plain text, with no markup. White space is tidied on the way in."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from devloop.openspec.prose import fold, tidy, tidy_lines

Keyword = Literal["GIVEN", "WHEN", "THEN", "AND"]


def _settle(frozen: object, **values: object) -> None:
    vars(frozen).update(values)


def _name(text: str) -> str:
    return tidy(text) or "Untitled"


@dataclass(frozen=True)
class Step:
    keyword: Keyword
    text: str

    def __post_init__(self) -> None:
        _settle(self, text=tidy(self.text))


@dataclass(frozen=True)
class Scenario:
    name: str
    steps: tuple[Step, ...] = ()
    """OpenSpec does not count a scenario with none, so it is given one."""

    def __post_init__(self) -> None:
        _settle(self, name=_name(self.name), steps=self.steps or (Step("THEN", "the requirement holds"),))


@dataclass(frozen=True)
class Requirement:
    name: str
    """Its identity in a spec: unique there, whatever the case."""
    text: str
    scenarios: tuple[Scenario, ...] = ()
    """OpenSpec refuses a requirement with none, so it is given one."""

    def __post_init__(self) -> None:
        scenarios = self.scenarios or (Scenario("As stated"),)
        _settle(self, name=_name(self.name), text=tidy_lines(self.text), scenarios=scenarios)


@dataclass(frozen=True)
class Spec:
    purpose: str
    requirements: tuple[Requirement, ...]

    def __post_init__(self) -> None:
        _settle(self, purpose=tidy_lines(self.purpose))


@dataclass(frozen=True)
class Delta:
    """What a change does to one capability. It applies in this order: renamed, removed, modified, added."""

    added: tuple[Requirement, ...] = ()
    modified: tuple[Requirement, ...] = ()
    removed: tuple[str, ...] = ()
    renamed: tuple[tuple[str, str], ...] = ()
    purpose: str | None = None
    """For a new capability."""

    def __post_init__(self) -> None:
        _settle(
            self,
            removed=tuple(map(_name, self.removed)),
            renamed=tuple((_name(old), _name(new)) for old, new in self.renamed),
            purpose=None if self.purpose is None else tidy_lines(self.purpose),
        )

    def __bool__(self) -> bool:
        return bool(self.added or self.modified or self.removed or self.renamed)


def difference(before: Spec | None, after: Spec | None, renamed: Mapping[str, str] | None = None) -> Delta:
    """The delta that gives `before` the requirements of `after`. `renamed` maps old names to new ones."""
    old = {each.name: each for each in before.requirements} if before else {}
    new = {each.name: each for each in after.requirements} if after else {}
    taken = {fold(name) for name in old}
    sources = {
        _name(target): _name(source)
        for source, target in (renamed or {}).items()
        if _name(source) in old and _name(source) not in new and fold(_name(target)) not in taken
    }
    taken |= {fold(name) for name in new}
    added, modified, removed, renames = [], [], [], []
    for name, wanted in new.items():
        source = sources.get(name, name)
        if (had := old.get(source)) is None:
            added.append(wanted)
        elif not dropped_scenarios([each.name for each in had.scenarios], [each.name for each in wanted.scenarios]):
            del old[source]
            if source != name:
                renames.append((source, name))
            if (had.text, had.scenarios) != (wanted.text, wanted.scenarios):
                modified.append(wanted)
        else:
            added.append(wanted)
            if source == name:
                # MODIFIED may not drop a scenario, nor may one name be both REMOVED and ADDED: rename it aside first.
                aside = f"{name} (superseded)"
                while fold(aside) in taken:
                    aside += " (superseded)"
                taken.add(fold(aside))
                del old[name]
                renames.append((name, aside))
                removed.append(aside)
    purpose = after.purpose if after and not before else None
    return Delta(tuple(added), tuple(modified), (*old, *removed), tuple(renames), purpose)


def dropped_scenarios(before: Sequence[str], after: Sequence[str]) -> list[str]:
    return list((Counter(before) - Counter(after)).elements())
