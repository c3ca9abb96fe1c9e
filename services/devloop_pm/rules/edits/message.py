"""Reads a message about the PRD, remark by remark."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from devloop.contracts.statements import Statement
from devloop.text.clauses import actor_of
from devloop.text.tokens import tokenize
from devloop_pm.drafts import EditDraft
from devloop_pm.material import Brief, Known
from devloop_pm.rules.edits.intent import intent_of
from devloop_pm.rules.edits.remark import Reading, Remark
from devloop_pm.rules.edits.targets import ID, named_in
from devloop_pm.rules.lexicon import CUES, SIGNS
from devloop_pm.rules.verdicts import LONGEST_MESSAGE

LONGEST_NOTE, LONGEST_REMARK = 40, 400
"""A text of more statements is a document, and a sentence of more characters is no remark."""

_MOST_JOINTS = 6
_SKIP = re.compile(
    r"(?i)(?:(?:ok|just|then|let'?s|please),? )*(?:skip|drop|forget|scrap)(?: (?:it|this|that)(?: one| unit)?)?(?:[.,!]|$| for now)"
    r"|(?:那就|先|这个)*(?:跳过|不做了|别做了)吧?(?:[，。！]|$)"
)
_JOINT = re.compile(
    r"(?i)[,;] (?:oh )?(?:and |also |plus )*| (?:and|plus) (?:also )?|[，；,](?!\d)(?:另外|还有|然后|同时|并且)?"
)


@dataclass
class Message:
    edits: list[EditDraft] = field(default_factory=list)
    additions: dict[int, list[str]] = field(default_factory=dict)
    """By statement, its parts that are surely new requirements."""

    talk: set[int] = field(default_factory=set)
    unclear: set[int] = field(default_factory=set)
    nearest: list[str] = field(default_factory=list)

    @property
    def settled(self) -> set[int]:
        """The statements that are not to be sorted as requirements."""
        return {*self.talk, *self.unclear, *(number for edit in self.edits for number in edit.statements)}


def read_message(brief: Brief) -> Message:
    is_document = brief.filename or brief.is_resent or len(brief.statements) > LONGEST_NOTE
    if brief.known is None or is_document or brief.edits or brief.redraft:
        return Message()
    remarks = [
        said
        for said in brief.statements
        if said.form in ("sentence", "item")
        and said.number not in (*brief.sorted_as, *brief.settled)
        and len(said.text) <= LONGEST_REMARK
    ]
    return _Reader(brief, brief.known).read(remarks)


class _Reader:
    def __init__(self, brief: Brief, known: Known) -> None:
        self._brief, self._known, self._message = brief, known, Message()
        self._about = brief.asked.requirement_ids if brief.asked else ()

    def read(self, remarks: Sequence[Statement]) -> Message:
        message = self._message
        is_for_unit = self._brief.asked and self._brief.asked.kind == "unit"
        if is_for_unit and (skip := next((said.number for said in remarks if _SKIP.match(said.text)), None)):
            wanted = (key for key in self._about if key in self._known.prd.wordings)
            edits = [EditDraft(operation="retire", target=key, statements=[skip]) for key in wanted]
            return Message(edits, talk={said.number for said in remarks})
        # A person who picks one of the requirements offered adds a line with its id.
        picks = [said for said in remarks if ID.fullmatch(said.text) and named_in(self._known, said.text)]
        pick = f" {picks[-1].text}" if picks else ""
        message.talk.update(said.number for said in picks)
        if picks and (wording := [said for said in remarks if said.number > picks[-1].number]):
            return self._as_worded(remarks, pick, wording)
        remarks = [said for said in remarks if said not in picks]
        alone = {said.number: Remark(said.text + pick, self._known, about=self._about).read() for said in remarks}
        for said in remarks:
            reading = alone[said.number]
            near = [other for other in remarks if abs(other.number - said.number) <= 2 and other is not said]
            around = [other.text for other in near if alone[other.number].kind in ("talk", "unclear")]
            around += [self._brief.question] if is_for_unit else []
            if reading.kind == "unclear" and around:
                reading = Remark(said.text + pick, self._known, around, self._about).read()
            self._take(said, self._parts(said.text) or [(said.text, reading)])
        if remarks[1:] and self._is_taken_back(remarks):
            return Message(
                unclear={said.number for said in remarks},
                nearest=[edit.target for edit in message.edits if edit.target in self._known.prd.wordings],
            )
        edited = {number for edit in message.edits for number in edit.statements}
        beside = (said for said in remarks if edited & {said.number - 1, said.number + 1} and said.number not in edited)
        doubted = message.unclear | message.additions.keys()
        reasons = {said.number for said in beside if said.number in doubted and _is_reason(said.text)}
        message.additions = {number: parts for number, parts in message.additions.items() if number not in reasons}
        message.talk, message.unclear = message.talk | reasons, message.unclear - reasons
        if len(self._brief.statements) > LONGEST_MESSAGE:
            return Message(
                message.edits, {number: message.additions[number] for number in edited & message.additions.keys()}
            )
        return message

    def _is_taken_back(self, remarks: Sequence[Statement]) -> bool:
        """Whether its end turns down what its beginning tells of."""
        asks = self._message.edits or self._message.additions
        is_denial = any(token.kind in ("not", "never") for token in tokenize(remarks[-1].text))
        return bool(asks) and is_denial and intent_of(", ".join(said.text.rstrip(".。") for said in remarks)).none > 0.5

    def _as_worded(self, remarks: Sequence[Statement], pick: str, wording: Sequence[Statement]) -> Message:
        """The person was asked how the requirement that they picked should read."""
        text, numbers = self._brief.text[wording[0].start : wording[-1].end], [said.number for said in wording]
        (target,) = named_in(self._known, pick)
        whole = EditDraft(
            operation="reword", target=target, statements=[], text=" ".join(text.split()), may_be_new=True
        )
        is_whole = 2 * len(text) > len(self._known.prd.wordings[target])
        edits = [whole] if is_whole else Remark(text + pick, self._known).read().edits or [whole]
        talk = {said.number for said in remarks} - set(numbers)
        return Message([edit.model_copy(update={"statements": numbers}) for edit in edits], talk=talk)

    def _parts(self, text: str) -> list[tuple[str, Reading]]:
        """Its parts, if it asks for several things and one of them is an edit. Else none."""
        for joint in sorted(_JOINT.finditer(text), key=lambda joint: -len(joint[0]))[:_MOST_JOINTS]:
            sides = text[: joint.start()], text[joint.end() :]
            first, second = (Remark(side, self._known).read() for side in sides)
            kinds = {first.kind, second.kind}
            are_apart = {edit.target for edit in first.edits}.isdisjoint(edit.target for edit in second.edits)
            # A bare comma or "and" joins much else, so there both sides must be edits.
            is_marked = len(joint[0].strip()) > 1 and joint[0][0] != " "
            if are_apart and (kinds == {"edit"} or (is_marked and "edit" in kinds and "talk" not in kinds)):
                return [(sides[0], first), *(self._parts(sides[1]) or [(sides[1], second)])]
        return []

    def _take(self, said: Statement, parts: Sequence[tuple[str, Reading]]) -> None:
        message = self._message
        for text, reading in parts:
            for edit in reading.edits:
                # Of two remarks on one thing, the later corrects the earlier.
                earlier = [old for old in message.edits if (old.target, old.operation) == (edit.target, edit.operation)]
                numbers = [*(number for old in earlier for number in old.statements), said.number]
                message.edits = [old for old in message.edits if old not in earlier]
                message.edits.append(edit.model_copy(update={"statements": numbers}))
            if reading.kind == "addition" or (reading.kind == "statement" and parts[1:]):
                message.additions.setdefault(said.number, []).append(text)
            elif reading.kind == "talk":
                message.talk.add(said.number)
            elif reading.kind == "unclear":
                message.unclear.add(said.number)
                message.nearest += [key for key in reading.nearest if key not in message.nearest]


def _is_reason(text: str) -> bool:
    """Whether a sentence beside an edit asks for nothing of its own."""
    intent = intent_of(text)
    is_wish = actor_of(text) or CUES["demands"].find(text) or SIGNS["addition"].find(text)
    is_plain = max(intent._replace(none=0, add=0)) < 0.45 and not any(map(str.isdigit, text))
    return is_plain and intent.add < (0.45 if is_wish else 0.6)
