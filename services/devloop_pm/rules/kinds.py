"""Whether a requirement is a function, a quality, a constraint or an exclusion, and how urgent it was said to be."""

import re
from functools import lru_cache
from typing import cast

from devloop.contracts.prd import Kind, Priority
from devloop.text.parsing.grammar import read, split_criteria
from devloop.text.parsing.lexicon import GRAMMAR, HINTS, KINDS, PRIORITIES, QUALITIES, first_in
from devloop.text.parsing.things import EFFECTS
from devloop.text.parsing.wording import split_label
from devloop_pm.rules.lexicon import CUES

_PRIORITY_TAG = re.compile(
    r"(?i)(?=[\[(（【pmsc优])(?:[\[(（【]([^\[\]()（）【】]{1,14})[\])）】]|^(P[0-4]|must|should|could)\s?[:：-]|\b(P[0-4])\b"
    r"|(?:priority|优先级)\s?[:：]?\s?(\w{1,8}))"
)


def kind_of(text: str, section: str = "", *, about_product: bool = False) -> Kind:
    """`about_product` says that the text comments on a product, rather than listing what one does."""
    text = split_criteria(text)[0][:600]
    reading = read(text)
    acts = reading.shape in ("action", "story")
    if section == "out_of_scope" or (not acts and is_drop(text, about_product=about_product)):
        return "out_of_scope"
    if section == "non_functional" and not (acts and not quality_of(text) and GRAMMAR["able"].find(text)):
        return "non_functional"
    if CUES["convention"].find(text) or (not acts and is_imposed(text)):
        return "constraint"
    if section == "constraint" and not first_in(QUALITIES, text):
        return "constraint"
    if (quality := quality_of(text)) and not (section == "features" and _is_feature(text)):
        return "constraint" if quality == "compliance" else "non_functional"
    # "The product shall be …" says what it is like, not what it does.
    if reading.shape == "system" and reading.verb == "be" and reading.subject in KINDS["whole"]:
        return "non_functional"
    if KINDS["prohibits"].find(text) and not GRAMMAR["condition"].find(text):
        return "constraint"
    return "functional"


def _is_feature(text: str) -> bool:
    """Listed as a feature, it stays one unless a quality is its point: "…, improving readability" is not."""
    reading = read(text)
    point = re.split(r", (?:\w+ly )?\w+ing |，(?:提升|提高|方便|保证|确保)", text, maxsplit=1)[0]
    incidental = reading.verb != "be" and not any(HINTS[name].find(point) for name in ("security", "performance"))
    return bool(reading.label or reading.implied or (incidental and reading.shape != "fact")) and not first_in(
        QUALITIES, point
    )


def is_drop(text: str, *, about_product: bool) -> bool:
    request = GRAMMAR["polite"].after(split_label(text)[1])
    if KINDS["drops"].find(text) or (request != text and KINDS["drops"].find(request)):
        return True
    return about_product and bool(KINDS["may_drop"].opens(request)) and not KINDS["runs_later"].find(request)


def is_imposed(text: str) -> bool:
    if not KINDS["technology"].find(text):
        return bool(KINDS["terms"].find(text))
    if GRAMMAR["builds"].opens(GRAMMAR["polite"].after(text)):
        return False
    return bool(KINDS["imposes"].find(text)) or len(KINDS["technology"].without(text).split()) <= 2


@lru_cache(maxsize=32_768)
def quality_of(text: str) -> str:
    reading = read(text)
    # "So that checkout is faster" gives a motive, not a target.
    said = text[:600].replace(reading.benefit, "") if reading.benefit else text[:600]
    if quality := first_in(QUALITIES, said):
        return quality
    if reading.shape == "story" and re.match(r"have an? easy way|use \w+ (?:to|for) ", reading.action):
        return ""
    passive = reading.shape in ("fact", "name") or reading.verb in ("be", "have", "use", "ensure", "make")
    unspecific = reading.shape == "system" and EFFECTS.get(reading.verb, "other") == "other"
    return first_in(HINTS, said) if passive or unspecific else ""


def priority_named(label: str) -> Priority:
    """For a cell, a tag or a heading that holds a priority and nothing else."""
    label = re.sub(r"(?i)priority|优先级|[:：]|(?<=have)s", "", label).strip()
    for priority, words in PRIORITIES.items():
        if (found := words.opens(label)) and not label[found.end() :][:1].isalpha():
            return cast(Priority, priority)
    return "unset"


def priority_in(text: str) -> Priority:
    tags = (tag for found in _PRIORITY_TAG.findall(text) for tag in found if tag and tag not in ("optional", "可选"))
    return next((priority for priority in map(priority_named, tags) if priority != "unset"), "unset")
