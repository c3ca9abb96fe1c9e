"""Command lines that run given test files. They are only printed, never run."""

import re
import shlex
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from posixpath import dirname, join, normpath, relpath

from msgspec import Struct

from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.languages import SCRIPTS
from devloop_indexer.code.model import File

Runner = tuple[str, str]
"""Its name, and the folder to run it in."""

_BY_IMPORT = {"@playwright/test": "playwright", "vitest": "vitest", "@jest/globals": "jest", "node:test": "node"}
_BY_DEPENDENCY = {"@vue/cli-plugin-unit-jest": "vue-cli", "vitest": "vitest", "jest": "jest", "mocha": "mocha"}
_STARTS = {
    "pytest": "python -m pytest",
    "unittest": "python -m unittest",
    "go": "go test",
    "playwright": "npx --no -- playwright test",
    "vitest": "npx --no -- vitest run",
    "jest": "npx --no -- jest --runTestsByPath",
    "vue-cli": "npx --no -- vue-cli-service test:unit",
    "mocha": "npx --no -- mocha",
    "node": "node --test",
}


class Command(Struct, frozen=True):
    runner: str
    folder: str
    arguments: tuple[str, ...]
    line: str
    """For a POSIX shell at the top of the repository."""
    tests: tuple[str, ...]


def commands_for(analysis: Analysis, tests: Sequence[str]) -> tuple[Command, ...]:
    """One for each runner and package. A test whose runner is not clear is in none."""
    groups = defaultdict(list)
    for path in tests:
        if runner := _runner(analysis, analysis.files[path]):
            groups[runner].append(path)
    commands = []
    for (name, folder), paths in groups.items():
        arguments = _arguments(name, [relpath(path, folder) for path in paths])
        line = shlex.join(arguments)
        line = line if folder == "." else f"(cd {shlex.quote(f'./{folder}')} && {line})"
        commands.append(Command(name, folder, tuple(arguments), line, tuple(paths)))
    return tuple(commands)


def _runner(analysis: Analysis, file: File) -> Runner | None:
    above = [
        package
        for folder in PurePosixPath(file.path).parents
        for package in analysis.packages
        if package.path == str(folder)
    ]
    homes = {package.ecosystem: package.path for package in reversed(above)}
    imported = {each.text for each in file.imports}
    if file.language == "python":
        declared = {name for package in above for name in package.dependencies} | imported
        if "pytest" in declared or re.search(r"^(async )?def test", analysis.text(file.path), re.MULTILINE):
            return "pytest", homes.get("python", ".")
        if any(name.partition(".")[0] == "unittest" for name in imported):
            return "unittest", homes.get("python", ".")
    elif file.language == "go" and "go" in homes:
        return "go", homes["go"]
    elif file.language == "java":
        return next(((tool, home) for tool, home in homes.items() if tool in {"maven", "gradle"}), None)
    elif file.language in SCRIPTS:
        return _script_runner(file, imported, [(each.path, each.dependencies) for each in above])
    return None


def _script_runner(file: File, imported: set[str], above: list[tuple[str, tuple[str, ...]]]) -> Runner | None:
    for module, name in _BY_IMPORT.items():
        if module in imported:
            return name, next((folder for folder, needs in above if module in needs), above[0][0] if above else ".")
    if re.search(r"(^|/)(e2e|cypress)/|\.(cy|e2e)\.", file.path):
        return None
    for folder, needs in above:
        if names := [name for module, name in _BY_DEPENDENCY.items() if module in needs]:
            return (names[0], folder) if len(names) == 1 or names[0] == "vue-cli" else None
    return None


def _arguments(name: str, paths: list[str]) -> list[str]:
    classes = list(dict.fromkeys(PurePosixPath(path).stem for path in paths))
    if name == "maven":
        return ["mvn", "test", f"-Dtest={','.join(classes)}"]
    if name == "gradle":
        return ["gradle", "test", *(f"--tests={each}" for each in classes)]
    if name == "go":
        paths = [join(".", dirname(path)) for path in paths]
    # A file's name must not be read as an option, or as pytest's file of arguments.
    targets = (f"./{normpath(path)}" if path.startswith(("-", "@")) else path for path in paths)
    return [*_STARTS[name].split(), *dict.fromkeys(targets)]
