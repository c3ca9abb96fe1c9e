"""Go: symbols, imports, and the names that a file takes from elsewhere."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from devloop_indexer.code.model import Import, SymbolKind
from devloop_indexer.code.outline import Outline, Reference
from devloop_indexer.code.parsing.go_routes import read_routes
from devloop_indexer.code.parsing.syntax import Source, children, line, symbol

_DECLARATIONS = """
(package_clause (package_identifier) @package)
(import_spec path: (_) @name) @import
(function_declaration name: (_) @name) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @receiver)) name: (_) @name) @method
(source_file (type_declaration [(type_spec) (type_alias)] @type))
(source_file (const_declaration (const_spec) @constant))
(source_file (var_declaration [(var_spec) @variable (var_spec_list (var_spec) @variable)]))
"""
_NAMES = """
(identifier) @name
(type_identifier) @type
(qualified_type name: (_) @foreign) @qualified
(selector_expression operand: (identifier)) @qualified
(selector_expression field: (_) @member)
(keyed_element . (literal_element (identifier) @foreign))
(short_var_declaration left: (expression_list (identifier) @local))
(range_clause left: (expression_list (identifier) @local))
(parameter_declaration (identifier) @local)
(var_spec (identifier) @local)
"""
_KINDS: dict[str, SymbolKind] = {kind: kind for kind in ("function", "method", "type", "constant", "variable")}
_KINDS |= {"struct_type": "class", "interface_type": "interface"}
_VERSION = re.compile(r"[/.]v\d+$")


def outline_go(path: str, text: str) -> Outline:
    source = Source("go", text if text.endswith("\n") else text + "\n")
    outline = Outline(source.root.has_error)
    for capture, node, match in source.matches(_DECLARATIONS):
        if capture == "package":
            outline.surface.namespace = source.text(node)
        elif capture == "import":
            module = source.string(match["name"]) or ""
            outline.imports.append(Import(module, line(node)))
            if alias := source.field(node, "name"):
                outline.renamed[module] = alias
            source.bindings[alias or _VERSION.sub("", module).rpartition("/")[2]] = Reference(module, "")
        else:
            shape = node.child_by_field_name("type") if capture == "type" else None
            kind = _KINDS.get(shape.type if shape else "", _KINDS[capture])
            receiver = source.text(match.get("receiver")).lstrip("*").partition("[")[0]
            names = [source.text(each) for each in node.children_by_field_name("name") if each.is_named]
            outline.symbols += [symbol(name, kind, node, receiver) for name in names if name != "_"]
            for name in names:
                for member, declared in _declared(source, node):
                    if types := list(_types_in(source, declared)):
                        key = ".".join(filter(None, (receiver, name, member)))
                        outline.surface.gives.setdefault(key, []).extend(types)
    defined = {f"{each.parent}.{each.name}".lstrip(".") for each in outline.symbols}
    outline.surface.defines = sorted(defined - {"init", "main"})
    outline.uses = _uses(source)
    read_routes(source, outline)
    return outline


def _declared(source: Source, node: Node) -> Iterator[tuple[str, Node | None]]:
    """What a declaration says of its own type, under an empty name, and of each member's."""
    shape = node.child_by_field_name("type")
    if node.type == "type_spec" and shape and shape.type in ("struct_type", "interface_type"):
        for member in children(shape if shape.type == "interface_type" else shape.named_children[-1]):
            names = [source.text(each) for each in member.children_by_field_name("name")]
            declared = member.child_by_field_name("result" if member.type == "method_elem" else "type")
            yield from ((name, declared) for name in names) if names else [("", member)]
    elif not shape and (values := children(node.child_by_field_name("value"))):
        value = values[0].child_by_field_name("operand") or values[0]
        yield "", value.child_by_field_name("type") or value.child_by_field_name("function")
    else:
        yield "", shape or node.child_by_field_name("result")


def _types_in(source: Source, node: Node | None) -> Iterator[Reference]:
    """Or the function that a variable is set from."""
    if node and node.type in ("identifier", "selector_expression"):
        yield source.reference(source.name(node))
        return
    waiting = [node] if node else []
    while waiting:
        if (part := waiting.pop()).type in ("type_identifier", "qualified_type"):
            yield source.reference(source.text(part))
        else:
            waiting += children(part)


def _uses(source: Source) -> dict[str, int]:
    """`Name`, `package.Name` and `.Member`."""
    found = source.captures(_NAMES)
    local = {source.text(node) for node in found.get("local", ())}
    foreign = {node.start_byte for node in found.get("foreign", ())}
    names, types = (
        source.first_lines(node for node in found.get(kind, ()) if node.start_byte not in foreign)
        for kind in ("name", "type")
    )
    qualified = source.first_lines(found.get("qualified", ()))
    return (
        {name: at for name, at in names.items() if name not in local}
        # `handler := &handler{}` hides the type only from there on.
        | types
        | {name: at for name, at in qualified.items() if name.partition(".")[2][:1].isupper()}
        | {f".{name}": at for name, at in source.first_lines(found.get("member", ())).items()}
    )
