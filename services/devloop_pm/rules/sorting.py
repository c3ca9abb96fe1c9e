"""Sorts a brief's statements into what it asks for and what is context."""

from collections import defaultdict
from typing import cast

from msgspec.structs import replace

from devloop.contracts.statements import Role, Statement
from devloop.text.parsing.grammar import read
from devloop.text.parsing.lexicon import GRAMMAR
from devloop.text.parsing.titles import headline, shorten
from devloop.text.parsing.wording import COLONS, bare, is_chinese, is_label, labelled, lower, split_label
from devloop_pm.material import Brief
from devloop_pm.rules.asks import Ask
from devloop_pm.rules.clauses import separate, without_chat
from devloop_pm.rules.context import is_command, is_question, is_syntax, is_vague, only_names_product, role_of
from devloop_pm.rules.feedback import leans_on, wishes
from devloop_pm.rules.fragments import depends_on, resumed, standing
from devloop_pm.rules.lexicon import CUES
from devloop_pm.rules.lists import Lists, introduced
from devloop_pm.rules.metadata import asides, front_matter
from devloop_pm.rules.scopes import CONTEXT, Scope, section_of, title_heading, under
from devloop_pm.rules.tables import Table

_MOST_JOINED = 6
_LONGEST_TALK = 8
"""Statements. Longer feedback is read as a document."""


class Sorter:
    """With `eager`, headings and introductions count too: they are all that some briefs have."""

    def __init__(self, brief: Brief, *, eager: bool = False) -> None:
        self.brief = brief
        self.eager = eager
        self.asks: list[Ask] = []
        self.context: dict[int, Role] = {}
        self.empty_headings: list[str] = []
        self.title = title_heading(brief)
        self._lists = Lists(brief.statements, brief.text)
        self._scopes: dict[int | None, Scope] = defaultdict(Scope)
        self._outer: dict[int | None, Scope] = {}
        """A scope as it was before a bare heading changed it."""
        self._tables: dict[int | None, Table] = {}
        self._folded: set[int] = set()
        self._about_product = brief.known is not None or len(brief.statements) <= 2
        is_document = not eager and (brief.known is None or len(brief.statements) > _LONGEST_TALK)
        self._is_talk = brief.known is not None and len(brief.statements) <= _LONGEST_TALK
        front = front_matter(brief.statements) if is_document else set()
        self._asides = set(asides(brief)) if is_document else set()
        for statement in brief.statements:
            if statement.number in front:
                self.context[statement.number] = "note"
            else:
                self._sort(statement, self._scopes[statement.parent])

    def _sort(self, one: Statement, scope: Scope) -> None:
        self._scopes[one.number] = scope
        if one.number in self._folded:
            outer = self.brief.statements[one.parent - 1].text if one.parent in self._folded and one.parent else ""
            subject = " / ".join(shorten(split_label(text)[0] or text, 40) for text in (outer, one.text) if text)
            self._scopes[one.number] = replace(scope, subject=subject, nested=True, cites=(), lead="")
        elif is_syntax(one.text) and scope.section not in CONTEXT and scope.subject:
            self._ask(labelled(scope.subject, one.text), scope, [one.number])
        elif one.form in ("code", "image"):
            self.context[one.number] = "example" if one.form == "code" else "reference"
        elif one.form == "heading":
            self._heading(one, scope)
        elif one.form == "row":
            self._row(one, scope)
        elif one.number in self._asides and not (scope.feature or scope.lead or self._lists.children[one.number]):
            self.context[one.number] = "note"
        elif self._is_bare_heading(one):
            self._scopes[one.parent] = under(self._outer.setdefault(one.parent, scope), one.text)
            self.context[one.number] = "heading"
        elif not self._leads(one, scope):
            self._sentence(one, scope)

    def _is_bare_heading(self, one: Statement) -> bool:
        """Whether a line such as "Later" heads the lines after it, though nothing marks it as a heading."""
        alone = one.form == "sentence" and not self._lists.children[one.number] and one.text[-1].isalnum()
        named = alone and section_of(one.text) and one.text not in CUES["also_features"]
        spaced = one.number == 1 or self._breaks_before(one) > 1
        return bool(named) and spaced and one.number < len(self.brief.statements)

    def _breaks_before(self, one: Statement) -> int:
        return self.brief.text.count("\n", self.brief.statements[one.number - 2].end, one.start)

    def _heading(self, one: Statement, scope: Scope) -> None:
        below = self._scopes[one.number] = self._below(one, scope)
        empty = not self._lists.children[one.number] and not section_of(one.text) and below.section not in CONTEXT
        says = read(one.text).shape in ("story", "action") and not is_label(one.text) and one is not self.title
        if says or (empty and (self.eager or below.section == "out_of_scope")):
            self._scopes[one.number] = replace(scope, subject=shorten(read(one.text).action, 40))
            self._sentence(one, scope)
            return
        self.context[one.number] = "heading"
        if empty and one is not self.title:
            self.empty_headings.append(one.text)

    def _below(self, heading: Statement, scope: Scope) -> Scope:
        """A first heading such as "Requirements" or "Introduction" often has the whole document nested under it."""
        if heading.number == 1 and section_of(heading.text) == "features" and len(self._lists.children[None]) == 1:
            parts = (one for one in self._lists.children[1] if one.form == "heading")
            return scope if any(section_of(one.text) for one in parts) else under(scope, heading.text)
        if heading.parent == 1 and scope.section == "background":
            return under(Scope(), heading.text)
        return scope if heading is self.title else under(scope, heading.text)

    def _row(self, one: Statement, scope: Scope) -> None:
        if (table := self._tables.get(one.parent)) is None:
            self._tables[one.number] = Table.headed(one.text, [row.text for row in self._lists.children[one.number]])
            self.context[one.number] = "heading"
        elif table.is_history:
            self.context[one.number] = "note"
        elif scope.section in CONTEXT and not self.eager:
            self.context[one.number] = cast(Role, scope.section)
        else:
            text, scope = table.read(one.text, scope)
            text = standing(text, replace(scope, subject="", heading=""), self.brief.language)
            self._ask(text, scope, [one.number])

    def _leads(self, one: Statement, scope: Scope) -> bool:
        """Handles a statement that is only there to introduce those under it."""
        if not (self._lists.children[one.number] or one.text.endswith(COLONS)):
            return False
        if self._takes_in_list(one, scope):
            return True
        if below := introduced(self._lists, one, scope):
            self._scopes[one.number] = replace(
                below, nested=bool(below.subject) and below.feature == scope.feature and below.subject != scope.subject
            )
            self.context[one.number] = "heading"
        elif scope.section not in CONTEXT:
            subject = split_label(bare(one.text))[0] or headline(read(one.text).action, 40)
            self._scopes[one.number] = replace(scope, subject=subject, nested=False, lead="", cites=())
        return bool(below)

    def _takes_in_list(self, one: Statement, scope: Scope) -> bool:
        """Makes one requirement of a lead-in and its criteria, its fields or its command."""
        text, children = bare(one.text), self._lists.children[one.number]
        if section_of(text) == "acceptance" and self._follows(one) and read(self.asks[-1].text).actor:
            self._join(labelled(text, self._fold(one, everything=True)), one, *self._lists.taken)
        elif section_of(text) or scope.section in (*CONTEXT, "out_of_scope") or self._lists.completes(one):
            return False
        elif self._lists.is_field_list(one) and not self._lists.announces_features(one):
            folded = labelled(text, self._fold(one))
            if text in GRAMMAR["runs_on"] and self._follows(one) and self.asks[-1].text[-1].isalnum():
                self._join(folded, one, *self._lists.taken)
            else:
                cited = [*scope.cites, one.number, *self._lists.taken]
                self._ask(standing(folded, scope, self.brief.language, text), scope, cited, judged_by=text)
            self._scopes[one.number] = replace(scope, nested=True, lead="", cites=())
        elif children and (is_command(children[0].text) or children[0].form == "code") and len(children[0].text) < 120:
            self._folded.add(children[0].number)
            self._ask(labelled(text, children[0].text), scope, [one.number, children[0].number])
        else:
            return False
        return True

    def _fold(self, one: Statement, *, everything: bool = False) -> str:
        text = self._lists.fold(one, everything=everything)
        self._folded.update(self._lists.taken)
        return text

    def _sentence(self, one: Statement, scope: Scope) -> None:
        label, body = split_label(one.text)
        text = without_chat(one.text) if not label else one.text
        among_features = (scope.feature or scope.section == "features") and label in CUES["also_features"]
        if scope.section not in CONTEXT and not among_features and (section := section_of(label)):
            if section == "acceptance" and self._follows(one):
                self._join(text, one)
                return
            scope = under(scope, label)
            text = body if section == "features" else text
        elif label and one.form == "item" and scope.section == "features" and not scope.feature:
            scope = replace(scope, caption=label)
        if scope.lead:
            gap = "" if is_chinese(scope.lead) else " "
            comma = ("，" if not gap else ",") if GRAMMAR["condition"].opens(scope.lead) else ""
            text = f"{scope.lead}{comma}{gap}{lower(text)}"
        role = role_of(text, scope, eager=self.eager, listed=one.form == "item" and len(self.brief.statements) > 1)
        if self._names_product(one):
            role = "background"
        if self.brief.question and CUES["assent"].find(text):
            self.context[one.number] = "note"
            return
        is_talk = self._is_talk and one.form == "sentence" and not scope.section
        if is_talk and one.number > 1 and not self._breaks_before(one) and self._takes_up(one, scope):
            return
        if role and not (is_talk and wishes(text) and not is_vague(text)):
            self.context[one.number] = role
        elif one.form == "sentence" and self._continues(one):
            self._join(text, one)
        else:
            text = resumed(text, self.asks[-1].text if self.asks else "") if one.number > 1 else text
            parts = separate(text) if scope.section != "out_of_scope" else [text]
            for part in parts:
                self._ask(standing(part, scope, self.brief.language), scope, [*scope.cites, one.number], judged_by=part)

    def _names_product(self, one: Statement) -> bool:
        """Whether a first brief opens with what the product is. Several such phrases in a row list what it has."""
        if one.number > 1 + bool(self.title) or one.form != "sentence" or self.brief.known or self.eager:
            return False
        following = self.brief.statements[one.number : one.number + 1]
        return only_names_product(one.text) and not any(only_names_product(other.text) for other in following)

    def _takes_up(self, one: Statement, scope: Scope) -> bool:
        """Makes one requirement of a wish and the sentence that gave it its subject."""
        earlier = self.brief.statements[one.number - 2]
        if not leans_on(one.text, earlier.text) or (is_question(one.text) and not wishes(one.text)):
            return False
        if not self._follows(one):
            self._ask(earlier.text, scope, [earlier.number])
        self._join(one.text, one)
        return True

    def _follows(self, one: Statement) -> bool:
        cited = self.asks[-1].statements if self.asks else []
        return cited[-1:] == [one.number - 1] and len(cited) < _MOST_JOINED

    def _continues(self, one: Statement) -> bool:
        """Whether a sentence makes no sense without the one before it."""
        if not self._follows(one):
            return False
        breaks = self._breaks_before(one)
        return breaks < 2 and depends_on(one.text, self.asks[-1].text, self.asks[-1].kind, same_line=not breaks)

    def _join(self, text: str, one: Statement, *more: int) -> None:
        ask = self.asks[-1]
        ask.text += ("" if ask.text.endswith(("。", "；")) else "，" if is_chinese(text) else " ") + text
        ask.statements += [one.number, *more]

    def _ask(self, text: str, scope: Scope, statements: list[int], judged_by: str = "") -> None:
        self.asks.append(Ask.of(text, scope, statements, judged_by, about_product=self._about_product))
