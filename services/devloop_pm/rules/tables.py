"""A backlog's rows."""

import re
from dataclasses import dataclass, replace

from devloop.contracts.base import Language
from devloop.text.statements import CELL_BORDER
from devloop_pm.rules.actors import role_name
from devloop_pm.rules.kinds import priority_named
from devloop_pm.rules.lexicon import COLUMNS, SECTIONS, first_in, say
from devloop_pm.rules.scopes import Scope, section_of
from devloop_pm.rules.wording import is_chinese, is_label, labelled, sentence, shorten

_BREAK = re.compile(r"(?i)\s?<br\s?/?>\s?(?:[-*•]\s)?")


def cells_of(row: str) -> list[str]:
    return [_BREAK.sub("; ", cell).strip() for cell in row.split(CELL_BORDER)]


@dataclass(frozen=True)
class Table:
    header: list[str]
    columns: list[str]

    @classmethod
    def headed(cls, row: str) -> "Table":
        header = [name[:60] for name in cells_of(row)]
        return cls(header, [first_in(COLUMNS, re.sub("_", " ", name)) for name in header])

    @property
    def is_backlog(self) -> bool:
        return "description" in self.columns or "title" in self.columns

    def read(self, row: str, scope: Scope) -> tuple[str, Scope]:
        """A row as one requirement's text, and its scope with what the other columns say."""
        cells = [one for one in zip(self.columns, self.header, cells_of(row), strict=False) if one[2]]
        said = {column: cell for column, _, cell in reversed(cells)}
        title, description = said.get("title", ""), said.get("description", "")
        if not (title or description):
            pairs = (labelled(name, cell) for column, name, cell in cells if column not in ("id", "priority"))
            return labelled(scope.subject, ("；" if is_chinese(row) else "; ").join(pairs)) or row, scope
        text = _joined(title, description)
        language: Language = "zh" if is_chinese(text) else "en"
        gap = "" if language == "zh" else " "
        for column, name, cell in cells:
            if column in ("", "benefit", "description", "title") and cell not in (title, description):
                text = f"{sentence(text)}{gap}{labelled(name, cell)}"
        if "criteria" in said:
            text = f"{sentence(text)}{gap}{labelled(say(language, 'criteria'), said['criteria'])}"
        return text, self._scope(said, scope)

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
            feature=feature or scope.feature,
            area=(scope.area or scope.feature) if feature else scope.area,
            actor=role_name(shorten(said.get("actor", ""), 40)) or scope.actor,
            priority=scope.priority if priority == "unset" else priority,
        )


def _joined(title: str, description: str) -> str:
    if not (title and description) or title.casefold() in description.casefold():
        return description or title
    return labelled(title, description) if is_label(title) else f"{sentence(title)} {description}"
