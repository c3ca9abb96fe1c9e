"""JavaScript and TypeScript: what a module imports and exports, as ES modules or CommonJS."""

import re

from tree_sitter import Node

from devloop_indexer.code.model import Import
from devloop_indexer.code.outline import Outline, Reference
from devloop_indexer.code.parsing.syntax import Source, arguments, children, line

_STATEMENTS = """
(import_statement) @import
(export_statement) @export
(call_expression function: (import)) @dynamic
"""
_CALLS = r"""
(call_expression function: (identifier) @callee (#eq? @callee "require")) @require
(call_expression function: (member_expression property: (_) @callee (#any-of? @callee "context" "glob" "globEager")))
  @many
(assignment_expression left: (member_expression) @left (#match? @left "^(module\\.)?exports\\b")) @commonjs
"""
_HAS_CALLS = re.compile(r"require\b|exports\b|\.glob")
_SUFFIX = re.compile(r"\\\.(?:(\w+)|\(([\w|]+)\))\$")
_PLACEHOLDER = re.compile(r"\$\{[^{}]*\}")


def read_modules(source: Source, outline: Outline) -> None:
    exports = []
    for capture, node, _ in source.matches(_STATEMENTS + (_CALLS if _HAS_CALLS.search(source.code) else "")):
        if capture == "import":
            _import(source, outline, node)
        elif capture == "require":
            _require(source, outline, node)
        elif capture == "dynamic":
            if specifier := called_module(source, node):
                outline.imports.append(Import(specifier, line(node), "dynamic"))
        elif capture == "many":
            outline.imports += [Import(pattern, line(node), "dynamic") for pattern in _patterns(source, node)]
        else:
            exports.append((_export if capture == "export" else _commonjs, node))
    # An export may name an import that stands below it.
    for read, node in exports:
        read(source, outline, node)
    outline.imports.sort(key=lambda each: each.line)


def called_module(source: Source, node: Node | None) -> str:
    """The argument of `require(…)` or `import(…)`, with `*` for each computed part. Empty for any other node."""
    if node is None or node.type != "call_expression" or source.field(node, "function") not in ("require", "import"):
        return ""
    specifier = _PLACEHOLDER.sub("*", source.string(next(iter(arguments(node)), None)) or "")
    return "" if specifier.startswith("*") else specifier


def _import(source: Source, outline: Outline, node: Node) -> None:
    clause = next(iter(children(node)), node)
    holder = clause if clause.type == "import_require_clause" else node
    if not (specifier := source.string(holder.child_by_field_name("source"))):
        return
    taken: list[tuple[str, str]] = []
    for part in children(clause):
        if part.type == "identifier":
            taken.append((source.text(part), "default" if holder is node else ""))
        elif part.type == "namespace_import":
            taken += [(source.text(name), "") for name in children(part)]
        elif part.type == "named_imports":
            taken += _specifiers(source, part)
    _bind(source, outline, specifier, node, taken)


def _require(source: Source, outline: Outline, node: Node) -> None:
    if not (specifier := called_module(source, node)):
        return
    holder, member = node.parent, ""
    if holder and holder.type == "member_expression":
        member, holder = source.field(holder, "property"), holder.parent
    pattern = holder.child_by_field_name("name") if holder and holder.type == "variable_declarator" else None
    taken = [(source.name(pattern), member)]
    if pattern and pattern.type == "object_pattern" and not member:
        taken = [(source.name(value), key) for key, value in properties(source, pattern).items()]
    _bind(source, outline, specifier, node, taken)


def _bind(source: Source, outline: Outline, specifier: str, node: Node, taken: list[tuple[str, str]]) -> None:
    source.bindings |= {local: Reference(specifier, name) for local, name in taken if local}
    outline.imports.append(Import(specifier, line(node), "static", tuple(name or "*" for _, name in taken)))


def _specifiers(source: Source, clause: Node) -> list[tuple[str, str]]:
    """The new name and the old of each `old as new`."""
    pairs = [(source.field(each, "alias"), source.field(each, "name")) for each in children(clause)]
    return [(alias or name, name) for alias, name in pairs if name]


def _export(source: Source, outline: Outline, node: Node) -> None:
    exports = outline.surface.exports
    parts = {child.type: child for child in node.children}
    listed = _specifiers(source, parts["export_clause"]) if "export_clause" in parts else []
    if specifier := source.string(node.child_by_field_name("source")):
        exports |= {new: Reference(specifier, old) for new, old in listed}
        if "namespace_export" in parts:
            exports[source.text(parts["namespace_export"].children[-1])] = Reference(specifier, "")
        elif "*" in parts:
            outline.surface.stars.append(specifier)
        outline.imports.append(Import(specifier, line(node), "reexport", tuple(old for _, old in listed) or ("*",)))
        return
    exports |= {new: source.reference(old) for new, old in listed}
    declaration = node.child_by_field_name("declaration")
    if "default" in parts:
        name = source.field(declaration, "name") if declaration else source.name(node.child_by_field_name("value"))
        exports["default"] = source.reference(name or "default")
    elif declaration:
        exports |= {name: Reference("", name) for name in _declared(source, declaration)}


def _declared(source: Source, declaration: Node) -> list[str]:
    if declaration.type == "ambient_declaration":
        declaration = next(iter(children(declaration)), declaration)
    if name := source.field(declaration, "name"):
        return [name]
    names = []
    for pattern in filter(None, (each.child_by_field_name("name") for each in children(declaration))):
        names += [source.name(part.child_by_field_name("value") or part) for part in children(pattern) or [pattern]]
    return list(filter(None, names))


def _commonjs(source: Source, outline: Outline, node: Node) -> None:
    value = node.child_by_field_name("right")
    name = source.field(node, "left").partition("exports")[2].lstrip(".") or "default"
    exported = {name: value}
    if name == "default" and value and value.type == "object":
        exported = dict(properties(source, value))
        spread = [each for part in children(value) if part.type == "spread_element" for each in children(part)]
        outline.surface.stars += filter(None, (called_module(source, each) for each in spread))
    elif name == "default" and (whole := called_module(source, value)):
        outline.surface.stars.append(whole)
    for key, each in exported.items():
        specifier = called_module(source, each)
        outline.surface.exports[key] = Reference(specifier, "") if specifier else source.reference(source.name(each))


def properties(source: Source, node: Node) -> dict[str, Node]:
    """An object's values by key. A shorthand or a method is its own value."""
    found = {}
    for part in children(node):
        if key := part.child_by_field_name("key") or part.child_by_field_name("name"):
            found[source.string(key) or source.text(key)] = part.child_by_field_name("value") or part
        elif part.type.startswith("shorthand"):
            found[source.text(part)] = part
    return found


def _patterns(source: Source, call: Node) -> list[str]:
    """The globs of Vite's `import.meta.glob` and webpack's `require.context`."""
    callee, given = source.field(call, "function"), arguments(call)
    if given and callee.startswith("import.meta.glob"):
        return [pattern for pattern in source.strings(given[0]) if not pattern.startswith("!")]
    if not given or callee != "require.context" or not (folder := source.string(given[0])):
        return []
    deep = "" if len(given) > 1 and given[1].type == "false" else "**/"
    suffix = _SUFFIX.search(source.text(given[2])) if len(given) > 2 else None
    ending = "" if not suffix else f".{suffix[1]}" if suffix[1] else ".{" + suffix[2].replace("|", ",") + "}"
    return [f"{folder.rstrip('/')}/{deep}*{ending}"]
