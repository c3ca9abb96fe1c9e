"""The words by which spec-kit, Kiro, BMAD and similar documents mark their parts."""

import re
from collections.abc import Collection, Iterable

from devloop.contracts.prd import Priority

_KEY = r"[A-Z][A-Z]{0,9}(?:-[A-Z]{1,8})?[-_]?\d++(?:[.-]\d++)*+[a-z]?"
OWN_ID = re.compile(rf"[\[【]?({_KEY})(?:[\]】][:：]?|[:：]|\.(?!\w)| [-–—] | (?=[(（]))\s*+")
NUMBERED = re.compile(
    r"\[?((N?)FR[-_ ]?[A-Z]{0,6}-?\d++(?:[.-]\d++)*+[a-z]?)\]?(?:[:：.]| [-–—] | (?![a-z→]))\s*+(?=\S)"
)
_COUNTED = re.compile(
    r"(?P<series>(?:[A-Z]{1,9}[-_]|[A-Z]{2,9}|\d{1,3}\.|(?i:(?:user )?story|requirement|task) |(?:用户)?故事 ?|需求 ?)"
    r"(?:\d++\.)*)(?P<count>\d{1,9})(?:：|[:.] | [-–—] | (?![a-z]))\s*+(?=\S)"
)
KEYWORD = re.compile(r"\b(?:MUST|SHOULD|MAY)\b")
STORY_HEADING = re.compile(
    r"\W*+(?:(?P<word>(?i:(?:user )?story|requirement|task|rule)|(?:用户)?故事|需求|任务)"
    rf"(?: ?#?(?P<number>\d++(?:\.\d++)*+[a-z]?)| (?P<tag>{_KEY})|(?=[:：] ?\S))|(?P<key>{_KEY})\]?)"
    r"(?:\s*+[-–—:：.]\s*+|\s++|$)(?P<title>.*)"
)
FEATURE_HEADING = re.compile(
    r"(?i)(?:feature(?: specification)?|功能规[格范]\w{0,3}|(?P<epic>epic|史诗) ?\d*+)\s*+[-–—:：]\s*+(?P<name>.+)"
)
STORY = re.compile(r"(?is)as (?:an? |the )?.{2,100}?\b(?:I|we)\b|作为.{1,40}?我")
STORY_PART = re.compile(r"(?i)as (?:an?|the) |I (?:want|need|would|can)\b|so that\b|in order to\b|作为|我[希想需]|以便")
TEXT_LABEL = re.compile(r"(?i)(?:(?:user )?story|description|objective|用户故事|描述)\s*+(?:[:：]\s*+|$)")
NOTE = re.compile(
    r"(?i)(why this priority|independent test|priority|status|(?:feature )?branch|created|input|estimate|story points"
    r"|prerequisites|dependencies|depends on|details|(?:technical |dev |implementation )?notes?|tasks(?: / subtasks)?"
    r"|dev agent record|change log|qa results|n?frs? (?:covered|addressed)|优先级\w{0,2}|状态|独立测试|备注|技术说明)"
    r"\s*+(?:[:：]\s*+|$)"
)
# spec-kit has written each of its clarifications into the requirements.
INDEX = re.compile(r"(?i)(?:n?fr|requirements?) coverage\b|epic list$|clarifications$|traceability\b")
EXCLUDED = re.compile(
    r"(?i)\W*+(?:out[- ]of[- ]scope|not in scope|non-?goals|won['’]t|future\b|cancell?ed|rejected|deferred"
    r"|不做|暂不|非目标|范围外|已取消)"
)
RANKED = re.compile(r"(?i)\s*+[(（](?:(?:priority|优先级)\s*+[:：]\s*+([^()（）]++)|(P\d))[)）][^(（]*+$")

_PRIORITIES: dict[Priority, re.Pattern[str]] = {
    "must": re.compile(r"(?i)must|high|critical|高|必须"),
    "should": re.compile(r"(?i)should|medium|中"),
    "could": re.compile(r"(?i)could|may|low|低"),
}


def series_in(texts: Iterable[str]) -> set[str]:
    """The beginnings of the labels that count up, such as "REQ-"."""
    counted = {(label["series"], int(label["count"])) for label in map(_COUNTED.match, texts) if label}
    return {series for series, count in counted if (series, count + 1) in counted}


def split_own_id(text: str, series: Collection[str]) -> tuple[str, str]:
    """A label, and the rest. With no colon after it, "REQ-2" is one only in a series, which "SHA-256" is not."""
    if (counted := _COUNTED.match(text)) and counted["series"] in series:
        return counted["series"] + counted["count"], text[counted.end() :]
    found = NUMBERED.match(text) or OWN_ID.match(text)
    return (found[1], text[found.end() :]) if found and text[found.end() :] else ("", text)


def priority_of(said: str, *, highest: int = 0) -> Priority:
    """`highest` is the digit of the top rank: P1 in spec-kit, P0 elsewhere."""
    if rank := re.match(r"(?i)P(\d)", said):
        return list(_PRIORITIES)[min(max(int(rank[1]) - highest, 0), 2)]
    return next((priority for priority, words in _PRIORITIES.items() if words.match(said)), "unset")
