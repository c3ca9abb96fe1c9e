"""Words for the person who must decide: why two requirements clash, and the ways out."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files

from devloop.contracts.base import Language
from devloop.text.language import detect_language
from devloop.text.tokens import tokenize
from devloop.text.vocabulary import EXCLUSIVE
from devloop_pm.drafts import ReadingDraft
from devloop_pm.engine import Claim
from devloop_pm.rules.relations.clauses import Clash, read_clauses
from devloop_pm.rules.relations.grammar import topics
from devloop_pm.rules.relations.subjects import SURE

_MESSAGES = tomllib.loads(files("devloop_pm.rules.relations").joinpath("messages.toml").read_text("utf-8"))
_MOST_SINGLED_OUT = 3
_LONGEST_QUOTE = 80


def say(language: Language, key: str, earlier: str = "", *, new: str = "", old: str = "") -> str:
    return str(_MESSAGES[language][key]).format(earlier=_short(earlier), new=_short(new), old=_short(old))


def _short(text: str) -> str:
    text = text.rstrip(" .。")
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"


def reworded(new: Claim, old: Claim, clash: Clash) -> str:
    """The earlier text with the new amount in it, when that amount is all that the new text says."""
    if not clash.swap or detect_language(new.text) != detect_language(old.text):
        return ""
    ours, theirs = clash.swap
    clause, *others = read_clauses(new.text)
    if (
        others
        or not (ours.token.quantity and theirs.token.quantity)
        or "number" in {ours.dimension} - {theirs.dimension}
    ):
        return ""
    said, known = tokenize(new.text), tokenize(old.text)
    kept = {token.topic for token in known}
    extra = [amount for amount in clause.amounts if amount is not ours and amount.token.topic not in kept]
    if (
        extra
        or topics(said) - kept
        or "only" in clause.cues - kept
        or (ours.bound and theirs.bound not in ("", ours.bound))
    ):
        return ""
    lost = topics(known) - topics(said) or sum(token.kind == "amount" for token in known) > len(clause.amounts)
    if not lost and not clause.changes:
        return ""
    amount = clash.new if ours.dimension == theirs.dimension else ""
    return amount and old.text[: theirs.token.start] + amount + old.text[theirs.token.end :]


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
    if clash.reason != "removes" or clash.likeness < SURE:
        # Rules can be wrong, and a false alarm must not cost the person either requirement.
        ways.append(ReadingDraft(label=say(language, "keep_both"), retires=[], text=new.text))
    return ways


def _demands(claim: Claim) -> bool:
    """What only offers a feature can stay once the feature is optional."""
    clauses = read_clauses(claim.text)
    return any(("must" in c.cues and ("can" not in c.cues or c.condition)) or "required" in c.terms for c in clauses)
