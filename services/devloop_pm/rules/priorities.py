"""How urgent a requirement was said to be."""

import re
from typing import cast

from devloop.contracts.prd import Priority
from devloop_pm.rules.lexicon import PRIORITIES

_TAG = re.compile(
    r"(?i)(?=[\[(（【pmsc优])(?:[\[(（【]([^\[\]()（）【】]{1,14})[\])）】]|^(P[0-4]|must|should|could)\s?[:：-]|\b(P[0-4])\b"
    r"|(?:priority|优先级)\s?[:：]?\s?(\w{1,8}))"
)
_LINE = re.compile(r"(?i)(?:priority|优先级) ?[:：] ?(\w{1,8})(?: ?[(（][^()（）]*+[)）])?[.。]?")


def priority_named(label: str) -> Priority:
    """For a cell, a tag or a heading that holds a priority and nothing else."""
    label = re.sub(r"(?i)priority|优先级|[:：]|(?<=have)s", "", label).strip()
    for priority, words in PRIORITIES.items():
        if (found := words.opens(label)) and not label[found.end() :][:1].isalpha():
            return cast(Priority, priority)
    return "unset"


def priority_in(text: str) -> Priority:
    tags = (tag for found in _TAG.findall(text) for tag in found if tag and tag not in ("optional", "可选"))
    return next((priority for priority in map(priority_named, tags) if priority != "unset"), "unset")


def only_priority(line: str) -> Priority:
    """For a line such as "Priority: P1", which is about the section that it stands in."""
    return priority_named(found[1]) if (found := _LINE.fullmatch(line)) else "unset"
