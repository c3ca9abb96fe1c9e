"""Java: symbols, imports, the types that a file names, and Spring's routes."""

from tree_sitter import Node

from devloop_indexer.code.model import Import, Route, SymbolKind
from devloop_indexer.code.outline import Endpoint, Outline, join_route
from devloop_indexer.code.parsing.syntax import Nesting, Source, arguments, children, line, symbol

_DECLARATIONS = """
(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration [(identifier) (scoped_identifier)] @name) @import
[(class_declaration name: (_) @name) (record_declaration name: (_) @name)] @class
[(interface_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)] @interface
(enum_declaration name: (_) @name) @enum
[(method_declaration name: (_) @name) (constructor_declaration name: (_) @name)] @method
(enum_constant name: (_) @name) @constant
(constant_declaration (variable_declarator name: (_) @name)) @constant
(field_declaration (variable_declarator name: (_) @name)) @variable
"""
_NAMES = """
[(type_identifier) (scoped_type_identifier)] @name
(method_invocation object: [(identifier) (field_access)] @name)
(field_access object: (identifier) @name)
(method_reference . (identifier) @name)
(marker_annotation name: (_) @name)
(annotation name: (_) @name)
"""
_KINDS: dict[str, SymbolKind] = {
    kind: kind for kind in ("class", "interface", "enum", "method", "constant", "variable")
}
_MAPPINGS = {f"{verb}Mapping": verb.upper() for verb in ("Get", "Post", "Put", "Patch", "Delete")}
_MAPPINGS["RequestMapping"] = "ANY"


def outline_java(path: str, text: str) -> Outline:
    source = Source("java", text)
    outline = Outline(source.root.has_error)
    owners, prefixes = Nesting(""), Nesting([""])
    # A Feign client carries the same annotations, and serves nothing.
    has_routes = "Mapping" in text and "@FeignClient" not in text
    for capture, node, match in source.matches(_DECLARATIONS):
        name = source.text(match.get("name", node))
        if capture == "package":
            outline.surface.namespace = name
        elif capture == "import":
            wildcard = any(child.type == "asterisk" for child in node.children)
            outline.imports.append(Import(f"{name}.*" if wildcard else name, line(node)))
        else:
            owner = owners.around(node)
            outline.symbols.append(
                symbol(name, "constant" if _is_constant(capture, name) else _KINDS[capture], node, owner)
            )
            mappings = _mappings(source, node) if has_routes else []
            if capture in ("class", "interface", "enum"):
                owners.enter(node, name)
                prefixes.enter(node, [prefix for _, prefix, _ in mappings] or [""])
                outline.surface.defines += [] if owner else [name]
                outline.interfaces += [] if owner else _interfaces(source, node)
                continue
            outline.endpoints += [
                Endpoint(Route(join_route(prefix, route), method, "spring", at, name))
                for prefix in dict.fromkeys(prefixes.around(node))
                for method, route, at in mappings
            ]
    named = source.first_lines(node for node in source.captures(_NAMES).get("name", ()) if source.name(node))
    own = {each.name for each in outline.symbols if each.kind in ("class", "interface", "enum")}
    outline.uses = {name: at for name, at in named.items() if name not in own and _names_a_type(name)}
    return outline


def _interfaces(source: Source, declaration: Node) -> list[str]:
    lists = children(declaration.child_by_field_name("interfaces"))
    return [source.text(each).partition("<")[0].strip() for listed in lists for each in children(listed)]


def _is_constant(capture: str, name: str) -> bool:
    return capture == "variable" and name.isupper()


def _names_a_type(name: str) -> bool:
    return name.rpartition(".")[2][:1].isupper()


def _mappings(source: Source, declaration: Node) -> list[tuple[str, str, int]]:
    """The method, path and line of each mapping on a class or a method."""
    found = []
    modifiers = next((child for child in children(declaration) if child.type == "modifiers"), None)
    for annotation in children(modifiers):
        if default := _MAPPINGS.get(source.field(annotation, "name").rpartition(".")[2]):
            given = {
                source.field(each, "key"): each.child_by_field_name("value") or each for each in arguments(annotation)
            }
            written = given.get("") or given.get("value") or given.get("path")
            paths = source.strings(written) or [f"${{{name}}}" if (name := source.name(written)) else ""]
            listed = source.text(given.get("method")).strip("{}").split(",")
            methods = [each.rpartition(".")[2].strip() for each in listed if each.strip()]
            found += [(method, path, line(annotation)) for method in methods or [default] for path in paths]
    return found
