"""Sorts a brief's statements into what it asks for and what is context."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import cast

from devloop.contracts.prd import Kind
from devloop.contracts.statements import Role, Statement
from devloop_pm.engine import Brief
from devloop_pm.rules.clauses import depends_on, lacks_subject, separate
from devloop_pm.rules.context import is_command, role_of
from devloop_pm.rules.grammar import read
from devloop_pm.rules.kinds import kind_of, priority_in
from devloop_pm.rules.lexicon import CUES, GRAMMAR, SECTIONS, say
from devloop_pm.rules.lists import Lists
from devloop_pm.rules.scopes import CONTEXT, Scope, section_of, under
from devloop_pm.rules.tables import Table
from devloop_pm.rules.wording import bare, is_chinese, is_label, labelled, lower, shorten, split_label

_MOST_JOINED = 6


@dataclass(slots=True)
class Ask:
    """A requirement that has no feature yet."""

    text: str
    kind: Kind
    scope: Scope
    statements: list[int]
    repeats: list[int] = field(default_factory=list)

    @property
    def actor(self) -> str:
        actor = read(self.text).actor
        return self.scope.actor if self.scope.actor and actor in ("", "User", "用户") else actor


class Sorter:
    """With `eager`, headings and introductions count too: they are all that some briefs have."""

    def __init__(self, brief: Brief, *, eager: bool = False) -> None:
        self.brief = brief
        self.eager = eager
        self.asks: list[Ask] = []
        self.context: dict[int, Role] = {}
        self.empty_headings: list[str] = []
        self.title = _title_heading(brief)
        self._lists = Lists(brief.statements)
        self._scopes: dict[int | None, Scope] = defaultdict(Scope)
        self._tables: dict[int | None, Table] = {}
        self._folded: set[int] = set()
        self._about_product = brief.known is not None or len(brief.statements) <= 2
        for statement in brief.statements:
            self._sort(statement, self._scopes[statement.parent])

    def _sort(self, one: Statement, scope: Scope) -> None:
        self._scopes[one.number] = scope
        if one.number in self._folded:
            self._scopes[one.number] = replace(scope, subject=shorten(one.text, 40), cites=(), lead="")
        elif one.form in ("code", "image"):
            self.context[one.number] = "example" if one.form == "code" else "reference"
        elif one.form == "heading":
            self._heading(one, scope)
        elif one.form == "row":
            self._row(one, scope)
        elif not self._leads(one, scope):
            self._sentence(one, scope)

    def _heading(self, one: Statement, scope: Scope) -> None:
        names_document = one.number == 1 and section_of(one.text) == "features" and len(self._lists.children[None]) == 1
        is_over_parts = any(child.form == "heading" and section_of(child.text) for child in self._lists.children[1][:8])
        below = scope if one is self.title or (names_document and is_over_parts) else under(scope, one.text)
        # A document's first heading is often "Introduction", with every other heading nested under it.
        if one.parent == 1 and scope.section == "background" and not section_of(one.text):
            below = under(Scope(), one.text)
        self._scopes[one.number] = below
        empty = not self._lists.children[one.number] and not section_of(one.text) and below.section not in CONTEXT
        says = read(one.text).shape in ("story", "action") and not is_label(one.text)
        if (says and one is not self.title) or (empty and (self.eager or below.section == "out_of_scope")):
            self._scopes[one.number] = replace(scope, subject=shorten(read(one.text).action, 40))
            self._sentence(one, scope)
            return
        self.context[one.number] = "heading"
        if empty and one is not self.title:
            self.empty_headings.append(one.text)

    def _row(self, one: Statement, scope: Scope) -> None:
        if (table := self._tables.get(one.parent)) is None:
            self._tables[one.number] = Table.headed(one.text)
            self.context[one.number] = "heading"
        elif scope.section in CONTEXT and not self.eager:
            self.context[one.number] = cast(Role, scope.section)
        else:
            text, scope = table.read(one.text, scope)
            text = self._standing(text, replace(scope, subject=""))
            self._ask(text, scope, [one.number])

    def _leads(self, one: Statement, scope: Scope) -> bool:
        """Handles a statement that is there to introduce those under it."""
        children = self._lists.children[one.number]
        text, colon = bare(one.text), one.text.endswith((":", "："))
        label = is_label(one.text) and not read(one.text).actor
        if not (children or colon):
            return False
        if (
            label
            and section_of(text) == "acceptance"
            and self._follows(one)
            and read(self.asks[-1].text).shape in ("story", "action")
        ):
            return self._join(labelled(text, self._fold(one, everything=True)), one, *self._lists.taken)
        if label and (section_of(text) or scope.section in CONTEXT):
            self._scopes[one.number] = under(scope, text)
        elif scope.section in CONTEXT and not self._lists.completes(one):
            return False
        elif self._lists.completes(one):
            self._scopes[one.number] = replace(scope, lead=text, cites=(one.number,))
        elif self._lists.is_field_list(one) and not (
            self._lists.announces_features(one) or scope.section == "out_of_scope"
        ):
            folded = self._standing(labelled(text, self._fold(one)), scope)
            self._ask(folded, scope, [*scope.cites, one.number, *self._lists.taken], judged_by=text)
            self._scopes[one.number] = replace(scope, lead="", cites=())
            return True
        elif label and children:
            self._scopes[one.number] = under(scope, text, names_feature=not scope.feature)
        elif children and (is_command(children[0].text) or children[0].form == "code") and len(children[0].text) < 120:
            self._folded.add(children[0].number)
            self._ask(labelled(text, children[0].text), scope, [one.number, children[0].number])
            return True
        elif colon and (self._lists.announces_features(one) or not (read(text).verb or re.search("[，,]", text))):
            named = (name for name in ("out_of_scope", "goal") if SECTIONS[name].find(text))
            section = next(named, scope.section or "features")
            self._scopes[one.number] = replace(scope, section=section)
            if not children and not GRAMMAR["announces"].find(text):
                return False
        else:
            subject = split_label(text)[0] or shorten(read(text).action, 40)
            self._scopes[one.number] = replace(scope, subject=subject, lead="", cites=())
            return False
        self.context[one.number] = "heading"
        return True

    def _fold(self, one: Statement, *, everything: bool = False) -> str:
        text = self._lists.fold(one, everything=everything)
        self._folded.update(self._lists.taken)
        return text

    def _sentence(self, one: Statement, scope: Scope) -> None:
        label, body = split_label(one.text)
        text = one.text
        among_features = (scope.feature or scope.section == "features") and label in CUES["also_features"]
        if scope.section not in CONTEXT and not among_features and (section := section_of(label)):
            if section == "acceptance" and self._follows(one) and self._join(text, one):
                return
            scope = under(scope, label)
            text = body if section == "features" else text
        elif label and one.form == "item" and scope.section == "features" and not scope.feature:
            scope = replace(scope, caption=label)
        if scope.lead:
            gap = "" if is_chinese(scope.lead) else " "
            comma = ("，" if not gap else ",") if GRAMMAR["condition"].opens(scope.lead) else ""
            text = f"{scope.lead}{comma}{gap}{lower(text)}"
        if role := role_of(text, scope, eager=self.eager, listed=one.form == "item" and len(self.brief.statements) > 1):
            self.context[one.number] = role
        elif not (one.form == "sentence" and self._continues(one) and self._join(text, one)):
            parts = separate(text) if scope.section != "out_of_scope" else [text]
            for part in parts:
                self._ask(self._standing(part, scope), scope, [*scope.cites, one.number], judged_by=part)

    def _follows(self, one: Statement) -> bool:
        cited = self.asks[-1].statements if self.asks else []
        return cited[-1:] == [one.number - 1] and len(cited) < _MOST_JOINED

    def _continues(self, one: Statement) -> bool:
        """Whether a sentence makes no sense without the one before it."""
        if not self._follows(one):
            return False
        breaks = self.brief.text.count("\n", self.brief.statements[one.number - 2].end, one.start)
        return breaks < 2 and depends_on(one.text, self.asks[-1].text, self.asks[-1].kind, same_line=not breaks)

    def _join(self, text: str, one: Statement, *more: int) -> bool:
        ask = self.asks[-1]
        ask.text += ("" if ask.text.endswith(("。", "；")) else "，" if is_chinese(text) else " ") + text
        ask.statements += [one.number, *more]
        return True

    def _standing(self, text: str, scope: Scope) -> str:
        """`text` with what it needs from above to stand alone."""
        if scope.section == "out_of_scope":
            excluded = kind_of(text) == "out_of_scope" or section_of(split_label(text)[0])
            return text if excluded else say(self.brief.language, "not_in_scope", text=text)
        needy = scope.subject and not scope.lead and lacks_subject(text, scope.subject)
        return labelled(scope.subject, text) if needy else text

    def _ask(self, text: str, scope: Scope, statements: list[int], judged_by: str = "") -> None:
        if (priority := priority_in(text)) != "unset":
            scope = replace(scope, priority=priority)
        kind = kind_of(text, scope.section, about_product=self._about_product)
        if judged_by and kind == "non_functional":
            kind = kind_of(judged_by, scope.section)
        self.asks.append(Ask(text, kind, scope, statements))


def _title_heading(brief: Brief) -> Statement | None:
    """The opening heading, if it names the document rather than the first of its parts."""
    tops = [one for one in brief.statements if one.form == "heading" and one.parent is None]
    if not tops or tops[0].number != 1 or section_of(tops[0].text):
        return None
    if brief.known is not None:
        return tops[0] if brief.known.title.casefold() in tops[0].text.casefold() else None
    names_document = re.search(r"(?i)\b(?:prd|requirements|brief|spec)\b|需求", tops[0].text)
    return tops[0] if len(tops) == 1 or names_document or section_of(tops[1].text) else None
