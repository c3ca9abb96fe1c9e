"""Words for the person who must decide: why two requirements clash, and the ways out."""

from collections.abc import Sequence

from devloop.contracts.base import Language
from devloop.text.language import detect_language
from devloop.text.tokens import tokenize
from devloop.text.vocabulary import EXCLUSIVE, GROUPS
from devloop_pm.drafts import ReadingDraft
from devloop_pm.material import Claim
from devloop_pm.rules.lexicon import MESSAGES
from devloop_pm.rules.relations.clashes import Clash
from devloop_pm.rules.relations.clauses import NAMES, read_clauses
from devloop_pm.rules.relations.subjects import SURE

_MOST_SINGLED_OUT = 3
_LONGEST_QUOTE = 80


def say(language: Language, key: str, earlier: str = "", *, new: str = "", old: str = "") -> str:
    return str(MESSAGES[language][key]).format(earlier=_short(earlier), new=_short(new), old=_short(old))


def _short(text: str) -> str:
    text = text.rstrip(" .。")
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"


def reworded(new: Claim, old: Claim, clash: Clash) -> str:
    """The earlier text with the new value in it, when that value is all that the new text brings."""
    if not clash.span or len(clauses := read_clauses(new.text)) > 1:
        return ""
    is_name = clash.reason == "choice"
    if not is_name and detect_language(new.text) != detect_language(old.text):
        return ""
    said, known = _substance(new.text), _substance(old.text)
    brought = said - known - _substance(clash.new) - GROUPS["plain"] - (GROUPS["technical"] if is_name else set())
    lost = known - said - _substance(clash.old)
    # The other words of a remark are talk. Those of a sentence with "must" or "can" are part of the requirement.
    is_remark = len(lost) > 1 and clauses[0].cues.isdisjoint({"can", "must", "never", "only", "if"})
    if (brought and not is_remark) or not (lost or clauses[0].changes):
        return ""
    start, end = clash.span
    return old.text[:start] + clash.new + old.text[end:]


def _substance(text: str) -> set[str]:
    return {t.topic for t in tokenize(text) if t.kind in (*NAMES, "amount", "only", "without", "not", "never")}


def readings(language: Language, new: Claim, earlier: Sequence[Claim], clash: Clash) -> list[ReadingDraft]:
    """The ways out beside replacing all that is concerned, and keeping it."""
    ways = []
    if clash.reason == "removes" and not any(clause.families & EXCLUSIVE for clause in read_clauses(new.text)):
        label, optional = say(language, "make_optional", old=clash.old), say(language, "optional", old=clash.old)
        demanding = [old.id for old in earlier if _demands(old)]
        ways.append(ReadingDraft(label=label, retires=demanding, text=optional[0].upper() + optional[1:]))
    if 1 < len(earlier) <= _MOST_SINGLED_OUT:
        text = "" if clash.reason == "removes" else new.text
        ways += [
            ReadingDraft(label=say(language, "retire_one", old.text), retires=[old.id], text=text) for old in earlier
        ]
    is_order = clash.reason == "removes" or any(clause.changes for clause in read_clauses(new.text))
    if not is_order or clash.likeness < SURE:
        # Rules can be wrong, and a false alarm must not cost the person either requirement.
        ways.append(ReadingDraft(label=say(language, "keep_both"), retires=[], text=new.text))
    return ways


def _demands(claim: Claim) -> bool:
    """What only offers a feature can stay once the feature is optional."""
    clauses = read_clauses(claim.text)
    return any(("must" in c.cues and ("can" not in c.cues or c.condition)) or "required" in c.terms for c in clauses)
