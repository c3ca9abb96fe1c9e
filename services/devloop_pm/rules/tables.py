"""A table's rows as requirements."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from msgspec.structs import replace

from devloop.text.clauses import story_parts
from devloop.text.columns import column_named, is_refused, lists_work
from devloop.text.language import HAN, width
from devloop.text.statements import CELL_BORDER
from devloop_pm.rules.lists import is_label
from devloop_pm.rules.priorities import priority_named
from devloop_pm.rules.scopes import Scope, section_of

_BREAK = re.compile(r"(?i)\s?<br\s?/?>\s?")
_MARKER = re.compile(r"^(?:[-*•]\s(?:\[[ xX]\]\s)?|\d{1,2}(?:[.)]\s|[、）]))")
_CRITERIA = re.compile(r"(?i)(?:^|<br>|(?<=[.。]) ?)(?:acceptance criteria|验收标准)(?:[:：]|(?=<br>))")
_STEP = re.compile(r"(?i)(?:when|then|and|but)\b|当|那么|并且")
_SCENARIO = re.compile(r"(?i)\bgiven\b|^when\b(?!.*\b(?:then|shall)\b)|^假")
_UNNAMED = re.compile(r"(?i)[a-z]?|(?:column|col|field|unnamed:?|列) ?\w{1,2}")
_STORY_PART = re.compile(r"(?i)(as an?|i want(?: to)?|so that)\W*")
_MODAL = re.compile(r"(?i)\b(?:can|must|shall|should|wants?)\b|可以|必须|应当|能够|支持|不得")
_UNFINISHED = re.compile(r"\b(?:is|are|be|least|most|than|after|below|above|under|within)$")
_HISTORY = re.compile(r"(?i)date|author|\bby\b|日期|时间|作者|人$")
_OWN_ID = re.compile(r"[A-Za-z][\w.-]{0,30}\d|\d{3,12}")
_COUNTER = re.compile(r"(?i)#|n[or]\.?|序号")
_SAMPLE = 50


def cells_of(row: str) -> list[str]:
    return ["; ".join(_lines(cell)) for cell in row.split(CELL_BORDER)]


@dataclass(frozen=True)
class Table:
    header: list[str]
    columns: list[str]
    is_backlog: bool
    """Whether each row is a piece of work, which some of its cells only file. In a table of data every cell counts."""

    @classmethod
    def headed(cls, row: str, rows: Sequence[str]) -> "Table":
        header = [name[:60] for name in cells_of(row)]
        columns = list(map(column_named, header))
        if lists_work(header):
            return cls(header, columns, is_backlog=True)
        sample = list(map(cells_of, rows[:_SAMPLE]))
        cells = [[found[place] for found in sample if found[place:]] for place in range(len(header))]
        main = max(range(len(header)), key=lambda place: sum(map(width, cells[place])))
        demands = 2 * sum(bool(_MODAL.search(cell)) for cell in cells[main]) > len(sample)
        if is_backlog := demands and columns[main] in ("", "title", "description"):
            columns[main] = "description"
        return cls(header, columns, is_backlog)

    @property
    def is_history(self) -> bool:
        """Of the document's versions."""
        versioned = any(re.match(r"(?i)version|rev(ision)?\b|版本", name) for name in self.header[:2])
        return versioned and not self.is_backlog and any(map(_HISTORY.search, self.header))

    @property
    def gives_kind(self) -> bool:
        """Whether a column can say what kind of requirement a row is, or that it is refused."""
        return not {"type", "status", "priority", "in_scope", "refused"}.isdisjoint(self.columns)

    def gist(self, row: str) -> str:
        """What a backlog's row asks for, without what its other cells add. Empty for a row of data."""
        cells = zip(self.columns, cells_of(row), strict=False) if self.is_backlog else ()
        return max((cell for column, cell in cells if column in ("title", "description")), key=len, default="")

    def without_counter(self, row: str) -> str:
        """A row of data with its running number blanked. A backlog's text never has its id."""
        cells = zip_longest(row.split(CELL_BORDER), self.header[:1], fillvalue="")
        kept = ("" if _COUNTER.fullmatch(name) and cell.isdigit() else cell for cell, name in cells)
        return row if self.is_backlog else CELL_BORDER.join(kept)

    def read(self, row: str, scope: Scope) -> tuple[str, Scope]:
        """A row as one requirement's text, and its scope with what the other columns say."""
        typed = [cell.strip() for cell in row.split(CELL_BORDER)]
        cells = [cell for cell in zip(self.columns, self.header, typed, strict=False) if cell[2]]
        said = {column: cell for column, _, cell in reversed(cells)}
        if not (self.is_backlog and said.keys() & {"title", "description"}):
            pairs = [_labelled(name, "; ".join(_lines(cell))) for _, name, cell in cells]
            return _labelled(scope.subject, ("；" if HAN.search(row) else "; ").join(pairs)) or row, scope
        criteria = [line for column, _, cell in cells if column == "criteria" for line in _criteria(cell)]
        texts, story, more = [], [], []
        for column, name, cell in sorted(cells, key=lambda cell: cell[0] == "description"):
            cell, *listed = _CRITERIA.split(cell, maxsplit=1)
            criteria += _criteria(listed[0]) if listed and column != "criteria" else []
            if part := _STORY_PART.fullmatch(name):
                story.append((part[1].lower(), f"{part[1].replace('So', 'so')} {_joined(_lines(cell))}"))
            elif column in ("title", "description"):
                texts.append(_joined(_lines(cell)))
            elif not column:
                more.append(_labelled(name, _joined(_lines(cell))))
        if texts and more and _UNFINISHED.search(texts[-1]):
            texts[-1] += " " + more.pop(0).split(": ", 1)[-1]
        texts += [", ".join(words for _, words in sorted(story))]
        if texts[1:] and texts[0].casefold() in texts[1].casefold():
            del texts[0]
        elif all(texts[:2]) and texts[1:] and is_label(texts[0]) and not story_parts(texts[1]):
            texts[:2] = [_labelled(texts[0], texts[1])]
        text, actor = _joined([*texts, *more]) or row, said.get("actor", "")
        text = text if actor.casefold() in text.casefold() else _labelled(actor, text)
        return text, replace(self._filed(said, typed, scope), criteria=tuple(criteria))

    def _filed(self, said: dict[str, str], cells: list[str], scope: Scope) -> Scope:
        kind, feature, own_id = said.get("type", ""), said.get("feature", "")[:60], said.get("id", "")
        section = "out_of_scope" if is_refused(self.columns, cells) else section_of(kind) or section_of(feature)
        priority = priority_named(said.get("priority", ""))
        overrides = section in ("non_functional", "constraint", "out_of_scope") and scope.section != "out_of_scope"
        return replace(
            scope,
            section=section if overrides else scope.section,
            functional=kind.casefold() in ("functional", "fr", "功能", "功能需求", "功能性需求"),
            feature=feature or scope.feature,
            area=(scope.area or scope.feature) if feature else scope.area,
            actor=said.get("actor", "")[:40] or scope.actor,
            priority=scope.priority if priority == "unset" else priority,
            own_id=own_id if _OWN_ID.fullmatch(own_id) else "",
        )


def _lines(cell: str) -> list[str]:
    return [words for line in _BREAK.split(cell) if (words := _MARKER.sub("", line.strip()).strip())]


def _criteria(cell: str) -> list[str]:
    """One a line, but the steps of a scenario are one criterion."""
    found: list[str] = []
    for line in _lines(cell):
        if found and (found[-1].endswith(":") or (_STEP.match(line) and _SCENARIO.search(found[-1]))):
            found[-1] += "," * found[-1][-1].isalnum() + f" {line}"
        else:
            found.append(line)
    return found


def _labelled(label: str, text: str) -> str:
    return text if _UNNAMED.fullmatch(label) else f"{label.rstrip(':：')}{'：' if HAN.search(label) else ': '}{text}"


def _joined(parts: Sequence[str]) -> str:
    text = ""
    for part in filter(None, parts):
        stop, gap = ("。", "") if HAN.search(text) else (".", " ")
        text += (stop * (text[-1] not in ".!?:;,。！？：；，") + gap if text else "") + part
    return text
