"""A requirement as a row of meanings: concepts, amounts and the cues between them."""

import re
from functools import lru_cache

from msgspec import Struct

from devloop.text.language import HAN
from devloop.text.quantities import Quantity, find_quantities, fold
from devloop.text.vocabulary import BEGINNINGS, STEMMED, WRITTEN, Meaning
from devloop.text.words import jieba, stem

LONGEST = 2_000
"""Characters that are read. No single requirement is longer, and the work on a pair must stay bounded."""

_ATOM = re.compile(
    r"([\u3400-\u9fff]+)|[^\W_\u3400-\u9fff]+(?:\+\+|#|'[a-z]{1,2}\b|(?:\.[a-z\d]+)+)?|[<>]=?|[,.;!?。、&/≤≥]"
)
_APOSTROPHE = re.compile(r"(?<!\blet)(?<!\bit)'s$|'")
_PLURAL_ACRONYM = re.compile(r"[A-Z]+s")
_NOT_NEGATIONS = frozenset(
    ["不同", "不足", "不断", "不良", "不仅", "不但", "不管", "不论", "不错", "不够", "不到", "不久"]
)
_PEOPLE = ("员", "者", "师", "主任")
_BEFORE_NOUNS = frozenset({"the", "their", "its", "my", "our", "your", "his", "her", "of", "for"})
_AFTER_NOUNS = frozenset({"is", "are", "was", "were", "will", "of"})
_NAMES_WITH_NUMBERS = re.compile(
    r"(?i)(?=[ton2348一])(?:two[- ](?:factor|step)|one[- ](?:time|click|tap)|no one|"
    r"(?<![\d.])(?-i:[248]K)(?![a-z])|3rd[- ]party|24[/x]7|一次性|一个个)"
)


class Token(Struct, frozen=True, gc=False):
    """Several times quicker than a named tuple to make and to read, which the rules do by the million."""

    kind: str
    concept: str
    topic: str
    start: int
    end: int
    quantity: Quantity | None = None


@lru_cache(maxsize=50_000)
def tokenize(text: str) -> tuple[Token, ...]:
    text = text[:LONGEST]
    folded = fold(text)
    tokens: list[Token] = []
    position = 0
    for quantity in find_quantities(_NAMES_WITH_NUMBERS.sub(lambda name: "_" * len(name[0]), text)):
        tokens += _phrases(text, _atoms(text, folded, position, quantity.start))
        name = f"{quantity.value:.15g} {quantity.dimension}{quantity.variant}"
        tokens.append(Token("amount", name, name, quantity.start, quantity.end, quantity))
        position = quantity.end
    tokens += _phrases(text, _atoms(text, folded, position, len(folded)))
    for place, token in enumerate(tokens) if "permit" in folded else ():
        if token.concept in ("permit", "permits") and _is_noun(folded, tokens, place):
            tokens[place] = Token("word", "permit", "permit", token.start, token.end)
    return tuple(tokens)


def _is_noun(folded: str, tokens: list[Token], place: int) -> bool:
    """As in "a parking permit" and "permits are printed", but not in "plans permit 2 seats"."""
    if any(t.kind in ("can", "must", "never") or t.concept in _AFTER_NOUNS for t in tokens[place + 1 : place + 2]):
        return True
    if not place:
        return False
    before = tokens[place - 1]
    if before.kind in ("a", "every", "amount") or before.concept in _BEFORE_NOUNS:
        return True
    if before.kind not in ("word", "light"):
        return False
    # A verb would agree with its subject, and have an object, which the 2 of "the customs permit 2" is not.
    agrees = folded.endswith("s", 0, before.end) != folded.endswith("s", 0, tokens[place].end)
    after = tokens[place + 1 : place + 3]
    if tokens[place].concept == "permit" and after and after[0].concept.endswith(" number"):
        del after[0]
    return not agrees or not after or after[0].kind in ("end", "comma", "if", "why") or after[0].concept in _AFTER_NOUNS


def _atoms(text: str, folded: str, start: int, end: int) -> list[tuple[str, int, int]]:
    atoms = []
    for match in _ATOM.finditer(folded, start, end):
        word, (position, reach) = match[0], match.span()
        if match.lastindex:
            # Guessing at unknown words (HMM) would cut one word differently in two sentences.
            for compound in jieba().cut(word, False):
                for part in _parts(compound):
                    atoms.append((part, position, position := position + len(part)))
        elif "'" in word:
            atoms.append((_APOSTROPHE.sub("", word), position, reach))
        else:
            is_acronym = word[-1] == "s" and len(word) > 2 and _PLURAL_ACRONYM.fullmatch(text, position, reach)
            atoms.append((word[:-1] if is_acronym else word, position, reach))
    return atoms


@lru_cache(maxsize=50_000)
def _parts(word: str) -> tuple[str, ...]:
    """The dictionary has compounds, such as 自动更新, that hide a word which another sentence has on its own."""
    if len(word) == 1 or word in WRITTEN or word in STEMMED or word in _NOT_NEGATIONS:
        return (word,)
    for cut in range(len(word) - 1, 0, -1):
        if any(len(part) > 1 and (part in WRITTEN or part in STEMMED) for part in (word[:cut], word[cut:])):
            return (*_parts(word[:cut]), *_parts(word[cut:]))
    if word[0] in "不仅只":
        return (word[0], *_parts(word[1:]))
    splits = len(word) == 4 or (len(word) == 3 and len(jieba().cut(word[:2], False)) == 1)
    return (word[:2], word[2:]) if splits and not word.endswith(_PEOPLE) else (word,)


def _phrases(text: str, atoms: list[tuple[str, int, int]]) -> list[Token]:
    tokens = []
    place, count = 0, len(atoms)
    while place < count:
        word, start, end = atoms[place]
        root, known, goes_on = _alone(word)
        if start and (written := text[start:end]) != word:
            known = WRITTEN.get(written, known)
        place = ahead = place + 1
        while goes_on and ahead < count:
            following, _, reach = atoms[ahead]
            word, root, ahead = word + following, root + stem(following), ahead + 1
            if longer := WRITTEN.get(word) or STEMMED.get(root):
                known, end, place = longer, reach, ahead
            goes_on = word in BEGINNINGS or root in BEGINNINGS
        kind, concept, topic = known
        tokens.append(Token(kind, concept, topic, start, end))
    return tokens


@lru_cache(maxsize=50_000)
def _alone(word: str) -> tuple[str, Meaning, bool]:
    """Its stem, what it means by itself, and whether a phrase may begin with it."""
    root = stem(word)
    is_role = len(word) > 1 and HAN.match(word) and (word.endswith(_PEOPLE) or word[2:] == "人")
    meaning = WRITTEN.get(word) or STEMMED.get(root) or Meaning("role" if is_role else "word", root, root)
    return root, meaning, word in BEGINNINGS or root in BEGINNINGS
