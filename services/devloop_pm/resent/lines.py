"""A document's statements, less what does not matter between two versions: labels, and columns that only file a row."""

from collections import defaultdict
from collections.abc import Sequence
from threading import Lock

from cachetools import LRUCache, cached
from msgspec import Struct
from msgspec.structs import replace

from devloop.contracts.prd import Kind, Priority
from devloop.contracts.statements import Form, Statement
from devloop.text.shortlist import canonical
from devloop_pm.rules.lists import is_label
from devloop_pm.rules.priorities import only_priority, priority_in
from devloop_pm.rules.scopes import CONTEXT, Scope, section_of, under
from devloop_pm.rules.tables import Table
from devloop_pm.specs import labels

_ROW_KINDS: dict[str, Kind] = {"non_functional": "non_functional", "constraint": "constraint"}


class Line(Struct, frozen=True, gc=False):
    number: int
    parent: int | None
    form: Form
    """A table's header row is a heading here."""
    text: str
    key: str
    """Equal for two lines that say the same."""
    gist: str
    """The key, less what a row's other cells add to its text."""
    label: str
    """What the document calls it, such as FR-3."""
    priority: Priority
    kind: Kind | None
    """As its heading or its cells have it. None if it has neither."""
    is_context: bool
    """Whether it stands in a section such as Background."""
    actor: str
    epic: str
    criteria: tuple[str, ...]


@cached(
    LRUCache(100_000, getsizeof=len),
    key=lambda statements: tuple([(said.form, said.text, said.parent) for said in statements]),
    lock=Lock(),
)
def read_lines(statements: Sequence[Statement]) -> Sequence[Line]:
    """One for each statement."""
    return _Reader(statements).lines


class _Reader:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self._children: dict[int | None, list[Statement]] = defaultdict(list)
        for statement in statements:
            self._children[statement.parent].append(statement)
        self._scopes: dict[int | None, Scope] = {None: Scope()}
        self._tables: dict[int | None, Table] = {}
        self._series = labels.series_in(statement.text for statement in statements)
        self._highest = int(not any("P0" in statement.text for statement in statements))
        self.lines = tuple(map(self._line, statements))

    def _line(self, statement: Statement) -> Line:
        scope, form, text, label = self._scopes[statement.parent], statement.form, statement.text, ""
        children = self._children.get(statement.number, ())
        if stated := {only_priority(child.text) for child in children} - {"unset"}:
            scope = replace(scope, priority=min(stated))
        kind: Kind | None = "functional" if statement.parent else None
        epic = gist = ""
        if table := self._tables.get(statement.parent):
            text, scope = table.read(table.without_counter(text), replace(scope, feature=""))
            label, epic, gist = scope.own_id, scope.feature, table.gist(statement.text)
            kind = _ROW_KINDS.get(scope.section, "functional") if table.gives_kind else None
        elif form == "row":
            self._tables[statement.number] = Table.headed(text, [child.text for child in children])
            form = "heading"
        elif form != "code":
            label, text = labels.split_own_id(text, self._series)
        self._scopes[statement.number] = self._below(statement, scope) if children else scope
        return Line(
            number=statement.number,
            parent=statement.parent,
            form=form,
            text=text,
            key=text if form == "code" else canonical(text),
            gist=canonical(gist or text),
            label=label,
            priority=scope.priority if (own := self._priority(statement, text)) == "unset" else own,
            kind="out_of_scope" if scope.section == "out_of_scope" else kind,
            is_context=scope.section in CONTEXT and form != "row",
            actor=scope.actor,
            epic=epic,
            criteria=scope.criteria,
        )

    def _priority(self, statement: Statement, text: str) -> Priority:
        if statement.form == "heading" and (ranked := labels.RANKED.search(text)):
            return labels.priority_of(ranked[1] or ranked[2], highest=self._highest)
        if labels.NUMBERED.match(statement.text) and (keyword := labels.KEYWORD.search(text)):
            return labels.priority_of(keyword[0])
        return priority_in(text if statement.form == "row" else statement.text)

    def _below(self, statement: Statement, scope: Scope) -> Scope:
        name = statement.text.rstrip(":： ")
        if statement.form == "heading":
            is_title = statement.number == 1 and not section_of(name)
            return scope if is_title else under(scope, name)
        return under(scope, name, names_feature=False) if statement.form != "row" and is_label(name) else scope
