"""What an analysis knows. Paths are POSIX and relative to the analysed folder; lines count from 1."""

from typing import Literal

from msgspec import Struct

SymbolKind = Literal["class", "interface", "enum", "type", "function", "method", "constant", "variable"]
Ecosystem = Literal["npm", "python", "go", "maven", "gradle"]
ImportKind = Literal["static", "dynamic", "reexport", "implicit"]
"""`implicit` is the use of a name that needs no import: from the same Go or Java package, or a Nuxt component."""
Resolution = Literal["resolved", "external", "skipped", "unresolved"]
"""`skipped` names a file that exists and was not read, such as an image. `unresolved` points inside and finds none."""


class Record(Struct, frozen=True, array_like=True, gc=False):
    """Encoded as an array, to keep the cache small: use `plain` for JSON that people read."""


class Symbol(Record, frozen=True):
    name: str
    kind: SymbolKind
    line: int
    end_line: int
    parent: str = ""
    """The class or receiver type that holds it."""


class Import(Record, frozen=True):
    text: str
    """As written: `@/api/user`, `..models`, `com.shop.*`."""
    line: int
    kind: ImportKind = "static"
    names: tuple[str, ...] = ()
    """The names taken, as the other side calls them; `*` is all of them."""
    resolution: Resolution = "unresolved"
    targets: tuple[str, ...] = ()
    """Keys of `Analysis.files`: the file named, then the files behind a barrel that define `names`."""
    behind: tuple[str, ...] = ()
    """Those of `targets` that only a barrel leads to."""


class Component(Record, frozen=True):
    name: str
    framework: Literal["react", "vue"]
    line: int


class Route(Record, frozen=True):
    path: str
    method: str
    """An HTTP method, `ANY`, or `PAGE` for a screen."""
    framework: str
    line: int
    handler: str = ""
    """The name of the function or component that serves it."""
    target: str = ""
    """The file of the handler, when that is another one."""


class File(Record, frozen=True):
    path: str
    language: str
    """`typescript`, `javascript`, `vue`, `python`, `go` and `java` are parsed. An unknown language is `text`."""
    size: int
    hash: str
    lines: int = 0
    package: str = ""
    """The `path` of the nearest package above it: `.` for the root, and empty if there is none."""
    is_test: bool = False
    has_syntax_errors: bool = False
    symbols: tuple[Symbol, ...] = ()
    imports: tuple[Import, ...] = ()
    components: tuple[Component, ...] = ()
    routes: tuple[Route, ...] = ()
    implements: tuple[str, ...] = ()
    """Java: the files of the interfaces that its classes implement."""

    def symbol_at(self, line: int) -> Symbol | None:
        """The innermost one around it."""
        around = (each for each in self.symbols if each.line <= line <= each.end_line)
        return min(around, key=lambda each: each.end_line - each.line, default=None)


class Package(Record, frozen=True):
    name: str
    path: str
    """Its folder; `.` is the root. A folder with manifests of two ecosystems is two packages."""
    ecosystem: Ecosystem
    manifest: str
    dependencies: tuple[str, ...] = ()
    frameworks: tuple[str, ...] = ()


class Heading(Record, frozen=True):
    level: int
    text: str
    line: int


class Diagram(Record, frozen=True):
    kind: str
    """Mermaid's first word, such as `flowchart` or `sequenceDiagram`."""
    source: str
    line: int
    heading: str = ""


class Doc(Record, frozen=True):
    path: str
    title: str
    is_architecture: bool
    headings: tuple[Heading, ...] = ()
    diagrams: tuple[Diagram, ...] = ()


class Skipped(Record, frozen=True):
    path: str
    why: str


def plain(value: object) -> object:
    """Records as dictionaries, however deep, ready for `json.dumps`."""
    if isinstance(value, Struct):
        return {name: plain(getattr(value, name)) for name in value.__struct_fields__}
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return value
