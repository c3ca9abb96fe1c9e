"""JavaScript and TypeScript: symbols and React components."""

import re

from tree_sitter import Node

from devloop_indexer.code.model import Component, SymbolKind
from devloop_indexer.code.outline import Outline
from devloop_indexer.code.parsing.script_modules import read_modules
from devloop_indexer.code.parsing.script_routes import read_routes
from devloop_indexer.code.parsing.syntax import Nesting, Source, line, symbol

_JAVASCRIPT = """
(class_declaration name: (_) @name) @class
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(method_definition name: (_) @name) @method
(pair key: (property_identifier) @name value: (function_expression)) @method
(variable_declarator name: (identifier) @name) @variable
(assignment_expression
  left: (member_expression property: (_) @name) right: [(function_expression) (arrow_function)]) @function
(export_statement value: [(arrow_function) (function_expression) (class)]) @default
(statement_block) @block
"""
_JSX = "[(jsx_opening_element) (jsx_self_closing_element)] @jsx"
_TYPES = """
(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
(abstract_method_signature name: (_) @name) @method
(ambient_declaration (function_signature name: (_) @name)) @function
(public_field_definition name: (_) @name value: (arrow_function)) @method
"""
_DEFINITIONS = {
    "javascript": _JAVASCRIPT + _JSX + "(field_definition property: (_) @name value: (arrow_function)) @method",
    "typescript": _JAVASCRIPT + _TYPES,
    "tsx": _JAVASCRIPT + _TYPES + _JSX,
}
_KINDS: dict[str, SymbolKind] = {kind: kind for kind in ("class", "interface", "enum", "type", "function", "method")}
_FUNCTIONS = {"arrow_function", "function_expression", "generator_function"}
_WRAPPER = re.compile(r"\b(memo|forwardRef|observer|defineComponent|styled|with[A-Z]\w*)\b")
_BUNDLER_CONFIG = re.compile(r"(^|/)(vite|vitest|webpack|vue|nuxt|next|craco|rspack|rsbuild|rollup)\.[\w.-]*[jt]s$")


def outline_script(path: str, text: str) -> Outline:
    grammar = "tsx" if path.endswith(".tsx") else "typescript" if path.endswith("ts") else "javascript"
    outline = outline_source(path, source := parse(grammar, text))
    if _BUNDLER_CONFIG.search(path) and "alias" in text:
        from devloop_indexer.code.parsing.aliases import read_aliases

        outline.surface.aliases = read_aliases(source)
    return outline


def parse(grammar: str, text: str) -> Source:
    source = Source(grammar, text)
    # TSX reads most of Flow's annotations, and JSX attributes that JavaScript's grammar takes for keywords.
    if grammar == "javascript" and source.root.has_error and not (typed := Source("tsx", text)).root.has_error:
        return typed
    return source


def outline_source(path: str, source: Source) -> Outline:
    outline = Outline(source.root.has_error)
    read_modules(source, outline)
    _read_definitions(source, outline, name_after(path))
    read_routes(source, outline)
    return outline


def name_after(path: str) -> str:
    """What a file's nameless component goes by: `user-card/index.vue` is `UserCard`."""
    *folders, stem = path.rpartition(".")[0].split("/")
    words = re.split(r"[\W_]+", folders[-1] if stem == "index" and folders else stem)
    return "".join(word[:1].upper() + word[1:] for word in words) or stem


def _read_definitions(source: Source, outline: Outline, default_name: str) -> None:
    owners, inside_block = Nesting(""), Nesting(False)
    candidates: Nesting[Component | None] = Nesting(None)
    components: dict[Component, None] = {}
    is_vue = any(each.text == "vue" for each in outline.imports)
    for capture, node, match in source.matches(_DEFINITIONS[source.grammar]):
        if capture == "block":
            inside_block.enter(node, True)
            continue
        if capture == "jsx":
            if component := candidates.around(node):
                components[component] = None
            continue
        name = source.text(match["name"]) if "name" in match else default_name
        value = node.child_by_field_name("value")
        maker = source.field(value, "function") if value and value.type == "call_expression" else ""
        kind = _KINDS.get(capture) or _kind_of_value(name, value, maker)
        if kind in ("constant", "variable") and (inside_block.around(node) or maker == "require"):
            continue
        name = default_name if name == "exports" and capture == "function" else name
        outline.symbols.append(symbol(name, kind, node, owners.around(node) if kind == "method" else ""))
        if kind in ("class", "variable", "constant"):
            owners.enter(node, name)
        if kind in ("class", "function") and name[:1].isupper():
            candidates.enter(node, component := Component(name, "vue" if is_vue else "react", line(node)))
            if maker == "defineComponent":
                components[component] = None
    outline.components = list(components)


def _kind_of_value(name: str, value: Node | None, maker: str) -> SymbolKind:
    if value and value.type == "class":
        return "class"
    if (value and value.type in _FUNCTIONS) or maker.endswith("useCallback"):
        return "function"
    if name[:1].isupper() and _WRAPPER.search(maker[:100]):
        return "function"
    return "constant" if name.isupper() else "variable"
