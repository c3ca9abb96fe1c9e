"""A backlog's rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from devloop.contracts.base import Language
from devloop.text.language import width
from devloop.text.parsing.actors import as_person, role_name
from devloop.text.parsing.grammar import read
from devloop.text.parsing.lexicon import COLUMNS, GRAMMAR, THINGS, first_in
from devloop.text.parsing.titles import shorten
from devloop.text.parsing.wording import capital, is_chinese, is_label, labelled, sentence
from devloop.text.statements import CELL_BORDER
from devloop_pm.rules.kinds import priority_named
from devloop_pm.rules.lexicon import CUES, SECTIONS, say
from devloop_pm.rules.scopes import Scope, section_of

_BREAK = re.compile(r"(?i)\s?<br\s?/?>\s?(?:[-*•]\s)?")
_LETTER = re.compile(r"(?i)[a-z]?|(?:column|col|field|unnamed:?|列) ?\w{1,2}")
_SAMPLE = 50


def cells_of(row: str) -> list[str]:
    return [_BREAK.sub("; ", cell).strip() for cell in row.split(CELL_BORDER)]


@dataclass(frozen=True)
class Table:
    header: list[str]
    columns: list[str]

    is_backlog: bool
    """Whether each row is a wish, so that its other cells only file it. In a table of data every cell counts."""

    @classmethod
    def headed(cls, row: str, rows: Sequence[str]) -> "Table":
        header = [name[:60] for name in cells_of(row)]
        columns = [first_in(COLUMNS, re.sub("_", " ", name)) for name in header]
        sample = [cells_of(one) for one in rows[:_SAMPLE]]
        cells = [[one[place] for one in sample if one[place:] and one[place]] for place in range(len(header))]
        texts = [place for place, name in enumerate(columns) if name in ("title", "description")]
        unknown = [place for place, name in enumerate(columns) if not name and cells[place]]
        main = max(texts or unknown, key=lambda place: sum(map(width, cells[place])), default=None)
        if main is None or 2 * sum(map(_is_wish, cells[main])) < len(cells[main]):
            return cls(header, columns, is_backlog=False)
        columns[main] = columns[main] or "description"
        for place in unknown:
            columns[place] = columns[place] or _guess(header[place], cells[place], columns, leads=place < main)
        return cls(header, columns, is_backlog=True)

    @property
    def is_history(self) -> bool:
        """Of the document's versions."""
        versioned = any(re.match("(?i)version|rev|版本", name) for name in self.header[:2])
        return versioned and sum(name in CUES["metadata"] for name in self.header) > 2

    def read(self, row: str, scope: Scope) -> tuple[str, Scope]:
        """A row as one requirement's text, and its scope with what the other columns say."""
        cells = [one for one in zip(self.columns, self.header, cells_of(row), strict=False) if one[2]]
        said = {column: cell for column, _, cell in reversed(cells)}
        title, description = said.get("title", ""), said.get("description", "")
        if not (title or description):
            pairs = (_named(name, cell) for column, name, cell in cells if column not in ("id", "priority"))
            return labelled(scope.subject, ("；" if is_chinese(row) else "; ").join(pairs)) or row, scope
        text = _joined(title, description)
        language: Language = "zh" if is_chinese(text) else "en"
        gap = "" if language == "zh" else " "
        for column, name, cell in cells:
            more = column in ("benefit", "description", "title") or (not column and self._says_more(name, cell))
            if more and cell not in (title, description):
                text = f"{sentence(text)}{gap}{_named(name, cell)}"
        if "criteria" in said:
            text = f"{sentence(text)}{gap}{labelled(say(language, 'criteria'), said['criteria'])}"
        return text, self._scope(said, scope)

    def _says_more(self, name: str, cell: str) -> bool:
        """Whether a cell in an unknown column adds to the wish, as a limit or a role's "yes" does."""
        if not self.is_backlog or THINGS["rule_column"].find(name) or (as_person(name) and cell in THINGS["yes_or_no"]):
            return True
        return bool(GRAMMAR["modal"].find(cell) or GRAMMAR["limit"].find(cell)) or width(cell) > 32

    @staticmethod
    def _scope(said: dict[str, str], scope: Scope) -> Scope:
        section = section_of(said.get("type", "")) or section_of(said.get("feature", ""))
        if re.match(r"(?i)won['’]?t|不做", said.get("priority", "")) or SECTIONS["out_of_scope"].opens(
            said.get("type", "")
        ):
            section = "out_of_scope"
        feature = shorten(said.get("feature", ""), 60)
        priority = priority_named(said.get("priority", ""))
        return replace(
            scope,
            section=section if section in ("non_functional", "constraint", "out_of_scope") else scope.section,
            functional=said.get("type", "").casefold() in ("functional", "fr", "功能", "功能需求", "功能性需求"),
            feature=feature or scope.feature,
            area=(scope.area or scope.feature) if feature else scope.area,
            actor=role_name(shorten(said.get("actor", ""), 40)) or scope.actor,
            priority=scope.priority if priority == "unset" else priority,
        )


def _is_wish(cell: str) -> bool:
    long_enough = len(cell) > 3 if is_chinese(cell) else " " in cell
    return long_enough and (read(cell).shape not in ("name", "fact") or bool(GRAMMAR["modal"].find(cell)))


def _guess(name: str, cells: list[str], columns: list[str], *, leads: bool) -> str:
    """What a column with no known header holds, from its cells."""
    if "priority" not in columns and all(priority_named(cell) != "unset" for cell in cells):
        return "ignored" if THINGS["not_priority"].find(name) else "priority"
    if "actor" not in columns and all(as_person(cell) for cell in cells):
        return "actor"
    names = all(is_label(cell) and not re.search(r"\d", cell) and cell not in THINGS["yes_or_no"] for cell in cells)
    # Only before the text: after it, such a column is as likely to name people or states.
    return "feature" if names and leads and _LETTER.fullmatch(name) and "feature" not in columns else ""


def _named(name: str, cell: str) -> str:
    return capital(cell) if _LETTER.fullmatch(name) else labelled(name, cell)


def _joined(title: str, description: str) -> str:
    if not (title and description) or title.casefold() in description.casefold():
        return description or title
    return labelled(title, description) if is_label(title) else f"{sentence(title)} {description}"
