"""Sorts a brief's statements into what it asks for, what is context, and what a person must sort."""

import re
from collections import defaultdict
from typing import cast

from msgspec.structs import replace

from devloop.contracts.prd import Kind
from devloop.contracts.statements import Role, Sort, Statement
from devloop.text.clauses import is_negated, split_label, story_parts, title_of
from devloop.text.language import HAN
from devloop.text.phrases import shorten
from devloop_pm.material import Brief
from devloop_pm.rules import lists
from devloop_pm.rules.asks import Ask, labelled
from devloop_pm.rules.lexicon import CUES, say
from devloop_pm.rules.messages import leans_on, separate_wishes
from devloop_pm.rules.metadata import front_matter, only_names_product
from devloop_pm.rules.priorities import only_priority
from devloop_pm.rules.scopes import CONTEXT, Scope, section_of, title_heading, under
from devloop_pm.rules.tables import Table
from devloop_pm.rules.verdicts import Verdict, Verdicts

_MOST_JOINED = 6
_STRUCK = re.compile(r"~~[^~]++~~(?:\W*+$| ?[(（|])")
_MARKUP = re.compile(r"</?[\w-]++>$|[│├└]")
_SYNTAX = re.compile(r"(?:\$ |\./)?[\w./-]+ .*(?:\[[^]]+]|<[\w -]+>)")
# The opening words of SQL, OpenAPI, Protocol Buffers, GraphQL, Prisma and a list of routes.
_DEFINES = re.compile(
    r"(?m)^[ \t]*+((?i:(?:create|alter) (?:unique )?(?:table|index|view|type) (?:if not exists )?)[^\s(]+"
    r"|(?:openapi|swagger|asyncapi)(?=: )|(?:message|service|type|input|model) \w+(?= \{)"
    r"|(?:GET|POST|PUT|PATCH|DELETE) +/\S*)"
)


class Sorter:
    def __init__(self, brief: Brief) -> None:
        self.brief, self.title = brief, title_heading(brief)
        self.asks: list[Ask] = []
        self.context: dict[int, Role] = {}
        self.guesses: dict[int, Sort] = {}
        self.empty_headings: list[str] = []
        self._verdicts = Verdicts(brief, self.title)
        self._children: dict[int | None, list[Statement]] = defaultdict(list)
        self._scopes: dict[int | None, Scope] = defaultdict(Scope)
        self._tables: dict[int | None, Table] = {}
        self._taken: set[int] = set()
        for statement in brief.statements:
            self._children[statement.parent].append(statement)
        front = set() if self._verdicts.is_message else front_matter(brief.statements)
        for statement in brief.statements:
            scope = self._scopes[statement.number] = self._scope_of(statement)
            if statement.number in brief.sorted_as:
                self._sentence(statement, scope)
            elif statement.number in front:
                self.context[statement.number] = "note"
            elif statement.number not in self._taken:
                self._sort(statement, scope)

    def _scope_of(self, statement: Statement) -> Scope:
        """Its parent's, with the priority that a line below it states."""
        scope = self._scopes[statement.parent]
        stated = {only_priority(child.text) for child in self._children.get(statement.number, ())} - {"unset"}
        return replace(scope, priority=stated.pop()) if len(stated) == 1 else scope

    def _sort(self, statement: Statement, scope: Scope) -> None:
        if statement.form == "image":
            self.context[statement.number] = "reference"
        elif _STRUCK.match(statement.text) and statement.form != "heading":
            self.context[statement.number] = "note"
            self._scopes[statement.number] = replace(scope, section="note")
        elif statement.form != "row" and (_MARKUP.match(statement.text) or only_priority(statement.text) != "unset"):
            self.context[statement.number] = "note"
        elif statement.form == "code":
            self._code(statement, scope)
        elif statement.form == "heading":
            self._heading(statement, scope)
        elif statement.form == "row":
            self._row(statement, scope)
        elif only_names_product(statement, self.brief, self.title):
            self.context[statement.number] = "background"
        elif not self._leads(statement, scope):
            self._sentence(statement, scope)

    def _code(self, statement: Statement, scope: Scope) -> None:
        """A definition is a constraint, and a command's syntax under its name is a function."""
        above = self.brief.statements[parent - 1].text if (parent := statement.parent or 0) > bool(self.title) else ""
        is_imposed = scope.section not in ("example", "note", "out_of_scope") and not CUES["not_imposed"].find(above)
        is_syntax = "\n" not in statement.text and scope.subject and _SYNTAX.match(statement.text)
        if is_imposed and not is_negated(above) and (openings := _DEFINES.findall(statement.text)):
            text = shorten("; ".join(dict.fromkeys(openings)), 300)
            self._ask(text, "constraint", Scope(verbatim=True), [statement.number])
        elif is_syntax and scope.section not in (*CONTEXT, "out_of_scope"):
            self._ask(labelled(scope.subject, statement.text), "functional", scope, [statement.number])
        else:
            self.context[statement.number] = "example"

    def _heading(self, heading: Statement, scope: Scope) -> None:
        children = self._children[heading.number]
        below = self._scopes[heading.number] = self._below(heading, scope)
        is_empty = not children and not section_of(heading.text) and below.section not in CONTEXT
        is_all = is_empty and len(self.brief.statements) == 1
        if is_all or story_parts(heading.text) or (is_empty and below.section == "out_of_scope"):
            self._scopes[heading.number] = scope
            self._sentence(heading, scope)
            return
        self.context[heading.number] = "heading"
        if is_empty and heading is not self.title:
            self.empty_headings.append(heading.text)

    def _below(self, heading: Statement, scope: Scope) -> Scope:
        """A first heading such as "Requirements" or "Introduction" often has the whole document nested under it."""
        is_only_top = heading.number <= 1 + bool(self.title) and len(self._children[heading.parent]) == 1
        parts = (child for child in self._children[heading.number] if child.form == "heading")
        if heading is self.title or (
            is_only_top and sum(bool(section_of(part.text)) for part in parts) >= heading.number
        ):
            return scope
        outer = Scope() if heading.parent == 1 and scope.section == "background" else scope
        return under(outer, heading.text, names_feature=not (outer.feature and heading.text.endswith((":", "："))))

    def _row(self, row: Statement, scope: Scope) -> None:
        if (table := self._tables.get(row.parent)) is None:
            rows = self._children[row.number]
            table = self._tables[row.number] = Table.headed(row.text, [child.text for child in rows])
            self.context[row.number] = "heading"
            is_free = scope.section not in (*CONTEXT, "out_of_scope")
            is_unsorted = self.brief.sorted_as.keys().isdisjoint(field.number for field in rows)
            if row.parent and is_free and is_unsorted and lists.has_fields(table.header, rows):
                self._taken.update(numbers := [field.number for field in rows])
                name = self.brief.statements[row.parent - 1].text.rstrip(":：")
                text = labelled(name, lists.folded_rows(rows))
                kind = "constraint" if scope.section == "constraint" else self._verdicts.of(rows[0], scope, text).kind
                self._ask(text, kind, scope, numbers)
        elif table.is_history or (scope.section in CONTEXT and not table.is_backlog):
            self.context[row.number] = "note" if table.is_history else cast(Role, scope.section)
        else:
            text, scope = table.read(row.text, scope)
            self._take(row, text, self._verdicts.of(row, scope, text), replace(scope, nested=False))

    def _leads(self, lead: Statement, scope: Scope) -> bool:
        """Handles a statement that introduces a list. False if it is a sentence in its own right."""
        items = [child for child in self._children[lead.number] if child.form != "sentence" or lead.form != "item"]
        text, has_colon = lead.text.rstrip(":： "), lead.text.endswith((":", "："))
        if not (items or has_colon):
            # A caption, as in "- **Faster.** Cut the time…", is the subject of the sentences after it.
            is_bold = self.brief.text.endswith("**", 0, lead.end) and self._children[lead.number]
            if not (is_bold and lists.is_label(text := text.rstrip(".。"))):
                return False
        is_free = not section_of(text) and scope.section not in (*CONTEXT, "out_of_scope")
        if is_free and has_colon and items and lists.is_unfinished(text):
            self._scopes[lead.number] = replace(scope, lead=text, cites=(lead.number,), nested=False)
        elif is_free and (fields := lists.fields_of(lead, scope, self._children)):
            self._taken.update(numbers := [field.number for field in fields])
            folded = labelled(text, lists.folded(items, self._children))
            self._take(lead, folded, self._verdicts.of(lead, scope, folded), scope, *numbers)
            return True
        elif lists.is_label(text):
            below = under(scope, text, names_feature=not scope.feature)
            self._scopes[lead.number] = replace(below, nested=below.subject == text != below.feature)
        else:
            verdict = self._verdicts.of(lead, scope)
            if section_of(text) == "out_of_scope" or (verdict.sort == "exclusion" and CUES["excludes"].find(text)):
                self._scopes[lead.number] = replace(scope, section="out_of_scope")
            elif verdict.sort == "requirement" and not has_colon:
                self._scopes[lead.number] = replace(scope, subject=title_of(text, 40), nested=True, lead="", cites=())
            following = self.brief.statements[lead.number : lead.number + 1]
            if not (has_colon and (items or any(said.form == "heading" for said in following))):
                return False
        self.context[lead.number] = "heading"
        return True

    def _sentence(self, statement: Statement, scope: Scope) -> None:
        text, label = statement.text, split_label(statement.text)[0]
        if label and scope.section not in CONTEXT and section_of(label) and label not in CUES["also_features"]:
            scope = replace(under(scope, label), is_guess=bool(scope.feature))
        if scope.lead and statement.form == "item":
            text = lists.completed(scope.lead, text)
        verdict = self._verdicts.of(statement, scope, text * (text != statement.text))
        if statement.number in self.brief.sorted_as:
            self._take(statement, text, verdict, scope)
        elif self.brief.question and CUES["assent"].find(text):
            self.context[statement.number] = "note"
        elif not self._joins(statement, verdict, scope):
            is_wish = self._verdicts.is_message and verdict.is_sure and verdict.sort in ("requirement", "exclusion")
            parts = separate_wishes(text) if is_wish and not scope.section else []
            for part in parts:
                self._take(statement, part, self._verdicts.of(statement, scope, part)._replace(is_sure=True), scope)
            if not parts:
                self._take(statement, text, verdict, scope)

    def _joins(self, statement: Statement, verdict: Verdict, scope: Scope) -> bool:
        """Adds a sentence to the one before it on its line, if it makes no sense alone."""
        if statement.form != "sentence" or statement.number == 1:
            return False
        earlier = self.brief.statements[statement.number - 2]
        if "\n" in self.brief.text[earlier.end : statement.start] or earlier.number in self.brief.sorted_as:
            return False
        cited = self.asks[-1].statements if self.asks else []
        follows = cited[-1:] == [earlier.number] and len(cited) < _MOST_JOINED
        is_wish = verdict.sort in ("requirement", "exclusion")
        is_closed = follows and self.asks[-1].kind == "out_of_scope"
        may_lean = self.brief.known and self._verdicts.is_message and is_wish and not is_closed
        if may_lean and leans_on(statement.text, earlier.text):
            if not follows:
                self._ask(earlier.text, verdict.kind, scope, [earlier.number])
            self.asks[-1].kind = "out_of_scope" if verdict.sort == "exclusion" else verdict.kind
        elif not (follows and _carries_on(statement.text, verdict, self.asks[-1])):
            return False
        ask = self.asks[-1]
        ask.text += " " * (not HAN.search(ask.text[-2:])) + statement.text
        ask.statements.append(statement.number)
        return True

    def _take(self, statement: Statement, text: str, verdict: Verdict, scope: Scope, *more: int) -> None:
        numbers = [statement.number, *more]
        if not verdict.is_sure:
            self.context |= dict.fromkeys(numbers, cast(Role, scope.section) if scope.section in CONTEXT else "note")
            self.guesses |= dict.fromkeys(numbers, verdict.sort)
        elif verdict.sort == "requirement":
            is_fragment = scope.nested or (statement.form == "item" and lists.is_fragment(text))
            text = labelled(scope.subject, text) if is_fragment and scope.subject.lower() not in text.lower() else text
            self._ask(text, verdict.kind, scope, [*scope.cites, *numbers])
        elif verdict.sort == "exclusion":
            # An item under "Out of scope" would ask for the thing, if it were read alone.
            is_placed = scope.section == "out_of_scope" or statement.number in self.brief.sorted_as
            is_bare = is_placed and not CUES["excludes"].find(text)
            text = say(self.brief.language, "not_in_scope", text=text) if is_bare else text
            self._ask(text, "out_of_scope", scope, [*scope.cites, *numbers])
        else:
            self.context |= dict.fromkeys(numbers, "question" if verdict.sort == "question" else _role(text, scope))

    def _ask(self, text: str, kind: Kind, scope: Scope, statements: list[int]) -> None:
        self.asks.append(Ask(text, kind, scope, statements))


def _carries_on(text: str, verdict: Verdict, earlier: Ask) -> bool:
    if verdict.sort in ("exclusion", "question") or story_parts(text):
        return False
    # A backlog's line is one story, however many sentences it takes.
    return bool(story_parts(earlier.text) or (verdict.sort == "requirement" and CUES["refers_back"].opens(text)))


def _role(text: str, scope: Scope) -> Role:
    if scope.section in CONTEXT:
        return cast(Role, scope.section)
    roles: tuple[Role, ...] = ("goal", "term", "background")
    return next((role for role in roles if CUES[role].find(text[:400])), "note")
