"""Go: the routes of net/http, gin and chi, and of the routers that are written like them."""

from tree_sitter import Node

from devloop_indexer.code.model import Route
from devloop_indexer.code.outline import Endpoint, Mount, Outline, join_route
from devloop_indexer.code.parsing.manifests import GO_ROUTERS
from devloop_indexer.code.parsing.syntax import Nesting, Source, arguments, children, line

_PATTERNS = """
[(function_declaration name: (_) @name) (method_declaration name: (_) @name)] @function
(short_var_declaration left: (expression_list . (identifier) @name) right: (expression_list . (call_expression) @value))
  @assigned
(assignment_statement left: (expression_list . (_) @name) right: (expression_list . (call_expression) @value)) @assigned
(call_expression function: (_) @callee) @call
"""
_FRAMEWORKS = GO_ROUTERS | {"net/http": "net/http"}
_VERBS = {"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "ANY"}
_NOT_HANDLERS = {"nil", "interpreted_string_literal", "raw_string_literal", "int_literal"}


def read_routes(source: Source, outline: Outline) -> None:
    """A function counts as a router: the call that hands it a group, or mounts its result, gives it a prefix."""
    modules = [each.text for each in outline.imports]
    framework = next((name for key, name in _FRAMEWORKS.items() if any(m.startswith(key) for m in modules)), None)
    if framework is None:
        return
    function, scopes = "", Nesting("")
    groups: dict[str, str] = {}
    for capture, node, match in source.matches(_PATTERNS):
        if capture == "function":
            function, groups = source.text(match["name"]), {}
            continue
        if capture == "assigned":
            if prefix := _prefix(source, match["value"], groups):
                groups[source.text(match["name"])] = prefix
            continue
        callee, given = match["callee"], arguments(node)
        verb, scope = source.field(callee, "field"), scopes.around(node)
        path = source.string(given[0]) if len(given) > 1 else None
        if path is None:
            prefix = next(filter(None, (_prefix(source, each, groups) for each in given)), scope)
            if prefix and given and (name := source.name(callee)):
                outline.mounts.append(Mount(function, prefix, source.reference(name)))
            continue
        base = join_route(scope, _prefix(source, callee.child_by_field_name("operand"), groups))
        if verb == "Route" and given[1].type == "func_literal":
            scopes.enter(given[1], join_route(base, path))
        elif verb in ("Route", "Mount"):
            if name := source.name(given[1].child_by_field_name("function") or given[1]):
                outline.mounts.append(Mount(function, join_route(base, path), source.reference(name)))
        elif (found := _method_and_path(source, verb, path, given, framework)) and given[-1].type not in _NOT_HANDLERS:
            name = _handler(source, given[-1])
            route = Route(join_route(base, found[1]), found[0], framework, line(node), name)
            outline.endpoints.append(Endpoint(route, function, source.reference(name)))


def _method_and_path(source: Source, verb: str, path: str, given: list[Node], framework: str) -> tuple[str, str] | None:
    method = verb.upper()
    if verb in ("Handle", "HandleFunc", "Method", "MethodFunc"):
        method, _, path = (f"{path} {source.string(given[1])}" if path in _VERBS else path).rpartition(" ")
        method = method or "ANY"
    elif framework == "net/http":
        return None
    is_path = path.startswith("/") or verb.isupper() or (not path and verb != "Get")
    return (method, path) if method in _VERBS and is_path else None


def _prefix(source: Source, node: Node | None, groups: dict[str, str]) -> str:
    """That of a variable, or of a chain such as `api.Group("/users").Use(auth)`."""
    path = ""
    while node and node.type == "call_expression" and (callee := node.child_by_field_name("function")):
        verb = source.field(callee, "field")
        if verb in ("Group", "PathPrefix"):
            path = join_route(source.string(next(iter(arguments(node)), None)) or "", path)
        elif verb not in ("Use", "With", "Subrouter"):
            return path
        node = callee.child_by_field_name("operand")
    return join_route(groups.get(source.name(node), ""), path)


def _handler(source: Source, node: Node) -> str:
    """The name in `h.List`, `list(db)` or `http.HandlerFunc(list)`."""
    callee = source.name(node.child_by_field_name("function"))
    if callee.endswith(("HandlerFunc", "WrapF", "WrapH")):
        return source.name(next(iter(children(node.child_by_field_name("arguments"))), None))
    return callee or source.name(node)
