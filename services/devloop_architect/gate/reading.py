"""What a text says of a method."""

import re
from collections.abc import Iterator
from typing import Literal

from devloop.contracts.studies import Method
from devloop_architect.gate.lexicon import CUES, TERMS, sentences

Stance = Literal["asks", "refuses", "doubts", "mentions"]

REACH = 120
"""Characters on either side of a term in which its cues are sought."""

_ASKS, _DENIES, _JOINS = CUES["asks"], CUES["denies"], CUES["joins"]
_PATTERN = "(?:[ -]patterns?(?![a-z])| ?模式)"
_TERMS: dict[Method, re.Pattern[str]] = {
    "ddd": re.compile(
        rf"(?P<name>{TERMS['ddd']})|(?P<order>{TERMS['ddd_orders']})|(?P<work>{TERMS['ddd_work']})"
        rf"|(?P<part>{TERMS['ddd_parts']})"
    ),
    "patterns": re.compile(
        rf"(?P<name>{TERMS['patterns']})|(?P<part>{TERMS['pattern_names']}{_PATTERN})"
        rf"|(?P<mode>{TERMS['mode_names']}模式)"
    ),
}
# To rule out one pattern, or aggregate roots, says nothing of the rest of the method.
_COUNTS: dict[str | None, tuple[Stance, ...]] = {
    "name": ("asks", "refuses", "doubts", "mentions"),
    "order": ("asks", "refuses", "doubts"),
    "work": ("asks", "refuses", "doubts"),
    "part": ("asks", "doubts"),
    "mode": ("asks",),
}
_HINT = re.compile("(?i)ddd|ｄｄｄ|domain|pattern|bounded|aggregate|ubiquitous|领域|領域|限界|聚合根|模式")
_OTHER_SENSE = re.compile(rf"-\d|[./@][a-z]|,? ?{TERMS['other_senses']}")
_CODE, _SCREENS = re.compile(TERMS["code"]), re.compile(TERMS["screens"])
_HARMLESS, _DOUBTS, _ANY_DENIAL = re.compile(CUES["harmless"]), re.compile(CUES["doubts"]), re.compile(_DENIES)
_DESCRIBES = re.compile(rf"{CUES['describes']}|{CUES['actors']} ?{CUES['acts']}")
_OURS = re.compile(CUES["ours"])
_FILL = rf"(?:[ :\"'“”「」*(-]|{CUES['fillers']})*+"
# The earlier entries of a list, as in "no queues, caches or DDD". A cue is never one of them.
_WORD = rf"(?:(?!{_ASKS}|{_DENIES}|{_JOINS})(?:[a-z0-9+#/-]++|[\u3400-\u9fff]) ?)"
_LIST = rf"(?:{_WORD}{{1,6}}+(?:[,、] ?{_JOINS}?|{_JOINS}){_FILL})"
# These are slow to compile, and most processes never need them, so `re` does it on first use.
_DENIED = rf"{_DENIES}(?:{_FILL}{_ASKS})*{_FILL}(?P<list>{_LIST}{{0,5}})$"
_ASKED = rf"{_ASKS}{_FILL}(?P<list>{_LIST}{{0,5}})$"
_BUILT = rf"{CUES['builds']}[^,]*?{CUES['means']}{_FILL}$"
_CLAUSE = re.compile(rf",|{_JOINS} (?={_ASKS})|并且?")
_LINKS = rf"(?:[ :)\"”」*|-]|{CUES['links']})*"
_UNWANTED = rf"(?: ?{_JOINS} ?{_WORD}{{1,4}}?)?{_LINKS}{CUES['unwanted']}"
_WANTED = rf",?{_LINKS}{CUES['wanted']}(?:\W*$|,| (?:for|in|to|here|throughout)\b|的)"
_ENDS_ENTRY = re.compile(rf" ?(?:$|[,.;!、。]|{_JOINS})")


def stance(text: str, method: Method) -> Stance | None:
    """The last that the text takes. A bare mention changes none before it."""
    found = list(_stances(text, method)) if _HINT.search(text) else []
    return next((one for one in reversed(found) if one != "mentions"), "mentions" if found else None)


def denies(text: str) -> bool:
    return any(_ANY_DENIAL.search(_HARMLESS.sub(" ", one)) for one in sentences(text))


def _stances(text: str, method: Method) -> Iterator[Stance]:
    for sentence in sentences(text):
        for term in _TERMS[method].finditer(sentence):
            start, end = term.span()
            before, after = sentence[max(0, start - REACH) : start], sentence[end : end + REACH]
            if _is_something_else(term, before, after):
                continue
            found = _stance(before, after, is_order=term.lastgroup == "order")
            if found in _COUNTS[term.lastgroup]:
                yield found


def _is_something_else(term: re.Match[str], before: str, after: str) -> bool:
    if term.lastgroup == "mode":
        return not _CODE.search(before + after)
    return bool(_OTHER_SENSE.match(after) or (term[0] == "设计模式" and _SCREENS.search(before + after)))


def _stance(before: str, after: str, *, is_order: bool) -> Stance:
    is_question = after.endswith("?") and not _HARMLESS.search(before)
    before, after = _HARMLESS.sub(" ", before), _HARMLESS.sub(" ", after)
    clause = _CLAUSE.split(before)[-1]
    if is_question or _DOUBTS.search(f"{before} {after.partition(',')[0]}") or _DOUBTS.match(after.lstrip(", ")):
        return "doubts"
    if re.match(_UNWANTED, after) or _governs(_DENIED, before, after):
        return "refuses"
    built = re.search(_BUILT, clause)
    if built and re.search(_DENIED, clause[: built.start()]):
        return "refuses"
    if not (built or _governs(_ASKED, before, after) or re.match(_WANTED, after) or is_order):
        return "mentions"
    if _ANY_DENIAL.search(clause):
        return "doubts"
    return "mentions" if _DESCRIBES.search(_OURS.sub("", clause)) else "asks"


def _governs(cue: str, before: str, after: str) -> bool:
    """Past a bare comma the term may begin a clause of its own: "no queues, DDD is required"."""
    found = re.search(cue, before)
    return found is not None and (not found["list"].rstrip().endswith(",") or bool(_ENDS_ENTRY.match(after)))
