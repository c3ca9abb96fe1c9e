"""What a path says of a file: its language, and whether it is a test."""

import re
from posixpath import basename, splitext

_SUFFIXES = {
    "typescript": "ts tsx mts cts",
    "javascript": "js jsx mjs cjs",
    "vue": "vue",
    "python": "py pyi",
    "go": "go",
    "java": "java",
    "markdown": "md mdx markdown",
    "mermaid": "mmd mermaid",
    "css": "css scss sass less styl",
    "html": "html htm",
    "json": "json jsonc json5",
    "yaml": "yaml yml",
    "toml": "toml",
    "xml": "xml",
    "svg": "svg",
    "properties": "properties ini cfg",
    "gettext": "po pot",
    "sql": "sql",
    "shell": "sh bash zsh",
    "c": "c h",
    "c++": "cc cpp cxx hpp",
    "c#": "cs",
    "kotlin": "kt kts",
    "rust": "rs",
    "ruby": "rb",
    "php": "php",
    "swift": "swift",
    "svelte": "svelte",
    "protobuf": "proto",
    "graphql": "graphql gql",
}
_LANGUAGES = {f".{suffix}": language for language, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
SCRIPTS = frozenset({"typescript", "javascript", "vue"})
PARSED = SCRIPTS | {"python", "go", "java"}
PROGRAMS = PARSED | {"c", "c++", "c#", "kotlin", "rust", "ruby", "php", "swift", "svelte"}
_TESTABLE = PROGRAMS | {"shell"}

_TEST_NAME = re.compile(
    r"[._-](test|spec|cy|e2e)(-d)?\.\w+$|^test_.*\.py$|^(tests?|conftest)\.py$|[a-z\d](Tests?|IT)\.(java|kt|cs)$"
)
_TEST_FOLDER = re.compile(r"(^|/)(tests?|__tests__|__mocks__|e2e|cypress|testdata|src/\w+Test)/")


def language_of(path: str) -> str:
    return _LANGUAGES.get(splitext(path)[1].lower(), "text")


def is_test(path: str) -> bool:
    """Tests, and the code that supports them. Their data files are not tests."""
    if language_of(path) not in _TESTABLE or ("src/main/" in path and "src/test/" not in path):
        return False
    return bool(_TEST_NAME.search(basename(path)) or _TEST_FOLDER.search(path))
