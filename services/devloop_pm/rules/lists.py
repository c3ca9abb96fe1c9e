"""What a list has to do with the line above it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from devloop.contracts.statements import Statement
from devloop.text.clauses import actor_of, split_label
from devloop.text.columns import lists_work
from devloop.text.language import HAN, width
from devloop.text.statements import CELL_BORDER
from devloop_pm.rules.lexicon import CUES
from devloop_pm.rules.scopes import Scope

Children = Mapping[int | None, Sequence[Statement]]

_OPEN_ENDED = re.compile(
    r"(?i)(?:\b(?:can|cannot|may|must|shall|should|will|to|with|not|never)|可以|能够|[^功性]能|必须|需要|不得|禁止)$"
    r"|^(?:if|when|for each|如果|当)[^,，]*$"
)
_HOLDS = re.compile(
    r"(?i)\b(?:shows?|ha(?:s|ve)|includes?|contains?|fields?|columns?|stores?|records?|enters?|displays?|lists?)\b"
    r"|显示|展示|包[括含]|字段|填写|记录|信息|属性"
)
_FIELD = re.compile(r"(?i)(?:field|column|attribute|property|parameter)s?(?: name)?|(?:字段|属性|参数|列)名?称?")
_OF_FEATURES = re.compile(r"(?i)features?|functions?|requirements?|things|功能|需求|模块|操作")
_SENTENCE = re.compile(r"(?i)[,，。;；.!?]|\b(?:can|must|shall|should|will|is|are|needs?|want)\b|可以|必须|需要|支持.")
_LONGEST_LEAD, _WIDEST_LABEL, _WIDEST_FIELD, _MOST_FIELDS = 120, 32, 36, 40


def is_unfinished(lead: str) -> bool:
    """Whether each item ends the sentence that it begins, as under "Admins can:" or "If it fails:"."""
    return len(lead) <= _LONGEST_LEAD and bool(_OPEN_ENDED.search(lead))


def completed(lead: str, item: str) -> str:
    is_condition = re.match("(?i)if |when |for |如果|当", lead)
    gap = "，" * bool(is_condition) if HAN.search(lead[-1]) else ", " if is_condition else " "
    return f"{lead}{gap}{item[0].lower() + item[1:] if item[1:2].islower() else item}"


def is_label(text: str) -> bool:
    is_short = width(text) <= (_WIDEST_LABEL // 2 + 4 if HAN.search(text) else _WIDEST_LABEL) and len(text.split()) <= 4
    return is_short and not _SENTENCE.search(text) and not actor_of(text)


def is_fragment(item: str) -> bool:
    """Whether it means little without its heading, as "Grouped by aisle" does."""
    return is_label(item) and not split_label(item)[0]


def fields_of(lead: Statement, scope: Scope, children: Children) -> list[Statement]:
    """All that stands under it, if that names what one thing holds, as under "A recipe card shows:". Else none."""
    own = [child for child in children.get(lead.number, ()) if child.form == "item"]
    holds = _HOLDS.search(lead.text) or CUES["demands"].find(lead.text[:400])
    if not own or _OF_FEATURES.search(lead.text) or not (holds or scope.feature):
        return []
    fields = list(islice(_descendants(own, children), _MOST_FIELDS + 1))
    names = (field.text.partition(":")[0].partition("：")[0] for field in fields)
    short = sum(is_label(name) or bool(holds and width(name) <= _WIDEST_FIELD and not actor_of(name)) for name in names)
    is_plain = len(fields) <= _MOST_FIELDS and all(field.form in ("item", "sentence") for field in fields)
    return fields if is_plain and 3 * short > 2 * len(fields) else []


def folded(items: Sequence[Statement], children: Children) -> str:
    names = []
    for item in items:
        inner = folded(children.get(item.number, ()), children)
        brackets = "（{}）" if HAN.search(item.text) else " ({})"
        names.append((item.text.rstrip(".。;；,，:：") or item.text) + brackets.format(inner) * bool(inner))
    chinese, english = ("；", "; ") if any(re.search("[,，、]", name) for name in names) else ("、", ", ")
    return (chinese if any(map(HAN.search, names)) else english).join(names)


def has_fields(header: Sequence[str], rows: Sequence[Statement]) -> bool:
    """Whether a table lists the fields of one thing, so that no row is work by itself."""
    return len(rows) > 1 and bool(_FIELD.fullmatch(header[0])) and not lists_work(header)


def folded_rows(rows: Sequence[Statement]) -> str:
    cells = (list(filter(None, row.text.split(CELL_BORDER))) or [row.text] for row in rows)
    return "; ".join(f"{name} ({', '.join(rest)})" if rest else name for name, *rest in cells)


def _descendants(items: Iterable[Statement], children: Children) -> Iterator[Statement]:
    for item in items:
        yield item
        yield from _descendants(children.get(item.number, ()), children)
