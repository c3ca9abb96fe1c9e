"""Which reader a file gets. Each is imported, with its grammar, only when a file needs it."""

import re
from importlib import import_module
from posixpath import basename

from devloop_indexer.code.languages import language_of
from devloop_indexer.code.outline import Outline

_BY_LANGUAGE = {
    "typescript": ("scripts", "outline_script"),
    "javascript": ("scripts", "outline_script"),
    "vue": ("vue", "outline_vue"),
    "python": ("python", "outline_python"),
    "go": ("go", "outline_go"),
    "java": ("java", "outline_java"),
    "markdown": ("markdown", "outline_markdown"),
    "mermaid": ("markdown", "outline_mermaid"),
}
_BY_NAME = {
    "package.json": ("npm", "outline_package"),
    "pnpm-workspace.yaml": ("npm", "outline_workspaces"),
    "lerna.json": ("npm", "outline_workspaces"),
    "pyproject.toml": ("manifests", "outline_pyproject"),
    "requirements.txt": ("manifests", "outline_requirements"),
    "go.mod": ("manifests", "outline_go_module"),
    "pom.xml": ("manifests", "outline_pom"),
    "build.gradle": ("manifests", "outline_gradle"),
    "build.gradle.kts": ("manifests", "outline_gradle"),
}
_COMPILER_CONFIG = re.compile(r"[tj]sconfig.*\.json$")


def outline_of(path: str, text: str) -> Outline:
    name, language = basename(path), language_of(path)
    reader = _BY_NAME.get(name) or _BY_LANGUAGE.get(language)
    # A file of any name can be the base that a tsconfig extends.
    if not reader and language == "json" and (_COMPILER_CONFIG.search(path) or '"compilerOptions"' in text[:2000]):
        reader = ("npm", "outline_compiler_config")
    outline = _read(*reader, path, text) if reader else Outline()
    if name == "setup.py" and ("setuptools" in text or "distutils" in text):
        outline.surface.manifest = _read("manifests", "outline_setup", path, text).surface.manifest
    return outline


def _read(module: str, function: str, path: str, text: str) -> Outline:
    outline: Outline = getattr(import_module(f"{__package__}.{module}"), function)(path, text)
    return outline
