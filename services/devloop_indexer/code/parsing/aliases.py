"""The aliases in a Vite, webpack, Nuxt or Vue CLI configuration. It is read as text, never run."""

from tree_sitter import Node

from devloop_indexer.code.parsing.script_modules import properties
from devloop_indexer.code.parsing.syntax import Source, arguments, children

_PATTERNS = r"""
(variable_declarator name: (identifier) @name value: (_) @value) @variable
(pair key: (_) @name value: (_) @value (#match? @name "^.?alias.?$")) @aliases
(assignment_expression left: (member_expression property: (_) @name (#eq? @name "alias")) right: (_) @value) @aliases
(assignment_expression left: (subscript_expression object: (_) @name index: (_) @key (#match? @name "alias$"))
  right: (_) @value) @one
(call_expression function: (member_expression object: (_) @name property: (_) @verb (#eq? @verb "set"))
  (#match? @name "\\.alias\\b")) @set
"""
_DEEPEST = 12


def read_aliases(source: Source) -> dict[str, list[str]]:
    variables: dict[str, Node] = {}
    written: list[tuple[str, Node]] = []
    for capture, node, match in source.matches(_PATTERNS):
        if capture == "variable":
            variables[name := source.text(match["name"])] = match["value"]
            if name in ("alias", "aliases"):
                written += _entries(source, match["value"])
        elif capture == "aliases":
            written += _entries(source, variables.get(source.name(match["value"]), match["value"]))
        elif capture == "one":
            written.append((_key(source, match["key"]), match["value"]))
        elif len(given := arguments(node)) == 2:
            written.append((_key(source, given[0]), given[1]))
    aliases = {}
    for key, value in written:
        place = "/".join(_parts(source, value, dict(variables), _DEEPEST))
        # A bare string names another package, not a place.
        if not key or not place or (source.string(value) and not place.startswith((".", "/"))):
            continue
        place = "./" + place.replace("$1", "*").strip("/")
        if "*" in key or key.endswith("$"):
            aliases[key.removesuffix("$")] = [place if "*" in place or "*" not in key else f"{place}/*"]
        else:
            aliases |= {key.rstrip("/"): [place], f"{key.rstrip('/')}/*": [f"{place}/*"]}
    return aliases


def _entries(source: Source, node: Node) -> list[tuple[str, Node]]:
    if node.type != "array":
        return list(properties(source, node).items())
    rules = [properties(source, item) for item in children(node)]
    return [(_key(source, rule["find"]), rule["replacement"]) for rule in rules if {"find", "replacement"} <= set(rule)]


def _key(source: Source, node: Node) -> str:
    if node.type != "regex":
        return source.string(node) or ""
    key = source.field(node, "pattern").removeprefix("^").replace("\\", "")
    for rest in ("(.*?)", "(.*)", "(.+)"):
        key = key.replace(rest, "*")
    return key


def _parts(source: Source, node: Node, variables: dict[str, Node], depth: int) -> list[str]:
    """The strings in an expression such as `path.resolve(__dirname, 'src')`. Each variable is read once."""
    if node.type in ("string", "template_string"):
        pieces = children(node)
    elif node.type == "string_fragment":
        return [source.text(node)]
    elif node.type == "identifier":
        if source.text(node) == "__dirname":
            return ["."]
        pieces = [variables.pop(name)] if (name := source.text(node)) in variables else []
    elif node.type in ("call_expression", "new_expression"):
        pieces = [] if source.field(node, "function").startswith("require") else arguments(node)
    else:
        pieces = [] if source.text(node).startswith("import.meta") else children(node)
    return [part for piece in pieces for part in _parts(source, piece, variables, depth - 1)] if depth else []
