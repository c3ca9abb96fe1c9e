"""What a backlog's column holds, by its name, and which of its values refuse a row."""

import re
from collections.abc import Sequence
from functools import lru_cache

# The first that matches decides, so "Project description" only files a row and "Target release" is no target.
_COLUMNS = {
    "criteria": r"acceptance|criteria|^ac$|验收",
    "in_scope": r"^(in )?scope$|^(included?|approved|accepted)$|^是否(纳入|实现|采纳)|^范围",
    "refused": r"^(out of scope|excluded|rejected|cancell?ed)$",
    "priority": r"priority|moscow|^prio$|importance|优先|重要",
    "status": r"status$|^state$|resolution|decision|状态$|结论",
    "filing": r"^(project|board|parent) |\b(assign\w+|owner|reporter|author|team|points|estimate|effort|sprint|created"
    r"|updated|modified|due|labels?|tags|votes|release|milestone|requested by)\b"
    r"|^(date|version|source|rank|progress|last (edited|changed).*)$"
    r"|负责人|提出人|工时|迭代|进度|^(日期|版本|来源|(创建|更新|修改)(人|时间|日期))$",
    "id": r"\b(id|key|ref)$|^(#|no|nr|num|number)$|[编序]号",
    "type": r"\b(type|kind)$|类型",
    "feature": r"\b(epic|module|components?|area|category|theme|group)\b|模块|分类|类别|史诗",
    "actor": r"\b(actor|role|persona)s?$|^(as an?|user|who|用户)$|角色",
    "description": r"description|story$|stories|details?$|^i want|requirements?( text)?$"
    r"|描述|说明|故事|详情|内容|^需求$",
    "title": r"\b(title|summary|name|features?|task|function|capability|wish)$|标题|名称|功能|概要|摘要|需求",
}
_REFUSED = re.compile(
    r"(?i)\W*(won['’]?t\b.*|will not (do|fix|have)|rejected|refused|declined|cancell?ed|dropped|withdrawn"
    r"|removed|obsolete|descoped|deferred|not (doing|planned|needed|in scope)|out of scope"
    r"|(本期|暂)?不做|已?(拒绝|取消|驳回|废弃|作废)|不采纳)\W*"
)
_YES = re.compile(r"(?i)y|yes|true|x|[✓✔✅√是]")
_NO = re.compile(r"(?i)n|no|false|out|[✗✘❌×否]")


@lru_cache(maxsize=1024)
def column_named(name: str) -> str:
    """Empty for a name that says nothing known, such as "Target"."""
    words = " ".join(re.sub(r"[(（][^()（）]*+[)）]|[_*?？.:：…-]", " ", name[:60]).lower().split())
    return next((column for column, names in _COLUMNS.items() if re.search(names, words)), "")


def is_refused(columns: Sequence[str], cells: Sequence[str]) -> bool:
    """Whether a backlog's row says that it is not to be built."""
    return any(
        (column in ("status", "priority", "type", "in_scope") and _REFUSED.fullmatch(cell))
        or (column == "in_scope" and _NO.fullmatch(cell))
        or (column == "refused" and _YES.fullmatch(cell))
        for column, cell in zip(columns, cells, strict=False)
    )


def lists_work(names: Sequence[str]) -> bool:
    """Whether a header is a backlog's. "Name" and "Description" alone also head a table of fields or of states."""
    columns = list(map(column_named, names))
    texts = " ".join(name for name, column in zip(names, columns, strict=True) if column in ("title", "description"))
    signs = ({"id", "status"}, {"feature", "description"}, {"title", "status", "filing"})
    filed = {"priority", "criteria", "in_scope"} & set(columns) or any(sign <= set(columns) for sign in signs)
    named = re.search(r"(?i)requirement|stor[yi]|summary|title|feature|task|want|wish|需求|功能|故事|标题", texts)
    return bool(texts and (filed or named))
