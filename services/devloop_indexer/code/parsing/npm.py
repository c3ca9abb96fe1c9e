"""package.json, the lists of workspaces, and tsconfig.json."""

import re
from typing import Any

import msgspec

from devloop_indexer.code.outline import CompilerConfig, Manifest, Outline, Surface
from devloop_indexer.code.parsing.manifests import package, table, texts

_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT = re.compile(_STRING + r"|//.*|/\*[\s\S]*?(?:\*/|\Z)")
_LAST_COMMA = re.compile(_STRING + r"|,(?=\s*[}\]])")
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_MAIN = ("source", "module", "main", "types", "typings")


def outline_package(path: str, text: str) -> Outline:
    data = _loads(text)
    given = data or {}
    needed = {name: version for key in _DEPENDENCIES for name, version in table(given, key).items()}
    linked = [name for name, version in needed.items() if str(version).startswith(("workspace:", "file:", "link:"))]
    exports = given.get("exports")
    subpaths = exports if any(key.startswith(".") for key in table(exports)) else {".": exports}
    entries = {key: _leaves(value) for key, value in (table(subpaths) | table(given, "imports")).items()}
    entries["."] = entries.get(".", []) + [each for key in _MAIN for each in texts(given.get(key))]
    workspaces = texts(table(given, "workspaces").get("packages") or given.get("workspaces"))
    manifest = Manifest(package(path, "npm", given.get("name"), needed), tuple(linked), entries)
    return Outline(data is None, surface=Surface(manifest=manifest, workspaces=workspaces))


def outline_workspaces(path: str, text: str) -> Outline:
    """pnpm-workspace.yaml and lerna.json, which is YAML too."""
    import yaml

    try:
        data = _loads(text) or yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return Outline(has_syntax_errors=True)
    listed = [each for each in texts(table(data).get("packages")) if each.isprintable()]
    return Outline(surface=Surface(workspaces=listed))


def outline_compiler_config(path: str, text: str) -> Outline:
    if (data := _loads(text)) is None:
        return Outline(has_syntax_errors=True)
    options = table(data, "compilerOptions")
    paths = {key: texts(value) for key, value in table(options, "paths").items()} if "paths" in options else None
    base_url = next(iter(texts(options.get("baseUrl"))), None)
    return Outline(surface=Surface(compiler=CompilerConfig(tuple(texts(data.get("extends"))), base_url, paths)))


def _loads(text: str) -> dict[str, Any] | None:
    """JSON that may have comments and trailing commas."""
    try:
        return msgspec.json.decode(_LAST_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text)), type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError):
        return None


def _leaves(value: object) -> list[str]:
    """The files under every condition of an export, in order, with declarations last."""
    leaves, waiting = [], [value]
    while waiting:
        each = waiting.pop()
        if isinstance(each, str):
            leaves.append(each)
        elif isinstance(each, dict | list):
            waiting += reversed(each.values() if isinstance(each, dict) else each)
    return sorted(leaves, key=lambda leaf: ".d." in leaf)
