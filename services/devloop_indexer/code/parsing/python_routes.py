"""Python: the routes of Flask, FastAPI, Litestar and Django."""

import re

from tree_sitter import Node

from devloop_indexer.code.model import Route
from devloop_indexer.code.outline import Endpoint, Mount, Outline, Reference, join_route
from devloop_indexer.code.parsing.syntax import Nesting, Source, arguments, children, line

_PATTERNS = """
(class_definition name: (_) @name) @class
(decorated_definition (decorator (call) @call) definition: (function_definition name: (_) @name)) @decorated
(assignment left: (identifier) @name right: [(call) (string) (list) (tuple)] @value) @assigned
(function_definition name: (_) @name body: (block (return_statement (call) @value))) @returned
(call function: [(identifier) @name (attribute attribute: (_) @name)]
  (#any-of? @name "include_router" "register_blueprint" "add_url_rule" "add_api_route" "register"
                  "path" "re_path" "url")) @called
"""
_VERBS = {"get", "post", "put", "patch", "delete", "head", "options", "websocket"}
_HAS_ROUTES = re.compile(
    r"@(\w+\.)*(get|post|put|patch|delete|head|options|websocket|route|api_route)\("
    r"|include_router|register_blueprint|add_url_rule|add_api_route|urlpatterns|Router\(|Blueprint\("
)
_URLS = "urlpatterns"
_LONGEST_PATH = 2000


class _Call:
    def __init__(self, source: Source, node: Node) -> None:
        self.node = node
        self.receiver, _, self.name = source.name(node.child_by_field_name("function")).rpartition(".")
        given = arguments(node)
        self._positional = [each for each in given if each.type != "keyword_argument"]
        self._named = {source.field(each, "name"): each.child_by_field_name("value") for each in given}

    def argument(self, position: int | None, *names: str) -> Node | None:
        if position is not None and position < len(self._positional):
            return self._positional[position]
        return next((self._named[name] for name in names if name in self._named), None)


def read_routes(source: Source, outline: Outline) -> None:
    if _HAS_ROUTES.search(source.code):
        _Reader(source, outline).read()
        routers = [each.router for each in outline.endpoints] + [each.router for each in outline.mounts]
        outline.imported_routers = {name: found for name in routers if (found := source.reference(name)).source}


class _Reader:
    def __init__(self, source: Source, outline: Outline) -> None:
        self._source, self._outline = source, outline
        self._libraries = {each.text.partition(".")[0] for each in outline.imports}
        self._constants: dict[str, str] = {}
        self._classes, self._lists, self._included = Nesting(""), Nesting(_URLS), Nesting("")

    def read(self) -> None:
        for capture, node, match in self._source.matches(_PATTERNS):
            name = self._source.text(match["name"])
            if capture == "class":
                self._classes.enter(node, name)
            elif capture == "decorated":
                self._decorator(_Call(self._source, match["call"]), name, self._classes.around(node))
            elif capture == "assigned":
                self._assignment(name, match["value"])
            elif capture == "returned":
                self._router(name, _Call(self._source, match["value"]))
            elif name not in ("path", "re_path", "url", "register"):
                self._registration(_Call(self._source, node))
            elif _URLS in self._source.code:
                self._django(_Call(self._source, node))

    def _path(self, node: Node | None) -> str:
        """With this file's constants filled in. Any other name is left as `${name}`."""
        if node is None or node.type != "string":
            name = self._source.name(node)
            return self._constants.get(name, f"${{{name}}}") if name and name != "None" else ""
        parts = [self._piece(part) for part in children(node)[1:-1]]
        # Constants that each hold the last one twice would double in length at every step.
        return "".join(parts) if sum(map(len, parts)) < _LONGEST_PATH else self._source.text(node)

    def _piece(self, part: Node) -> str:
        if part.type == "interpolation":
            return self._path(part.child_by_field_name("expression"))
        return self._source.text(part).replace("{{", "{").replace("}}", "}")

    def _paths(self, node: Node | None) -> list[str]:
        return [self._path(each) for each in children(node)] if node and node.type == "list" else [self._path(node)]

    def _assignment(self, name: str, value: Node) -> None:
        if value.type == "string":
            if not (owner := self._classes.around(value)):
                self._constants[name] = self._path(value)
            elif name == "path":
                self._outline.bases.setdefault(owner, self._path(value))
        elif value.type != "call":
            self._lists.enter(value, name)
            if "litestar" in self._libraries:
                self._mount_all(name, value)
        else:
            self._router(name, _Call(self._source, value))

    def _router(self, name: str, call: _Call) -> None:
        if call.name in ("APIRouter", "Blueprint"):
            self._outline.bases[name] = self._path(call.argument(None, "prefix", "url_prefix"))
        elif call.name == "Router" and (handlers := call.argument(None, "route_handlers")):
            self._outline.bases[name] = self._path(call.argument(0, "path"))
            self._mount_all(name, handlers)

    def _mount_all(self, router: str, handlers: Node) -> None:
        waiting = [handlers]
        while waiting:
            if (node := waiting.pop()).type in ("list", "tuple", "list_splat", "parenthesized_expression"):
                waiting += children(node)
            elif node.type == "call":
                waiting += children(node)[:1]
            # The grammar reads `[*a.b]` as an attribute of `*a`.
            elif node.type in ("identifier", "attribute"):
                name = self._source.text(node).lstrip("*")
                self._outline.mounts.append(Mount(router, "", self._source.reference(name)))

    def _decorator(self, call: _Call, function: str, owner: str) -> None:
        if call.name not in _VERBS and call.name not in ("route", "api_route"):
            return
        paths = self._paths(given := call.argument(0, "path", "rule"))
        if self._source.reference(call.receiver or call.name).source.startswith("litestar"):
            self._add(call, paths, "litestar", owner or function, function)
        elif call.receiver and given and all(path[:1] in ("/", "$", "") for path in paths):
            known = (name for name in ("fastapi", "flask", "sanic", "quart") if name in self._libraries)
            self._add(call, paths, next(known, "flask" if call.name == "route" else "fastapi"), call.receiver, function)

    def _add(self, call: _Call, paths: list[str], framework: str, router: str, handler: str) -> None:
        listed = self._source.strings(call.argument(None, "methods", "http_method"))
        reference = self._source.reference(handler)
        self._outline.endpoints += [
            Endpoint(Route(path, method.upper(), framework, line(call.node), handler), router, reference)
            for path in paths
            for method in ([call.name] if call.name in _VERBS else listed or ["GET"])
        ]

    def _registration(self, call: _Call) -> None:
        if call.name.startswith("add_"):
            is_flask = call.name == "add_url_rule"
            view = self._view(call.argument(2, "view_func") if is_flask else call.argument(1, "endpoint"))
            paths = self._paths(call.argument(0, "rule", "path"))
            self._add(call, paths, "flask" if is_flask else "fastapi", call.receiver, view)
        elif child := self._source.name(call.argument(0, "router", "blueprint")):
            prefix = self._path(call.argument(None, "prefix", "url_prefix"))
            replaces_base = bool(prefix) and call.name == "register_blueprint"
            self._outline.mounts.append(Mount(call.receiver, prefix, self._source.reference(child), replaces_base))

    def _view(self, node: Node | None) -> str:
        """The name in `view`, `View.as_view()` or `login_required(view)`."""
        while node and node.type == "call":
            call = _Call(self._source, node)
            if call.name == "as_view":
                return call.receiver
            node = call.argument(0)
        return self._source.name(node)

    def _django(self, call: _Call) -> None:
        view = call.argument(1, "view", "viewset")
        is_viewset = call.name == "register"
        if view is None or (is_viewset and "router" not in call.receiver.lower()):
            return
        pattern = self._path(call.argument(0, "route", "prefix")).removeprefix("^").removesuffix("$")
        path, router = join_route(self._included.around(call.node), pattern), self._lists.around(call.node)
        if view.type == "call" and (inner := _Call(self._source, view)).name == "include":
            self._included.enter(view, path)
            if child := self._included_urls(inner.argument(0)):
                self._outline.mounts.append(Mount(router, path, child))
            return
        if is_viewset and f"include({call.receiver}.urls" in self._source.code:
            router = call.receiver
        route = Route(path, "ANY", "django", line(call.node), name := self._view(view))
        self._outline.endpoints.append(Endpoint(route, router, self._source.reference(name)))

    def _included_urls(self, node: Node | None) -> Reference | None:
        node = next(iter(children(node)), None) if node and node.type == "tuple" else node
        if module := self._source.string(node):
            return Reference(module, _URLS)
        if not (name := self._source.name(node)):
            return None
        is_module = name.partition(".")[0] in self._source.bindings and not name.endswith("patterns")
        return self._source.reference(f"{name}.{_URLS}" if is_module else name.removesuffix(".urls"))
