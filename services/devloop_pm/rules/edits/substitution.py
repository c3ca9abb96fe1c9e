"""A requirement with one detail replaced, and the words that tell a remark's old value from its new one."""

import re
from typing import NamedTuple

_BEFORE_OLD = re.compile(
    r"(?i)(?:\b(?:instead of|rather than|in place of|as opposed to|not|"
    r"(?:over|changed?|up|down|moved?|away) from|was|used to be|no longer|says?|said|replace|swap)"
    r"|不是|从|原来的?是?|之前的?是?|不用|别[让用走]?|不要|[代取]替|取代)(?: (?:the|an?|by|on|at|in|to))* ?$"
)
_AFTER_OLD = re.compile(
    r"(?i) ?(?:[a-z]+ )?(?:-+>|=>|→|(?:is|are|was|'s) (?:\w+ )?too|isn'?t|is not|to \S?\d)"
    r"|[^，。\d]{0,3}(?:太|不够|[改调提降涨][整高低]?[成为到至]|换成)"
    r"|\W+(?:sorry|no wait|actually|i mean|不对)"
)
_BEFORE_NEW = re.compile(
    r"(?i)(?:\b(?:to|be|it|that|them|with|now|say|try|no|actually|mean)|[:=>→成到为改至给换]),? ?(?:the |an? )?$"
)
_AFTER_NEW = re.compile(r"(?i)(?: [a-z]+)?,? (?:now|instead|rather than|not|from now on|please|pls)\b|吧|就[行好够]")


class Substitution(NamedTuple):
    text: str
    evidence: float
    """That this is the requirement meant: from 0, to 1 where the remark has its old value."""


def is_marked_old(remark: str, start: int, end: int) -> bool:
    return bool(_BEFORE_OLD.search(remark, max(start - 30, 0), start) or _AFTER_OLD.match(remark, end))


def is_marked_new(remark: str, start: int, end: int) -> bool:
    return bool(_BEFORE_NEW.search(remark, max(start - 30, 0), start) or _AFTER_NEW.match(remark, end))
