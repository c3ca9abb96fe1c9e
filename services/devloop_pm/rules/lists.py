"""What a list has to do with the line above it."""

import re
from collections.abc import Mapping, Sequence

from devloop.contracts.statements import Statement
from devloop.text.clauses import actor_of
from devloop.text.language import HAN, width

_OPEN_ENDED = re.compile(
    r"(?i)(?:\b(?:can|cannot|may|must|shall|should|will|to|not|never)|可以|能够|[^功性]能|必须|需要|不得|禁止)$"
    r"|^(?:if|when|如果|当)[^,，]*$"
)
_HOLDS = re.compile(
    r"(?i)\b(?:shows?|ha(?:s|ve)|includes?|contains?|fields?|columns?|stores?|records?|enters?|displays?|lists?)\b"
    r"|显示|展示|包[括含]|字段|填写|记录|信息|属性"
)
_OF_FEATURES = re.compile(r"(?i)features?|functions?|requirements?|things|功能|需求|模块|操作")
_SENTENCE = re.compile(r"(?i)[,，。;；.!?]|\b(?:can|must|shall|should|will|is|are|needs?|want)\b|可以|必须|需要|支持.")
_LONGEST_LEAD, _WIDEST_LABEL, _WIDEST_FIELD = 120, 32, 48


def is_unfinished(lead: str) -> bool:
    """Whether each item ends the sentence that it begins, as under "Admins can:" or "If it fails:"."""
    return len(lead) <= _LONGEST_LEAD and bool(_OPEN_ENDED.search(lead))


def completed(lead: str, item: str) -> str:
    is_condition = re.match("(?i)if |when |如果|当", lead)
    gap = "，" * bool(is_condition) if HAN.search(lead[-1]) else ", " if is_condition else " "
    return f"{lead}{gap}{item[0].lower() + item[1:] if item[1:2].islower() else item}"


def is_label(text: str) -> bool:
    is_short = width(text) <= (_WIDEST_LABEL // 2 + 4 if HAN.search(text) else _WIDEST_LABEL) and len(text.split()) <= 4
    return is_short and not _SENTENCE.search(text) and not actor_of(text)


def are_fields(lead: str, items: Sequence[Statement], children: Mapping[int | None, Sequence[Statement]]) -> bool:
    """Whether the items name what one thing holds, as under "A recipe card shows:"."""
    if not items or not _HOLDS.search(lead) or _OF_FEATURES.search(lead):
        return False
    is_flat = all(item.form == "item" and not children.get(item.number) for item in items)
    return is_flat and 2 * sum(width(item.text) <= _WIDEST_FIELD for item in items) > len(items)


def folded(items: Sequence[Statement]) -> str:
    names = [item.text.rstrip(".。;；,，") or item.text for item in items]
    has_commas = any(re.search("[,，、]", name) for name in names)
    chinese, english = ("；", "; ") if has_commas else ("、", ", ")
    return (chinese if any(map(HAN.search, names)) else english).join(names)
