"""What one file says by itself, before it is linked to the others."""

from msgspec import Struct, field

from devloop_indexer.code.model import Component, Doc, Import, Package, Record, Route, Symbol


class Reference(Record, frozen=True):
    """A dotted name in the module that `source` imports, or in this file if `source` is empty."""

    source: str
    name: str


class Endpoint(Record, frozen=True):
    """A route whose path still lacks the prefixes under which its `router` is mounted."""

    route: Route
    router: str = ""
    handler: Reference | None = None


class Mount(Record, frozen=True):
    router: str
    prefix: str
    child: Reference
    replaces_base: bool = False


class Manifest(Record, frozen=True):
    package: Package
    linked: tuple[str, ...] = ()
    """Dependencies that it takes from the repository: `workspace:`, `file:` or `link:`."""
    entries: dict[str, list[str]] = field(default_factory=dict)
    """From `.`, `./subpath` and `#import` patterns to the files that may stand for them."""


class CompilerConfig(Record, frozen=True):
    extends: tuple[str, ...]
    base_url: str | None
    paths: dict[str, list[str]] | None


class Surface(Struct, array_like=True, gc=False):
    """All that other files' imports depend on. While it stays the same, an edit relinks only its own file."""

    namespace: str = ""
    """The Go or Java package."""
    defines: list[str] = field(default_factory=list)
    """Go's and Java's top-level names; a Go method is `Type.Method`."""
    gives: dict[str, list[Reference]] = field(default_factory=dict)
    """Go: the types in what a name is declared as or returns. A field is `Type.field`; `Type` gives those it embeds."""
    exports: dict[str, Reference] = field(default_factory=dict)
    stars: list[str] = field(default_factory=list)
    """The modules whose every name it exports too."""
    manifest: Manifest | None = None
    workspaces: list[str] = field(default_factory=list)
    compiler: CompilerConfig | None = None
    aliases: dict[str, list[str]] = field(default_factory=dict)
    """A bundler's aliases, in the form of tsconfig's `paths`."""


class Outline(Struct, array_like=True, gc=False):
    has_syntax_errors: bool = False
    symbols: list[Symbol] = field(default_factory=list)
    components: list[Component] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    uses: dict[str, int] = field(default_factory=dict)
    """Go, Java and Vue templates: the names that it takes from elsewhere, each with its first line."""
    renamed: dict[str, str] = field(default_factory=dict)
    """Go: the name that an import was given."""
    interfaces: list[str] = field(default_factory=list)
    """Java: those that its top-level classes implement, as written."""
    endpoints: list[Endpoint] = field(default_factory=list)
    mounts: list[Mount] = field(default_factory=list)
    bases: dict[str, str] = field(default_factory=dict)
    """The prefix that a router was created with."""
    imported_routers: dict[str, Reference] = field(default_factory=dict)
    doc: Doc | None = None
    surface: Surface = field(default_factory=Surface)


def join_route(prefix: str, path: str) -> str:
    return f"{prefix.rstrip('/')}/{path.lstrip('/')}" if path and prefix else prefix or path
