"""Whether two texts say exactly the same. A false yes loses a requirement, so any detail of its own means no."""

import re
from functools import lru_cache
from typing import NamedTuple

from devloop.text.quantities import fold
from devloop.text.tokens import LONGEST, Token, tokenize
from devloop.text.words import stem
from devloop_pm.rules.relations.clauses import NAMES

_CONTENT = NAMES | {"light", "amount"}
_SILENT = frozenset({"stop", "a", "to", "and", "comma", "end", "must", "why"})
_VARYING = frozenset({"stop", "a", "comma", "end", "can", "must", "not", "never", "amount"})
_OWN, _FILLERS = frozenset({"their", "own", "my"}), frozenset({"use", "feature"})
_IDLE = _OWN | _FILLERS | {"user"}
_SPELT_OUT = frozenset({"if", "then", "change", "remove", "drop", "becomes", "now"})
_DIRECTIONS = frozenset({"to", "from", "if", "then", "without", "instead", "becomes", "only"})
_SAME = {
    "never": "not",
    "needless": "not",
    "if": "when",
    "whenever": "when",
    "once": "after",
    "之后": "后",
    "之前": "前",
}
_ADVERBS = frozenset({"automatic", "manual", "anonymous", "public", "online", "offline"})
_STRICT_BOUNDS = re.compile(r"[<>]$|(?:more|less|fewer|greater) than|under|over|above|below|[大小高低少]于|超过")
# As the subject, these only mean "the product". Elsewhere they narrow: "system logs", "pay in the app".
_PLACES = re.compile(r"system|the \w+|系统|平台|who")
_CODE = re.compile(
    r"(?<![a-z\d])-+[a-z][a-z-]*+|/[a-z][\w/.]*+|(?<![\d.:,])(?:0\d++|\d++\.\d+0(?!\d))|[^\w\s,.;:!?'\"“”‘()、。$¥€£%°℃<>≤≥&-]"
)
# "Search by author" names a key, where "by authors" and "by an author" name who does it.
_KEY = re.compile(r"\b(?:search|sort|filter|group|list|brows|order|rank)\w*(?: \w+)?? by (?!an? |the )(\w+[^\Ws])\b")
# The I of "a type I room", and the US of "US time", would be taken for words that say nothing.
_LABEL = re.compile(
    r"(?:(?<=[a-z] )|(?<=[\u4e00-\u9fff]))(?:A|S|IT|US|I(?! (?:want|need|can|would|am|should|have)\b))(?![A-Za-z'’])"
)
_THING, _DOER = r"(?P<thing>[\w' -]+?)", r"(?P<doer>[\w' -]+)"
_PASSIVES = {
    rf"{_THING} (?:can|may) (?:only )?be (?P<act>\w+)(?P<rest> [\w -]+?)??(?: only)? by {_DOER}": (
        "{only}{doer} can {act} {thing}{rest}"
    ),
    rf"(?P<act>\w+ing) {_THING} is (?:restricted|limited) to {_DOER}": "only {doer} can {act} {thing}",
    rf"{_THING}(?:[只仅][能可]由|仅限){_DOER}(?P<act>\w\w)": "只有{doer}可以{act}{thing}",
    rf"{_THING}(?:只有|仅){_DOER}(?:才能|可以)(?P<act>\w\w)": "只有{doer}可以{act}{thing}",
}
_PASSIVE_SIGNS = re.compile(r"(?i) (?:by|is (?:restricted|limited) to) |[只仅]")


class Gist(NamedTuple):
    parts: tuple[str, ...]
    """Sorted, so that most pairs are told apart by one comparison."""
    row: tuple[str, ...]


def marks(text: str) -> frozenset[frozenset[str]]:
    """Its words, in either voice. Texts that have no mark in common do not repeat each other."""
    return frozenset(
        [
            frozenset([token.concept for token in tokenize(one) if token.kind == "word"]) - _IDLE
            for one in {text, _active(text)}
        ]
    )


def repeats(one: str, other: str) -> bool:
    return _says_the_same(one, other) or (
        (active := (_active(one), _active(other))) != (one, other) and _says_the_same(*active)
    )


def nearly_repeats(text: str, other: str) -> bool:
    """Whether they have the same words, but for an amount or a negation."""
    ours, theirs = ([t.concept for t in tokenize(side) if t.kind not in _VARYING] for side in (text, other))
    return ours == theirs


def _active(text: str) -> str:
    """Gives "only chefs can void bills" for "Bills can be voided only by chefs", if the doer is plainly a person."""
    for pattern, wording in _PASSIVES.items() if len(text) < 200 and _PASSIVE_SIGNS.search(text) else ():
        found = re.fullmatch(pattern, text.rstrip(".。"), re.IGNORECASE)
        if (
            found
            and not _KEY.search(fold(text))
            and any(token.kind == "role" for token in tokenize(found["doer"])[-1:])
        ):
            return wording.format(**found.groupdict(""), only="only " * (" only " in text))
    return text


def _says_the_same(one: str, other: str) -> bool:
    ours, theirs = _gist(one), _gist(other)
    if ours.parts != theirs.parts or not ours.row or max(len(one), len(other)) > LONGEST:
        return False
    if _CODE.findall(fold(one)) != _CODE.findall(fold(other)) or _LABEL.findall(one) != _LABEL.findall(other):
        return False
    if {_force(one), _force(other)} == {"should", "must"} or _KEY.findall(fold(one)) != _KEY.findall(fold(other)):
        return False
    bound, also_bound = _governed(one), _governed(other)
    if any(bound[kind] != also_bound[kind] for kind in bound.keys() & also_bound.keys()):
        return False
    if any(set(a.get("by", ())) & set(b.get("for", ())) for a, b in ((bound, also_bound), (also_bound, bound))):
        return False
    return ours.row == theirs.row or _only_reordered(tokenize(one), tokenize(other), ours.row, theirs.row)


@lru_cache(maxsize=50_000)
def _gist(text: str) -> Gist:
    tokens = tokenize(text)
    row: list[str] = []
    cues: set[str] = set()
    # "Under 2 s" is "within 2 s" to anyone, but "under 5 items" is not "at most 5".
    exact = not any(token.quantity and token.quantity.dimension in ("time", "size") for token in tokens)
    for token in tokens:
        if token.concept in _OWN:
            cues.add("own")
        elif token.kind in _CONTENT or (row and _PLACES.fullmatch(token.concept)):
            # "Users can export" says no more than "Support export", but "Admins can message users" does.
            if token.concept not in _FILLERS and (row or token.concept != "user"):
                row.append(token.concept)
        elif token.kind not in _SILENT:
            cue = stem(token.concept) if token.kind in _SPELT_OUT else token.kind
            cue = _SAME.get(token.concept if token.kind in _SPELT_OUT else cue, cue)
            cues.add("not twice" if cue == "not" and cue in cues else cue)
            cues.update(["strictly"] if exact and _STRICT_BOUNDS.match(token.concept) else ())
    # "Up to 5" already says what is allowed, and "only admins" who may.
    if cues & {"most", "only", "not"}:
        cues.discard("can")
    return Gist((*sorted(row), *sorted(cues)), tuple(row))


def _force(text: str) -> str:
    modals = [token.concept for token in tokenize(text) if token.kind in ("must", "never")]
    if any(modal.startswith(("should", "应该", "不应该")) for modal in modals):
        return "should"
    return "must" if modals else ""


def _only_reordered(
    one: tuple[Token, ...], other: tuple[Token, ...], ours: tuple[str, ...], theirs: tuple[str, ...]
) -> bool:
    """Order carries meaning ("managers message waiters"), so one phrase may move, and only for a reason of grammar."""
    moved = [place for place, (a, b) in enumerate(zip(ours, theirs, strict=True)) if a != b]
    ours, theirs = ours[moved[0] : moved[-1] + 1], theirs[moved[0] : moved[-1] + 1]
    differing = {token.concept for token in one} ^ {token.concept for token in other}
    if len(ours) == 3 and ours == theirs[::-1]:
        return "by" in differing
    if "by" in differing or not any(ours[cut:] + ours[:cut] == theirs for cut in range(len(ours))):
        return False
    free = any(
        token.kind in ("and", "comma") or (token.concept in ours and (token.quantity or token.concept in _ADVERBS))
        for token in one + other
    )
    people = sum(token.kind == "role" and token.concept in ours for token in one)
    return people < 2 and (free or bool(differing & {"is", "are", "be", "of", "把", "将", "被", "的"}))


def _governed(text: str) -> dict[str, list[str]]:
    """What follows each word that gives a direction or a scope, and the order of the amounts."""
    governed: dict[str, list[str]] = {}
    waiting: list[str] = []
    for token in tokenize(text):
        if token.kind in _DIRECTIONS or token.concept in ("by", "for"):
            waiting.append(token.concept if token.kind == "stop" else token.kind)
        elif token.quantity:
            governed.setdefault("amount", []).append(token.concept)
        elif token.kind in NAMES:
            while waiting:
                governed.setdefault(waiting.pop(), []).append(token.concept)
    return governed
