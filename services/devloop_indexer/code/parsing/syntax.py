"""Tree-sitter: grammars and queries that load on first use, and a parse that cannot run away."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from time import thread_time
from typing import Generic, TypeVar

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from devloop_indexer.code.model import Symbol, SymbolKind
from devloop_indexer.code.outline import Reference
from devloop_indexer.code.reading import Unread

T = TypeVar("T")
Match = dict[str, Node]

PATIENCE = 5
"""CPU seconds a file. Recovery from thousands of syntax errors, and queries over the result, take quadratic time."""

_CHUNK = 65_536
_STRINGS = {"string", "template_string", "string_literal", "interpreted_string_literal", "raw_string_literal"}


@cache
def _language(grammar: str) -> Language:
    if grammar in ("typescript", "tsx"):
        return Language(getattr(import_module("tree_sitter_typescript"), f"language_{grammar}")())
    return Language(import_module(f"tree_sitter_{grammar}").language())


@cache
def _query(grammar: str, patterns: str) -> Query:
    return Query(_language(grammar), patterns)


class Source:
    def __init__(self, grammar: str, text: str) -> None:
        self.grammar, self.code = grammar, text
        self._data = data = text.encode(errors="replace")
        self._deadline = deadline = thread_time() + PATIENCE
        self.bindings: dict[str, Reference] = {}
        """What each imported name stands for."""
        try:
            tree = Parser(_language(grammar)).parse(
                lambda offset, _: data[offset : offset + _CHUNK], progress_callback=lambda *_: thread_time() > deadline
            )
        except ValueError:
            self._check_time()
            raise
        self.root = tree.root_node

    def matches(self, patterns: str) -> Iterator[tuple[str, Node, Match]]:
        """Each match under the name of its first capture, which must be its outermost, in the order of the text."""
        cursor = QueryCursor(_query(self.grammar, patterns))
        found = []
        for _, captures in cursor.matches(self.root, progress_callback=self._late):
            match = {name: nodes[0] for name, nodes in captures.items()}
            found.append((*next(iter(match.items())), match))
        found.sort(key=lambda each: (each[1].start_byte, -each[1].end_byte))
        self._check_time()
        for each in found:
            yield each
            self._check_time()

    def captures(self, patterns: str) -> dict[str, list[Node]]:
        found = QueryCursor(_query(self.grammar, patterns)).captures(self.root, progress_callback=self._late)
        self._check_time()
        return found

    def first_lines(self, nodes: Iterable[Node]) -> dict[str, int]:
        lines: dict[str, int] = {}
        for node in sorted(nodes, key=lambda each: each.start_byte):
            if (name := self.text(node)) not in lines:
                lines[name] = line(node)
        return lines

    def text(self, node: Node | None) -> str:
        return self._data[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def field(self, node: Node, name: str) -> str:
        return self.text(node.child_by_field_name(name))

    def string(self, node: Node | None) -> str | None:
        """What a string literal holds, as written. None for any other expression."""
        return self.text(node).lstrip("rRuUfFbB").strip("'\"`") if node and node.type in _STRINGS else None

    def strings(self, node: Node | None) -> list[str]:
        """A string literal, or those in a list."""
        items = [] if node is None else [node] if node.type in _STRINGS else children(node)
        return [text for item in items if (text := self.string(item)) is not None]

    def name(self, node: Node | None) -> str:
        """A plain or dotted name. Empty for any other expression."""
        text = self.text(node) if node and node.end_byte - node.start_byte < 200 else ""
        return text if text.replace("$", "_").replace(".", "").isidentifier() else ""

    def reference(self, name: str) -> Reference:
        head, _, rest = name.partition(".")
        if (bound := self.bindings.get(head)) is None:
            return Reference("", name)
        return Reference(bound.source, ".".join(filter(None, (bound.name, rest))))

    def _late(self, *_: object) -> bool:
        return thread_time() > self._deadline

    def _check_time(self) -> None:
        if self._late():
            raise Unread(f"not parsed within {PATIENCE} s")


class Nesting(Generic[T]):
    """The value of the innermost entered node around another. Nodes must come in the order of the text."""

    def __init__(self, outermost: T) -> None:
        self._open: list[tuple[float, T]] = [(float("inf"), outermost)]

    def around(self, node: Node) -> T:
        while self._open[-1][0] <= node.start_byte:
            self._open.pop()
        return self._open[-1][1]

    def enter(self, node: Node, value: T) -> None:
        self.around(node)
        self._open.append((node.end_byte, value))


def line(node: Node) -> int:
    return node.start_point[0] + 1


def symbol(name: str, kind: SymbolKind, node: Node, parent: str = "") -> Symbol:
    return Symbol(name, kind, line(node), node.end_point[0] + 1, parent)


def children(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra] if node else []


def arguments(call: Node) -> list[Node]:
    return children(call.child_by_field_name("arguments"))
