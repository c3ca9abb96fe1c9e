"""The manifests of Python, Go, Maven and Gradle packages."""

import re
from collections.abc import Iterable
from posixpath import basename, dirname
from typing import Any

from devloop_indexer.code.model import Ecosystem, Package
from devloop_indexer.code.outline import Manifest, Outline, Surface

_FRAMEWORKS = {
    "npm": {name: name for name in ("react", "vue", "next", "nuxt", "svelte", "express", "fastify", "koa", "hono")}
    | {name: name for name in ("vue-router", "react-router", "react-native", "electron", "vite", "webpack")}
    | {name: name for name in ("jest", "vitest", "mocha", "cypress")}
    | {"react-router-dom": "react-router", "@nestjs/core": "nest", "@angular/core": "angular"}
    | {"@playwright/test": "playwright", "@vue/cli-service": "vue-cli", "@vue/cli-plugin-unit-jest": "jest"},
    "python": {name: name for name in ("django", "flask", "fastapi", "litestar", "sanic", "celery", "pytest")},
}
GO_ROUTERS = {
    "github.com/gin-gonic/gin": "gin",
    "github.com/go-chi/chi": "chi",
    "github.com/labstack/echo": "echo",
    "github.com/gofiber/fiber": "fiber",
    "github.com/gorilla/mux": "gorilla",
}
_FRAMEWORK_PREFIXES = GO_ROUTERS | {
    "org.springframework": "spring",
    "io.quarkus": "quarkus",
    "org.junit": "junit",
    "junit:": "junit",
}
_REQUIREMENT = re.compile(r"[ \t]*([A-Za-z0-9][\w.-]*+)(?![+:/])")


def package(path: str, ecosystem: Ecosystem, name: object, dependencies: Iterable[str]) -> Package:
    """A package without a name goes by its folder's, which for the root only the linker knows."""
    needed = tuple(sorted(set(dependencies)))
    frameworks = {found for each in needed if (found := _FRAMEWORKS.get(ecosystem, {}).get(each))}
    frameworks |= {found for start, found in _FRAMEWORK_PREFIXES.items() if any(d.startswith(start) for d in needed)}
    title = name if name and isinstance(name, str) else basename(dirname(path))
    return Package(title, dirname(path) or ".", ecosystem, path, needed, tuple(sorted(frameworks)))


def table(value: object, *keys: str) -> dict[str, Any]:
    """The mapping under these keys; empty if the file has something else there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def texts(value: object) -> list[str]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def outline_pyproject(path: str, text: str) -> Outline:
    import tomllib

    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError):
        return _outline(path, "python", None, (), broken=True)
    project, poetry = table(data, "project"), table(data, "tool", "poetry")
    groups = table(project, "optional-dependencies") | table(data, "dependency-groups")
    written = [each for group in (project.get("dependencies"), *groups.values()) for each in texts(group)]
    for holder in (poetry, *table(poetry, "group").values()):
        written += [name for name in table(holder, "dependencies") if name != "python"]
    return _outline(path, "python", project.get("name") or poetry.get("name"), _requirements(written))


def outline_requirements(path: str, text: str) -> Outline:
    return _outline(path, "python", None, _requirements(text.split("\n")))


def outline_setup(path: str, text: str) -> Outline:
    call = text.partition("setup(")[2]
    name = re.search(r"""\bname\s*=\s*["']([\w.-]+)""", call)
    listed = re.split(r"\]\s*[,)]", call.partition("install_requires")[2], maxsplit=1)[0]
    return _outline(path, "python", name and name[1], _requirements(re.findall(r"""["']([^"'\n]+)["']""", listed)))


def outline_go_module(path: str, text: str) -> Outline:
    name = re.search(r'^module[ \t]+"?([^\s"]+)', text, re.MULTILINE)
    return _outline(
        path, "go", name and name[1], re.findall(r"^(?:require)?[ \t]+(\S+) v\S+[ \t]*$", text, re.MULTILINE)
    )


def outline_pom(path: str, text: str) -> Outline:
    from xml.etree import ElementTree

    try:
        project = ElementTree.fromstring(text)
    except (ElementTree.ParseError, ValueError):
        return _outline(path, "maven", None, (), broken=True)
    needed = [*project.findall("{*}parent"), *project.findall("{*}dependencies/{*}dependency")]
    names = [f"{each.findtext('{*}groupId')}:{each.findtext('{*}artifactId')}" for each in needed]
    return _outline(path, "maven", project.findtext("{*}artifactId"), names)


def outline_gradle(path: str, text: str) -> Outline:
    return _outline(path, "gradle", None, re.findall(r"""["']([\w-]+\.[\w.-]+:[\w.-]+)[:"']""", text))


def _requirements(lines: Iterable[str]) -> list[str]:
    return [found[1].lower().replace("_", "-") for line in lines if (found := _REQUIREMENT.match(line))]


def _outline(path: str, ecosystem: Ecosystem, name: object, needed: Iterable[str], *, broken: bool = False) -> Outline:
    return Outline(broken, surface=Surface(manifest=Manifest(package(path, ecosystem, name, needed))))
