"""Python: symbols and imports."""

from tree_sitter import Node

from devloop_indexer.code.model import Import, SymbolKind
from devloop_indexer.code.outline import Outline, Reference
from devloop_indexer.code.parsing.python_routes import read_routes
from devloop_indexer.code.parsing.syntax import Nesting, Source, arguments, line, symbol

_PATTERNS = """
(class_definition name: (_) @name) @class
(function_definition name: (_) @name) @function
(module (expression_statement (assignment left: (identifier) @name) @variable))
(type_alias_statement left: (type (identifier) @name)) @type
(import_statement) @import
(import_from_statement) @from
"""
_DYNAMIC = '(call function: (_) @name (#any-of? @name "import_module" "importlib.import_module")) @dynamic'


def outline_python(path: str, text: str) -> Outline:
    source = Source("python", text)
    outline = Outline(source.root.has_error)
    owners = Nesting("")
    for capture, node, match in source.matches(_PATTERNS + (_DYNAMIC if "import_module(" in text else "")):
        if capture == "import":
            _import(source, outline, node)
        elif capture == "from":
            _import_from(source, outline, node)
        elif capture == "dynamic":
            module = source.string(next(iter(arguments(node)), None)) or ""
            if module.replace(".", "").isidentifier():
                outline.imports.append(Import(module, line(node), "dynamic"))
        else:
            name, owner = source.text(match["name"]), owners.around(node)
            outline.symbols.append(symbol(name, _kind(capture, name, owner), node, owner))
            owners.enter(node, name if capture == "class" else "")
            if node.start_point[1] == 0:
                outline.surface.exports[name] = Reference("", name)
    if path.endswith("__init__.py"):
        outline.surface.exports = source.bindings | outline.surface.exports
    read_routes(source, outline)
    return outline


def _kind(capture: str, name: str, owner: str) -> SymbolKind:
    if capture == "function":
        return "method" if owner else "function"
    if capture == "variable":
        return "constant" if name.isupper() else "variable"
    return "class" if capture == "class" else "type"


def _taken(source: Source, node: Node) -> list[tuple[str, str]]:
    """Each name, and its alias if it has one."""
    names = node.children_by_field_name("name")
    return [(source.field(each, "name") or source.text(each), source.field(each, "alias")) for each in names]


def _import(source: Source, outline: Outline, node: Node) -> None:
    for module, alias in _taken(source, node):
        outline.imports.append(Import(module, line(node)))
        top = module.partition(".")[0]
        source.bindings[alias or top] = Reference(module if alias else top, "")


def _import_from(source: Source, outline: Outline, node: Node) -> None:
    module, taken = source.field(node, "module_name").replace(" ", ""), _taken(source, node)
    source.bindings |= {alias or name: Reference(module, name) for name, alias in taken}
    if not taken:
        outline.surface.stars.append(module)
    outline.imports.append(Import(module, line(node), "static", tuple(name for name, _ in taken) or ("*",)))
