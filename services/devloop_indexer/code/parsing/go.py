"""Go: symbols, imports, and the names that a file takes from elsewhere."""

import re

from devloop_indexer.code.model import Import, SymbolKind
from devloop_indexer.code.outline import Outline, Reference
from devloop_indexer.code.parsing.go_routes import read_routes
from devloop_indexer.code.parsing.syntax import Source, line, symbol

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
[(identifier) (type_identifier)] @name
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
    defined = {f"{each.parent}.{each.name}".lstrip(".") for each in outline.symbols}
    outline.surface.defines = sorted(defined - {"init", "main"})
    outline.uses = _uses(source)
    read_routes(source, outline)
    return outline


def _uses(source: Source) -> dict[str, int]:
    """`Name`, `package.Name` and `.Member`."""
    found = source.captures(_NAMES)
    local = {source.text(node) for node in found.get("local", ())}
    foreign = {node.start_byte for node in found.get("foreign", ())}
    names = source.first_lines(node for node in found.get("name", ()) if node.start_byte not in foreign)
    qualified = source.first_lines(found.get("qualified", ()))
    return (
        {name: at for name, at in names.items() if name not in local}
        | {name: at for name, at in qualified.items() if name.partition(".")[2][:1].isupper()}
        | {f".{name}": at for name, at in source.first_lines(found.get("member", ())).items()}
    )
