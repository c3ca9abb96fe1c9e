"""Reads a message about the PRD, remark by remark."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from devloop.contracts.statements import Statement
from devloop.text.tokens import tokenize
from devloop_pm.drafts import EditDraft
from devloop_pm.material import Brief, Known
from devloop_pm.rules.edits.intent import intent_of
from devloop_pm.rules.edits.meaning import Meaning, has_digits, is_wish, meaning_of
from devloop_pm.rules.edits.remark import Remark
from devloop_pm.rules.edits.targets import ID, named_in
from devloop_pm.rules.verdicts import LONGEST_MESSAGE

LONGEST_NOTE, LONGEST_REMARK = 40, 400
"""A text of more statements is a document, and a sentence of more characters is no remark."""

_MOST_JOINTS = 6
_JOINT = re.compile(
    r"(?i)[,;] (?:oh )?(?:and |also |plus )*| (?:and|plus) (?:also )?|[，；,](?!\d)(?:另外|还有|然后|同时|并且)?"
)
_ONLY_URGES = re.compile(
    r"(?i)^(?:please )?add (?:that|this|it)(?: please| in)?\W*$|(?:^|，)(?:麻烦|帮我|这个|请)*加上[吧呗啊]?\W*$"
)
_SKIP = re.compile(
    r"(?i)(?:(?:ok|just|then|let'?s|please),? )*(?:skip|drop|forget|scrap)(?: (?:it|this|that)(?: one| unit)?)?"
    r"(?:[.,!]|$| for now)|(?:那就|先|这个)*(?:跳过|不做了|别做了)吧?(?:[，。！]|$)"
)


@dataclass
class Message:
    edits: list[EditDraft] = field(default_factory=list)
    requirements: dict[int, list[str]] = field(default_factory=dict)
    """By statement, its parts that are surely requirements."""

    talk: set[int] = field(default_factory=set)
    unclear: set[int] = field(default_factory=set)
    nearest: list[str] = field(default_factory=list)
    """The requirements that the unclear statements may be about."""

    @property
    def edited(self) -> set[int]:
        return {number for edit in self.edits for number in edit.statements}

    def take(self, number: int, parts: Sequence[tuple[str, Meaning]]) -> None:
        # A statement is in one place in the ledger, so none of it is an edit while a part of it is unclear.
        unclear = [(text, meaning) for text, meaning in parts if meaning.kind == "unclear"]
        for text, meaning in unclear or parts:
            for edit in meaning.edits:
                # Of two remarks on one thing, the later corrects the earlier.
                earlier = [old for old in self.edits if (old.target, old.operation) == (edit.target, edit.operation)]
                numbers = [*(cited for old in earlier for cited in old.statements), number]
                self.edits = [old for old in self.edits if old not in earlier]
                self.edits.append(edit.model_copy(update={"statements": numbers}))
            if meaning.kind == "requirement" or (meaning.kind == "statement" and parts[1:]):
                self.requirements.setdefault(number, []).append(text)
            elif meaning.kind == "talk":
                self.talk.add(number)
            elif meaning.kind == "unclear":
                self.unclear.add(number)
                self.nearest += [key for key in meaning.nearest if key not in self.nearest]


def read_message(brief: Brief) -> Message:
    """It is empty for a document. Of a long note it has only the edits, and the rest is sorted as a document is."""
    is_document = brief.filename or brief.is_resent or len(brief.statements) > LONGEST_NOTE
    if brief.known is None or is_document or brief.edits or brief.redraft:
        return Message()
    settled = brief.settled | brief.sorted_as.keys()
    sentences = (said for said in brief.statements if said.form in ("sentence", "item") and said.number not in settled)
    remarks = [said for said in sentences if len(said.text) <= LONGEST_REMARK]
    message = _skipped(brief, brief.known, remarks) or _as_worded(brief, brief.known, remarks)
    message = message or _remark_by_remark(brief, brief.known, remarks)
    if len(brief.statements) <= LONGEST_MESSAGE:
        return message
    beside_edits = message.edited & message.requirements.keys()
    return Message(message.edits, {number: message.requirements[number] for number in beside_edits})


def _skipped(brief: Brief, known: Known, remarks: Sequence[Statement]) -> Message | None:
    """To skip a blocked unit is to retire what it builds."""
    skip = next((said.number for said in remarks if _SKIP.match(said.text)), None)
    if not (skip and brief.asked and brief.asked.kind == "unit"):
        return None
    wanted = (key for key in brief.asked.requirement_ids if key in known.prd.wordings)
    edits = [EditDraft(operation="retire", target=key, statements=[skip]) for key in wanted]
    return Message(edits, talk={said.number for said in remarks})


def _picks(known: Known, remarks: Sequence[Statement]) -> list[Statement]:
    """A person who picks one of the requirements offered adds a line with its id."""
    return [said for said in remarks if ID.fullmatch(said.text) and named_in(known, said.text)]


def _as_worded(brief: Brief, known: Known, remarks: Sequence[Statement]) -> Message | None:
    """What follows a pick says how that requirement should read."""
    picks = _picks(known, remarks)
    if not picks or not (wording := [said for said in remarks if said.number > picks[-1].number]):
        return None
    text, numbers = brief.text[wording[0].start : wording[-1].end], [said.number for said in wording]
    (target,) = named_in(known, picks[-1].text)
    whole = [EditDraft(operation="reword", target=target, text=" ".join(text.split()), may_be_new=True)]
    is_whole = 2 * len(text) > len(known.prd.wordings[target])
    edits = whole if is_whole else meaning_of(Remark(f"{text} {target}", known)).edits or whole
    talk = {said.number for said in remarks} - set(numbers)
    return Message([edit.model_copy(update={"statements": numbers}) for edit in edits], talk=talk)


def _remark_by_remark(brief: Brief, known: Known, remarks: Sequence[Statement]) -> Message:
    picks, asked = _picks(known, remarks), brief.asked
    message, remarks = Message(talk={said.number for said in picks}), [said for said in remarks if said not in picks]
    question = [asked.question] if asked and asked.kind == "unit" else []

    def read(said: Statement, around: Sequence[str] = ()) -> Meaning:
        text = f"{said.text} {picks[-1].text}" if picks else said.text
        return meaning_of(Remark(text, known, around, asked.requirement_ids if asked else ()))

    alone = {said.number: read(said) for said in remarks}
    edited = {edit.target for meaning in alone.values() for edit in meaning.edits}
    for said in remarks:
        near = (other for other in remarks if 0 < abs(other.number - said.number) <= 2)
        around = [other.text for other in near if alone[other.number].kind in ("talk", "unclear")] + question
        meaning = read(said, around) if around and alone[said.number].kind == "unclear" else alone[said.number]
        if meaning is not alone[said.number] and not edited.isdisjoint(edit.target for edit in meaning.edits):
            # Its neighbour has said what is to happen to that requirement.
            meaning = alone[said.number]
        if not (meaning.may_be_new and len(remarks) == 1):
            message.take(said.number, _parts(said.text, known) or [(said.text, meaning)])
    for edit in [edit for edit in message.edits if edit.operation == "answer"]:
        _carry_on(message, edit, remarks)
    if (message.edits or message.requirements) and _is_taken_back(remarks):
        targets = [edit.target for edit in message.edits if edit.target in known.prd.wordings]
        return Message(unclear={said.number for said in remarks}, nearest=targets)
    for said in remarks:
        others = (message.edited | message.requirements.keys()) - {said.number}
        is_doubted = said.number in (message.unclear | message.requirements.keys()) - message.edited
        is_beside = others & {said.number - 1, said.number + 1}
        if is_doubted and is_beside and not alone[said.number].is_formal and _is_reason(said.text):
            message.talk.add(said.number)
            message.unclear.discard(said.number)
            message.requirements.pop(said.number, None)
    return message


def _carry_on(message: Message, answer: EditDraft, remarks: Sequence[Statement]) -> None:
    """An answer may follow the sentence that names its question, as in "You asked about phones. Android."."""
    following = next((said for said in remarks if said.number == answer.statements[-1] + 1), None)
    if following and following.number in message.unclear:
        message.unclear.remove(following.number)
        longer = {"text": f"{answer.text} {following.text}", "statements": [*answer.statements, following.number]}
        message.edits[message.edits.index(answer)] = answer.model_copy(update=longer)


def _parts(text: str, known: Known) -> list[tuple[str, Meaning]]:
    """Its parts, if it asks for several things and one of them is an edit. Else none."""
    for joint in sorted(_JOINT.finditer(text), key=lambda joint: -len(joint[0]))[:_MOST_JOINTS]:
        sides = text[: joint.start()], text[joint.end() :]
        if not all(sides):
            continue
        halves = [Remark(side, known) for side in sides]
        first, second = map(meaning_of, halves)
        if (
            first.edits
            and second.kind == "talk"
            and halves[1].closeness > 0.4
            and halves[1].matches[0].id != first.edits[0].target
        ):
            # As in "raise the one, and leave the other as it is".
            return [(sides[0], first)]
        kinds = {first.kind, second.kind}
        are_apart = {edit.target for edit in first.edits}.isdisjoint(edit.target for edit in second.edits)
        # A bare comma or "and" joins much else, so there both sides must be edits.
        is_marked = len(joint[0].strip()) > 1 and joint[0][0] != " "
        if are_apart and (kinds == {"edit"} or (is_marked and "edit" in kinds and "talk" not in kinds)):
            return [(sides[0], first), *(_parts(sides[1], known) or [(sides[1], second)])]
    return []


def _is_taken_back(remarks: Sequence[Statement]) -> bool:
    """Whether the last sentence turns down what those before it tell of, or is only another number."""
    is_denial = len(remarks) > 1 and any(token.kind in ("not", "never") for token in tokenize(remarks[-1].text))
    is_other_number = len(remarks) > 1 and not any(map(str.isalpha, remarks[-1].text))
    return is_other_number or (
        is_denial and intent_of(", ".join(said.text.rstrip(".。") for said in remarks)).none > 0.5
    )


def _is_reason(text: str) -> bool:
    """Whether a sentence beside an edit asks for nothing of its own."""
    intent = intent_of(text)
    is_plain = max(intent._replace(none=0, add=0)) < 0.45 and not has_digits(text)
    return is_plain and (intent.add < (0.45 if is_wish(text) else 0.8) or _ONLY_URGES.search(text) is not None)
