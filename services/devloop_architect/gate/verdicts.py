"""A method's verdict, from the one that stood and the words that have come since."""

from collections.abc import Iterator
from typing import NamedTuple

from devloop.contracts import events
from devloop.contracts.prd import Requirement
from devloop.contracts.statements import LedgerEntry
from devloop.contracts.studies import Method, Study, Verdict
from devloop.text.phrases import shorten
from devloop_architect.gate.reading import Stance, denies, stance
from devloop_architect.survey import Survey

LONGEST_QUOTE = 500
_VERDICTS: dict[Stance, Verdict] = {
    "asks": "enabled",
    "refuses": "disabled",
    "doubts": "ambiguous",
    "mentions": "ambiguous",
}


class Word(NamedTuple):
    stance: Stance
    text: str
    requirement_ids: tuple[str, ...] = ()
    is_answer: bool = False


def verdict(method: Method, survey: Survey, request: events.DesignRequest) -> Study | None:
    """None while nobody has spoken of the method."""
    study = survey.before.studies.get(method)
    for word in (*_in_the_prd(method, survey), *_in_the_request(method, request)):
        study = _after(method, study, word)
    if study is None or study.verdict == "disabled" or not study.requirement_ids:
        return study
    standing = tuple(
        key
        for key in study.requirement_ids
        if key in survey.wanted and (key not in survey.touched or stance(survey.wanted[key].text, method))
    )
    if not standing:
        return Study(method=method, verdict="disabled", because="")
    return study.model_copy(update={"requirement_ids": standing})


def _after(method: Method, study: Study | None, word: Word) -> Study:
    said = {"because": shorten(word.text, LONGEST_QUOTE), "requirement_ids": word.requirement_ids}
    new = Study.model_validate({"method": method, "verdict": _VERDICTS[word.stance], "answered": word.is_answer} | said)
    if study is None or not (study.because or study.answered):
        return new
    if study.verdict != new.verdict:
        is_settled = word.stance == "mentions" or (word.stance == "doubts" and study.answered)
        return study if is_settled else new
    # It lapses with its requirements only if nothing else has asked for it.
    both = study.requirement_ids and word.requirement_ids and (*study.requirement_ids, *word.requirement_ids)
    answered = study.answered or word.is_answer
    return study.model_copy(update={"requirement_ids": tuple(dict.fromkeys(both)), "answered": answered})


def _in_the_request(method: Method, request: events.DesignRequest) -> Iterator[Word]:
    if isinstance(request, events.HandoffAccepted):
        if found := stance(request.instructions, method):
            yield Word(found, request.instructions)
        if method in request.methods:
            yield Word("asks" if request.methods[method] else "refuses", "", is_answer=True)


def _in_the_prd(method: Method, survey: Survey) -> Iterator[Word]:
    """The ledgers have people's own words, in order. What a model reworded or inferred asks for nothing."""
    for call_id, sent in survey.prd.inputs.items():
        if (earlier := survey.before.prd.inputs.get(call_id)) is sent:
            continue
        heard = set(earlier.ledger if earlier else ())
        texts = {one.statement.number: one.statement.text for one in sent.ledger}
        for entry in sorted(sent.ledger, key=lambda one: one.statement.number):
            is_said = entry.became not in ("disputed", "declined") and entry.statement.form not in ("code", "image")
            if is_said and not entry.carried and entry not in heard:
                yield from _word(method, survey, call_id, entry, texts.get(entry.statement.parent or 0, ""))


def _word(method: Method, survey: Survey, call_id: str, entry: LedgerEntry, lead: str) -> Iterator[Word]:
    text = entry.statement.text
    if not (found := stance(text, method)):
        return
    if found == "mentions":
        # An entry of a list says what its lead-in says: "Do not use:", then "DDD".
        found = stance(f"{lead} {text}", method) or found
    own = [survey.prd.all(Requirement)[key] for key in entry.requirement_ids]
    holders = [one for one in own if stance(one.text, method)]
    holders = holders or [one for one in own if one.source.call_id == call_id]
    active = [one for one in holders if one.status == "active"]
    if own and not active:
        return
    if active and all(one.kind == "out_of_scope" for one in active):
        # In "use DDD, but no event sourcing" it is the rest that is out of scope.
        yield Word(found if found == "asks" and denies(text) else "refuses", text)
    else:
        yield Word(found, text, tuple(one.id for one in active if one.id in survey.wanted))
