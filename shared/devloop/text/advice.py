"""Points out what would make a requirement hard to build or to test."""

import re

from devloop.contracts.prd import Advice, Kind
from devloop.text.quantities import find_quantities, fold
from devloop.text.sieve import sieve
from devloop.text.tokens import LONGEST
from devloop.text.vocabulary import load_list, phrases


def _any_of(row: str) -> str:
    longest_first = sorted(phrases(row), key=len, reverse=True)
    return rf"(?<![a-z])(?:{'|'.join(re.escape(p) for p in longest_first if p.isascii())})(?![a-z])|" + "|".join(
        p for p in longest_first if not p.isascii()
    )


_WORDS = {name: _any_of(row) for name, row in load_list("advice").items()}
_WEAK = re.compile(
    rf"{_WORDS['terms']}|[\"“「][^\"“”「」]{{1,40}}+[\"”」]"
    rf"|(?P<unmeasurable>{_WORDS['unmeasurable']})|(?P<ambiguous>{_WORDS['ambiguous']}|(?<![相平均同对不高中初])等(?=[。,;)]|功能|信息|$))"
)
_may_be_weak = sieve(f"{_WORDS['unmeasurable']}|{_WORDS['ambiguous']}|等")
_REASON = re.compile(r"\b(?:so that|so i|in order to|because)\b|以便|为了|因为")
_MODAL = r"\b(?:must|shall|should|can)\b|必须|应当|应该|可以|需要|支持"
_FIRST = re.compile(_MODAL)
_SECOND = re.compile(
    rf"(?:\band\b|;|并且|而且|同时|另外|此外|,且|,还|,也)(?:(?!\b(?:that|which|who|if|when|otherwise)\b)[^,;.。]){{0,24}}?(?:{_MODAL})"
)


def advise(text: str, kind: Kind) -> tuple[Advice, ...]:
    """At most one piece of advice for each weakness."""
    if kind == "out_of_scope":
        return ()
    # The reason for a requirement may be as vague as it likes.
    asked = _REASON.split(fold(text[:LONGEST]), maxsplit=1)[0]
    found: dict[str | None, str] = {}
    for match in _WEAK.finditer(asked) if _may_be_weak(asked) else ():
        found.setdefault(match.lastgroup, text[match.start() : match.end()])
    advice = []
    if "unmeasurable" in found and not _is_measured(asked):
        advice.append(Advice(weakness="unmeasurable", phrase=found["unmeasurable"]))
    if "ambiguous" in found:
        advice.append(Advice(weakness="ambiguous", phrase=found["ambiguous"]))
    if (first := _FIRST.search(asked)) and (second := _SECOND.search(asked, first.end())):
        advice.append(Advice(weakness="compound", phrase=text[second.start() : second.end()].lstrip(",，;； ")))
    return tuple(advice)


def _is_measured(text: str) -> bool:
    return any(text[quantity.start : quantity.end] not in ("一个", "one") for quantity in find_quantities(text))
