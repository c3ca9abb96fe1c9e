"""Merges one requirement, field by field: what the document changed, onto what the requirement is now."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from devloop.contracts.assessment import Heading, Proposal
from devloop.contracts.prd import Kind, Priority, Requirement
from devloop.project.prd import Prd
from devloop.text.clauses import actor_of
from devloop.text.language import HAN
from devloop.text.phrases import Words, shorten
from devloop.text.shortlist import canonical
from devloop_pm.agenda import cite, heading_of
from devloop_pm.resent.history import History
from devloop_pm.resent.lines import Line
from devloop_pm.resent.three_way import merge_words

LONGEST_QUOTE = 200


@dataclass(frozen=True)
class Stated:
    """What one version of a document says of a requirement."""

    text: str
    priority: Priority
    kind: Kind | None
    actor: str
    epic: str
    criteria: tuple[str, ...]

    @classmethod
    def by(cls, lines: Sequence[Line], worded_by: Sequence[Line]) -> "Stated":
        """`worded_by` are the lines that give its text, which its criteria do not."""
        text = ""
        for before, line in zip((None, *worded_by), worded_by, strict=False):
            is_listed = before and before.form == line.form == "item" and before.parent == line.parent
            text += (("；" if is_listed else "") if HAN.search(text[-2:]) else "; " if is_listed else " ") + line.text
        priority: Priority = next((line.priority for line in lines if line.priority != "unset"), "unset")
        last = lines[-1]
        return cls(text.strip(), priority, last.kind, last.actor, last.epic, last.criteria)


@dataclass
class RequirementMerge:
    say: Words
    prd: Prd
    current: Requirement
    history: History
    old: Stated
    new: Stated
    planned: Proposal
    """What an engine made of the new lines. If none was asked, the requirement as it is, with its new source."""

    def proposal(self) -> Proposal | None:
        """None if nothing changes. With `follows` or `returns`, a person is asked first."""
        current = self.current
        if current.status == "removed":
            return self._returning()
        fields: dict[str, object] = {
            "text": self._text or self.planned.text,
            "kind": self._kind,
            "priority": self._priority,
            "actor": self._actor,
            "criteria": self._criteria,
            "definition": self.planned.definition or current.definition,
            "title": self.planned.title if self._is_reworded or self.planned.criteria else current.title,
        }
        feature = self._moved_to
        if not feature and all(value == getattr(current, name) for name, value in fields.items()):
            return None
        why = self._why()
        fields |= {"feature": feature or heading_of(self.prd, current), "edits": cite(current), "merged": True}
        fields |= {"own_id": self.planned.own_id or current.own_id, "why": why, "follows": (current.id,) * bool(why)}
        return self.planned.model_copy(update=fields)

    def _returning(self) -> Proposal | None:
        if "out_of_scope" in (self.new.kind, self.planned.kind) and self.current.kind != "out_of_scope":
            return None
        fields = {"priority": self._priority, "criteria": self._criteria, "returns": True}
        why = self.say("why_returns", what=self.current.id, was=shorten(self.current.text, LONGEST_QUOTE))
        text = self._text if self._is_edited else None
        return self.planned.model_copy(update=fields | {"why": why, "text": text or self.planned.text})

    def _why(self) -> str:
        """Empty for a change that needs no decision."""
        current, say, reasons = self.current, self.say, []
        if self._is_reworded:
            how = "why_both_reworded" if self._text is None else "why_merged" if self._is_edited else "why_revised"
            reasons.append(say(how, was=shorten(self.old.text, LONGEST_QUOTE)))
        elif self.planned.definition not in ("", current.definition):
            reasons.append(say("why_revised"))
        if self._kind != current.kind:
            side = "excluded" if self._kind == "out_of_scope" else "included" if self._is_excluded else "reclassified"
            reasons.append(say(f"why_{side}"))
        elif self._is_excluded and "kind" in self.history.edited and self.new.kind != "out_of_scope":
            reasons.append(say("why_stays_excluded"))
        is_ours = "priority" in self.history.edited and current.priority != self.old.priority
        if self._priority != current.priority and is_ours:
            ours = say(current.priority) if current.priority != "unset" else "–"
            reasons.append(say("why_both_prioritised", ours=ours, theirs=say(self._priority)))
        return " ".join(reasons)

    @property
    def _is_excluded(self) -> bool:
        return self.current.kind == "out_of_scope"

    @property
    def _is_edited(self) -> bool:
        return "text" in self.history.edited

    @property
    def _is_reworded(self) -> bool:
        return self._text != self.current.text

    @property
    def _comes_into_scope(self) -> bool:
        return self._is_excluded and self.old.kind == "out_of_scope" and self.new.kind not in (None, "out_of_scope")

    @cached_property
    def _text(self) -> str | None:
        """None if a person and the document changed the same words."""
        ours, planned = self.current.text, self.planned.text
        if canonical(self.old.text) == canonical(self.new.text):
            return planned if self._comes_into_scope and not self._is_edited else ours
        merged = merge_words(self.old.text, ours, self.new.text)
        if canonical(planned) == canonical(ours):
            # A model may take a small change for a repeat.
            text = merged if merged and self.planned.compared else ours
        elif self._is_edited or (merged and "kind" in self.history.edited):
            text = merged or (ours if canonical(self.new.text) in canonical(ours) else "")
        else:
            text = planned
        return (ours if canonical(text) == canonical(ours) else text) or None

    @property
    def _kind(self) -> Kind:
        old, new, ours, planned = self.old.kind, self.new.kind, self.current.kind, self.planned.kind
        if self._comes_into_scope:
            return new if new and planned == "out_of_scope" else planned
        if new and new != (old or "functional") and (old or new == "out_of_scope"):
            return new
        changes_side = (planned == "out_of_scope") != self._is_excluded and new != "out_of_scope"
        return planned if changes_side and self._is_reworded and "kind" not in self.history.edited else ours

    @property
    def _priority(self) -> Priority:
        if self.new.priority not in ("unset", self.old.priority):
            return self.new.priority
        is_free = self._is_reworded and "priority" not in self.history.edited and self.planned.priority != "unset"
        return self.planned.priority if is_free else self.current.priority

    @property
    def _actor(self) -> str:
        ours = self.current.actor
        if self.new.actor != self.old.actor and self.new.actor and ours.casefold() == self.old.actor.casefold():
            return self.new.actor
        if not self._is_reworded:
            return ours
        return self.planned.actor if self._text in (None, self.planned.text) else actor_of(self._text or "") or ours

    @property
    def _criteria(self) -> tuple[str, ...]:
        """Those that a person wrote into the story are merged when the story is written again."""
        theirs, ours = self.new.criteria or self.planned.criteria, self.current.criteria
        if theirs in ((), ours, self.old.criteria or self.history.stated_criteria):
            return ours or (theirs if self._is_reworded else ())
        return tuple(dict.fromkeys([*theirs, *(text for text in ours if text in self.history.added_criteria)]))

    @property
    def _moved_to(self) -> Heading | None:
        """An exclusion that was never in scope has no feature of its own yet."""
        now = heading_of(self.prd, self.current)
        if self._comes_into_scope and self.history.first.kind == "out_of_scope":
            return (
                Heading(name=self.new.epic, area=self.planned.feature.area) if self.new.epic else self.planned.feature
            )
        epics = (now.name.casefold(), self.old.epic.casefold(), "")
        is_moved = self._kind == "functional" and self.new.epic.casefold() not in epics
        return Heading(name=self.new.epic, area=now.area) if is_moved else None
