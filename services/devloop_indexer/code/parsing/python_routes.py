"""Python: the routes of Flask, FastAPI, Litestar and Django."""

import re

from tree_sitter import Node

from devloop_indexer.code.model import Route
from devloop_indexer.code.outline import Endpoint, Mount, Outline, Reference, join_route
from devloop_indexer.code.parsing.syntax import Nesting, Source, arguments, children, line

_PATTERNS = """
(class_definition name: (_) @name) @class
(decorated_definition (decorator (call) @call) definition: (function_definition name: (_) @name)) @decorated
(assignment left: (identifier) @name right: [(call) (string)] @value) @assigned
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
    if not _HAS_ROUTES.search(source.code):
        return
    libraries = {each.text.partition(".")[0] for each in outline.imports}
    framework = next((name for name in ("fastapi", "flask", "sanic", "quart") if name in libraries), "")
    classes, included = Nesting(""), Nesting("")
    for capture, node, match in source.matches(_PATTERNS):
        name = source.text(match["name"])
        if capture == "class":
            classes.enter(node, name)
        elif capture == "decorated":
            _decorator(source, outline, _Call(source, match["call"]), name, classes.around(node), framework)
        elif capture == "assigned" and match["value"].type == "call":
            _router(source, outline, _Call(source, match["value"]), name)
        elif capture == "assigned":
            if name == "path" and classes.around(node):
                outline.bases.setdefault(classes.around(node), source.string(match["value"]) or "")
        elif name in ("path", "re_path", "url", "register"):
            if _URLS in source.code:
                _django(source, outline, _Call(source, node), included)
        else:
            _registration(source, outline, _Call(source, node))
    routers = [each.router for each in outline.endpoints] + [each.router for each in outline.mounts]
    outline.imported_routers = {name: found for name in routers if (found := source.reference(name)).source}


def _decorator(source: Source, outline: Outline, call: _Call, function: str, owner: str, framework: str) -> None:
    if call.name not in _VERBS and call.name not in ("route", "api_route"):
        return
    given = call.argument(0, "path", "rule")
    paths = source.strings(given)
    if source.reference(call.receiver or call.name).source.startswith("litestar"):
        _add(source, outline, call, paths or [_unknown(source, given)], "litestar", owner or function, function)
    elif call.receiver and paths and paths[0][:1] in ("/", ""):
        framework = framework or ("flask" if call.name == "route" else "fastapi")
        _add(source, outline, call, paths, framework, call.receiver, function)


def _add(
    source: Source, outline: Outline, call: _Call, paths: list[str], framework: str, router: str, handler: str
) -> None:
    listed = source.strings(call.argument(None, "methods", "http_method"))
    outline.endpoints += [
        Endpoint(Route(path, method.upper(), framework, line(call.node), handler), router, source.reference(handler))
        for path in paths
        for method in ([call.name] if call.name in _VERBS else listed or ["GET"])
    ]


def _unknown(source: Source, node: Node | None) -> str:
    """A prefix as written, or the name of the setting that holds it."""
    text = source.string(node)
    return text if text is not None else f"${{{name}}}" if (name := source.name(node)) else ""


def _router(source: Source, outline: Outline, call: _Call, name: str) -> None:
    if call.name in ("APIRouter", "Blueprint"):
        outline.bases[name] = _unknown(source, call.argument(None, "prefix", "url_prefix"))
    elif call.name == "Router" and (handlers := call.argument(None, "route_handlers")):
        outline.bases[name] = _unknown(source, call.argument(0, "path"))
        outline.mounts += [Mount(name, "", source.reference(source.name(each))) for each in children(handlers)]


def _registration(source: Source, outline: Outline, call: _Call) -> None:
    if call.name.startswith("add_"):
        is_flask = call.name == "add_url_rule"
        view = _view(source, call.argument(2, "view_func") if is_flask else call.argument(1, "endpoint"))
        paths = source.strings(call.argument(0, "rule", "path"))
        _add(source, outline, call, paths, "flask" if is_flask else "fastapi", call.receiver, view)
    elif child := source.name(call.argument(0, "router", "blueprint")):
        prefix = _unknown(source, call.argument(None, "prefix", "url_prefix"))
        replaces_base = bool(prefix) and call.name == "register_blueprint"
        outline.mounts.append(Mount(call.receiver, prefix, source.reference(child), replaces_base))


def _view(source: Source, node: Node | None) -> str:
    """The name in `view`, `View.as_view()` or `login_required(view)`."""
    while node and node.type == "call":
        call = _Call(source, node)
        if call.name == "as_view":
            return call.receiver
        node = call.argument(0)
    return source.name(node)


def _django(source: Source, outline: Outline, call: _Call, included: Nesting[str]) -> None:
    pattern, view = source.string(call.argument(0, "route", "prefix")), call.argument(1, "view", "viewset")
    if pattern is None or view is None or (call.name == "register" and "router" not in call.receiver.lower()):
        return
    path = join_route(included.around(call.node), pattern.removeprefix("^").removesuffix("$"))
    if view.type == "call" and (inner := _Call(source, view)).name == "include":
        included.enter(view, path)
        target = inner.argument(0)
        target = next(iter(children(target)), None) if target and target.type == "tuple" else target
        if module := source.string(target):
            outline.mounts.append(Mount(_URLS, path, Reference(module, _URLS)))
        elif name := source.name(target):
            is_module = name.partition(".")[0] in source.bindings and not name.endswith("patterns")
            child = f"{name}.{_URLS}" if is_module else name.removesuffix(".urls")
            outline.mounts.append(Mount(_URLS, path, source.reference(child)))
        return
    name = _view(source, view)
    router = call.receiver if call.name == "register" else _URLS
    if router != _URLS and f"include({router}.urls" not in source.code:
        router = _URLS
    route = Route(path, "ANY", "django", line(call.node), name)
    outline.endpoints.append(Endpoint(route, router, source.reference(name)))
