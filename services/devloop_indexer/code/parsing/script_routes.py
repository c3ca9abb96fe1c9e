"""JavaScript and TypeScript: the routes of vue-router, React Router, Express and Nest."""

import re

from tree_sitter import Node

from devloop_indexer.code.model import Route
from devloop_indexer.code.outline import Endpoint, Mount, Outline, Reference, join_route
from devloop_indexer.code.parsing.script_modules import called_module, properties
from devloop_indexer.code.parsing.syntax import Nesting, Source, arguments, children, line

_VERBS = ("get", "post", "put", "patch", "delete", "head", "options", "all")
_OBJECTS = '(object (pair key: (_) @key (#match? @key "^.?(path|index).?$"))) @object'
_ELEMENTS = """
(jsx_element open_tag: (jsx_opening_element name: (identifier) @tag (#match? @tag "Route$")) @opening) @element
(jsx_self_closing_element name: (identifier) @tag (#match? @tag "Route$")) @element
"""
_CALLS = f"""
(variable_declarator name: (identifier) @name value: [(call_expression) (new_expression)] @value) @made
(call_expression function: (member_expression
  object: (_) @receiver property: (_) @verb (#match? @verb "^(use|{"|".join(_VERBS)})$"))) @call
"""
_DECORATORS = """
(decorator (call_expression function: (identifier) @name) @call) @decorator
(method_definition name: (_) @name) @method
"""
_HAS_PAGES = re.compile(r"\b(components?|element|Component|lazy|loadComponent)\b['\"]?\s*[:(]")
_HAS_CALLS = re.compile(rf"\.(use\(|route\(|({'|'.join(_VERBS)})\(\s*['\"`][/*])")
_VIEWS = ("component", "element", "Component", "lazy", "loadComponent", "components", "render")
_LOADED = re.compile(r"""\b(?:import|require)\(\s*(?:/\*[^*]*\*/\s*)?\[?['"`]([^'"`]+)""")
_TAG = re.compile(r"<([A-Z][\w.]*)")
_ROUTER_MAKER = re.compile(r"(new )?(express|[fF]astify|Hono|Koa|([\w.]+|require\(.express.\))\.Router|Router)(\(|<|$)")
_ROUTER_NAME = re.compile(r"(^|\.)(app|server|fastify|routes?|\w*[rR]outer)$")
_SERVERS = {"fastify": "fastify", "hono": "hono", "koa": "koa", "koa-router": "koa", "@koa/router": "koa"}


def read_routes(source: Source, outline: Outline) -> None:
    modules = {each.text for each in outline.imports}
    if "path" in source.code and _HAS_PAGES.search(source.code):
        _page_objects(source, outline, modules)
    if source.grammar != "typescript" and "Route" in source.code:
        _page_elements(source, outline)
    if "@Controller" in source.code:
        _controllers(source, outline)
    if _HAS_CALLS.search(source.code):
        _server_calls(source, outline, next((_SERVERS[name] for name in _SERVERS if name in modules), "express"))


def _page_objects(source: Source, outline: Outline, modules: set[str]) -> None:
    parents = Nesting("")
    is_react = any(name.startswith("react") for name in modules)
    for _, node, match in source.matches(_OBJECTS):
        fields = properties(source, node)
        if "path" in fields and "index" in source.text(match["key"]):
            continue
        view = next((fields[key] for key in _VIEWS[:-1] if key in fields), None)
        is_group = "children" in fields and _HAS_PAGES.search(source.text(fields["children"]))
        if (path := _page_path(source, fields, parents.around(node))) is None or source.string(view) is not None:
            continue
        if view or is_group or ("redirect" in fields and outline.endpoints):
            parents.enter(node, path)
            framework = "react-router" if is_react or fields.keys() & {"element", "Component"} else "vue-router"
            if view or not is_group:
                _add_page(source, outline, node, path, view, "angular" if "@angular/router" in modules else framework)


def _page_elements(source: Source, outline: Outline) -> None:
    parents = Nesting("")
    for _, node, match in source.matches(_ELEMENTS):
        attributes = [children(part) for part in children(match.get("opening", node)) if part.type == "jsx_attribute"]
        fields = {source.text(parts[0]): _unbraced(parts[-1]) for parts in attributes if parts}
        if (path := _page_path(source, fields, parents.around(node))) is not None:
            parents.enter(node, path)
            view = next((fields[key] for key in _VIEWS if key in fields), None)
            _add_page(source, outline, node, path, view, "react-router")


def _unbraced(node: Node) -> Node:
    return next(iter(children(node)), node) if node.type == "jsx_expression" else node


def _page_path(source: Source, fields: dict[str, Node], parent: str) -> str | None:
    if "path" not in fields:
        return parent if source.text(fields.get("index")) in ("true", "index") else None
    path = source.string(fields["path"])
    return path if path is None or path.startswith("/") else join_route(parent, path)


def _add_page(source: Source, outline: Outline, node: Node, path: str, view: Node | None, framework: str) -> None:
    written = source.text(view)
    # The last tag is the page: those before it are guards and layouts.
    name = source.name(view) or next(reversed(_TAG.findall(written)), "")
    loaded = _LOADED.search(written)
    handler = Reference(loaded[1], "default") if loaded else source.reference(name) if name else None
    outline.endpoints.append(Endpoint(Route(path, "PAGE", framework, line(node), name), "", handler))


def _controllers(source: Source, outline: Outline) -> None:
    prefix = ""
    waiting: list[tuple[str, str, int]] = []
    for capture, node, match in source.matches(_DECORATORS):
        name = source.text(match["name"])
        if capture == "method":
            outline.endpoints += [Endpoint(Route(path, verb, "nest", at, name)) for path, verb, at in waiting]
            waiting = []
            continue
        first = next(iter(arguments(match["call"])), None)
        paths = source.strings(properties(source, first).get("path") if first and first.type == "object" else first)
        if name == "Controller":
            prefix = paths[0] if paths else ""
        elif name.lower() in _VERBS:
            waiting += [(join_route(prefix, path), _method(name), line(node)) for path in paths or [""]]


def _server_calls(source: Source, outline: Outline, framework: str) -> None:
    made = set()
    for capture, node, match in source.matches(_CALLS):
        if capture == "made":
            if _ROUTER_MAKER.match(source.text(match["value"])):
                made.add(name := source.text(match["name"]))
                for options in arguments(match["value"]):
                    if base := source.string(properties(source, options).get("prefix")):
                        outline.bases[name] = base
            continue
        router, chained = _chain(source, match["receiver"])
        if not (given := arguments(node)) or not (router in made or _ROUTER_NAME.search(router)):
            continue
        verb, path = source.text(match["verb"]), source.string(given[0])
        if verb == "use":
            if child := _mounted(source, given[-1]):
                outline.mounts.append(Mount(router, path or "", child))
        elif chained is not None or (path and path[0] in "/*" and len(given) > 1 and given[-1].type != "object"):
            name = source.name(given[-1])
            route = Route(chained or path or "", _method(verb), framework, line(match["verb"]), name)
            outline.endpoints.append(Endpoint(route, router, source.reference(name) if name else None))


def _chain(source: Source, node: Node) -> tuple[str, str | None]:
    """The name at the start of a chain of calls, and the path of a `.route(path)` along it."""
    path = None
    while node.type == "call_expression" and (callee := node.child_by_field_name("function")):
        if (inner := callee.child_by_field_name("object")) is None:
            break
        if path is None and source.field(callee, "property") == "route":
            path = source.string(next(iter(arguments(node)), None))
        node = inner
    return source.name(node), path


def _mounted(source: Source, node: Node) -> Reference | None:
    if specifier := called_module(source, node):
        return Reference(specifier, "")
    name = source.name(node)
    if node.type == "call_expression" and (callee := source.field(node, "function")).endswith(".routes"):
        name = callee.removesuffix(".routes")
    return source.reference(name) if name else None


def _method(verb: str) -> str:
    return "ANY" if verb.lower() == "all" else verb.upper()
