"""Finds the row that names a table's columns."""

import re
from collections.abc import Sequence

from devloop.text.language import detect_language, width

SEARCHED_ROWS = 20

_SUBJECT = (
    r"requirements?|(?:user )?stor(?:y|ies)|features?|descriptions?|summary|title|backlog|tasks?|items?"
    r"|需求|功能点?|(?:用户|使用者)?故事|描述|说明|說明|标题|標題|内容|內容|任务|任務|概要"
)
_DETAIL = (
    r"id|key|no|number|ref|name|text|details?|priority|moscow|status|state|type|kind|category|epic|module|component"
    r"|area|theme|labels?|tags?|owner|assignee|reporter|author|role|actor|persona|as an?|i want(?: to)?|so that"
    r"|criteria|acceptance|estimate|points|effort|sprint|release|version|milestone|date|due|created|updated|notes?"
    r"|comments?|remarks?|rationale|source|field|value|target|scope|resolution"
    r"|[编編序][号號]|名[称稱]|优先级|優先[级級]|优先度|状态|狀態|类型|類型|类别|類別|分[类類]|模[块塊组組]|角色|负责人|負責人"
    r"|[标標][准準]|[条條]件|[备備][注註]|版本|日期|时间|工时|迭代|来源|字段|详情|列表|清单"
)
_ONLY_SUBJECT = re.compile(rf"(?i)(?:{_SUBJECT})(?: ?(?:{_SUBJECT}|text|name|名称|列表|清单))?")
# At most a qualifier before the word, as in "Issue key" and "验收标准"; "Edit title" is a feature.
_VERB = r"(?:add|create|edit|update|delete|remove|view|show|set|change|search) |添加|新增|编辑|修改|删除|查看|设置|搜索"
_NAME = re.compile(rf"(?i)#|(?!{_VERB})(?:[a-z.]+ |[\u3400-\u9fff]{{1,4}})?(?:{_SUBJECT}|{_DETAIL})")
_DECORATION = re.compile(r"[(（][^()（）]*[)）]|[*.:：]")
_FIGURE = re.compile(r"(?i)[a-z]{0,8}[-_ #]?\d[\d.,:/ %年月日t-]*")
_PRIORITY = re.compile(r"(?i)high|medium|low|must|should|could|p[0-4]|[高中低]")
_VALUE = re.compile(rf"{_PRIORITY.pattern}|done|open|to ?do|yes|true|false|[是否]")
_SENTENCE = re.compile(
    r"(?i)[.!?。！？]$|\b(?:can|must|shall|should|wants?|needs?)\b .|可以|必须|必須|应该|应当|需要|能够|支持|不得"
)


def is_sentence(cell: str) -> bool:
    return width(cell) > 8 and bool(_SENTENCE.search(cell))


def is_subject(cell: str) -> bool:
    return bool(_ONLY_SUBJECT.fullmatch(cell))


def known_names(row: Sequence[str]) -> int:
    names = (_DECORATION.sub("", cell).replace("_", " ").strip() for cell in row if 0 < len(cell) <= 40)
    return sum(bool(_NAME.fullmatch(name)) for name in names)


def find_header(rows: Sequence[Sequence[str]], *, likely: bool = False) -> int | None:
    """In doubt there is none, since a header taken for data is seen and data taken for a header is lost.

    `likely` accepts any first row of labels.
    """
    sample = [[cell.replace("\n", " ") for cell in row] for row in rows[:200]]
    if len(rows[0]) == 1:
        # Among short names, "Tasks" is one more feature; over the first sentence, it names the column.
        above = next((place - 1 for place, (cell,) in enumerate(sample[:5]) if is_sentence(cell)), 0)
        return next((place for place in (max(above, 0), 0) if is_subject(rows[place][0])), None)
    filled = [sum(map(bool, row)) for row in sample]
    best, most = None, -1
    for place, row in enumerate(sample[:SEARCHED_ROWS]):
        known = known_names(row)
        below = [other for other in sample[place + 1 :] if other != row]
        widest = filled[place] > max(filled[:place], default=1) and 2 * filled[place] > max(filled)
        if known >= 3 and 2 * known > filled[place]:
            found = widest or _are_labels(row, below)
        elif known >= 2 and 2 * known > filled[place]:
            found = _are_labels(row, below)
        else:
            found = widest and _are_labels(row, below) and _heads(row, below, likely)
        # The rows above a header may be dropped, so one that is not first needs more than familiar words.
        if found and known > most and (place == 0 or _heads(row, below, likely=False) or _names_subject(row)):
            best, most = place, known
        if best is not None and best < place and filled[place] >= filled[best] > 2:
            break
    return best


def guess_names(rows: Sequence[Sequence[str]]) -> dict[int, str]:
    """For a backlog with no header, whose rows the rules would not otherwise read as requirements."""
    columns = [[cell for cell in column if cell] for column in zip(*rows, strict=True)]
    longest = max(range(len(columns)), key=lambda place: sum(map(width, columns[place])))
    chinese = detect_language(" ".join(columns[longest])) == "zh"
    names = {0: "编号" if chinese else "ID"} if all(map(_FIGURE.fullmatch, columns[0])) else {}
    for place, cells in enumerate(columns):
        if all(map(_PRIORITY.fullmatch, cells)):
            names[place] = "优先级" if chinese else "Priority"
            break
    return names | {longest: "需求" if chinese else "Requirement"}


def _names_subject(row: Sequence[str]) -> bool:
    return any(re.search(rf"(?i)(?:{_SUBJECT})$", _DECORATION.sub("", cell).strip()) for cell in row)


def _are_labels(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    return not any(
        width(cell) > 40
        or _FIGURE.fullmatch(cell)
        or _VALUE.fullmatch(cell)
        or (not known_names([cell]) and is_sentence(cell.rstrip("?？")))
        or any(other[column] == cell for other in below)
        for column, cell in enumerate(row)
        if cell
    )


def _heads(row: Sequence[str], below: Sequence[Sequence[str]], likely: bool) -> bool:
    """Whether labels that are mostly unknown words differ in kind from what stands under them."""
    if len(row) == 2 and known_names([other[0] for other in below]) * 2 > len(below):
        return False  # A form, with a name and its value on each row.
    columns = ([other[column] for other in below if other[column]] for column, cell in enumerate(row) if cell)
    tests = (_FIGURE.fullmatch, _VALUE.fullmatch)
    return (
        likely
        or any(map(is_subject, row))
        or any(cells and all(map(test, cells)) for cells in columns for test in tests)
    )
