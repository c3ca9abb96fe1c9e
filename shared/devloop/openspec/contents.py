"""The capabilities and the open changes among the files of an `openspec/` folder."""

import re
from collections.abc import Mapping
from functools import cached_property

from devloop.openspec.findings import Blocked, Place
from devloop.openspec.parsing import DeltaFile, SpecFile

Files = Mapping[str, str]
"""Texts by their paths inside `openspec/`, with `/`. A path that ends in `/` is a folder, which may be empty."""

METADATA = ".openspec.yaml"
BUILT_IN_SCHEMA = "spec-driven"
_PLAIN_FIELD = re.compile(r"^(\w+): +(\w[\w-]*)\r?$", re.MULTILINE)
_SCHEMA = re.compile(r"^\ufeff?schema: *['\"]?([^\s'\"#]+)", re.MULTILINE)


def spec_path(capability: str) -> str:
    return f"specs/{capability}/spec.md"


def capability_of(path: str) -> str | None:
    """The inverse of `spec_path`."""
    parts = path.split("/")
    found = len(parts) > 2 and parts[0] == "specs" and parts[-1] == "spec.md" and "/." not in path
    return "/".join(parts[1:-1]) if found else None


class Change:
    def __init__(self, files: Files, name: str) -> None:
        self.files = files
        self.name = name
        self.folder = f"changes/{name}"
        self.paths: list[str] = []
        """Of its files, inside its folder."""

    def place(self, path: str) -> Place:
        return Place(f"{self.folder}/{path}")

    def text(self, path: str) -> str:
        return self.files.get(f"{self.folder}/{path}", "")

    @cached_property
    def deltas(self) -> dict[str, DeltaFile]:
        return {name: DeltaFile(self.text(path)) for path in self.paths if (name := capability_of(path))}

    @cached_property
    def metadata(self) -> dict[str, str]:
        """The top-level fields that are single values. Empty if the file is missing or is not YAML."""
        text = self.text(METADATA)
        if not _PLAIN_FIELD.sub("", text).strip():
            return dict(_PLAIN_FIELD.findall(text))
        # Importing it costs as much as validating a large folder, and nearly every such file is plain.
        import yaml

        try:
            loaded = yaml.load(text, yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError):
            return {}
        fields = loaded.items() if isinstance(loaded, dict) else ()
        return {key: value for key, value in fields if isinstance(value, str)}

    @property
    def schema(self) -> str:
        if named := self.metadata.get("schema"):
            return named
        configured = _SCHEMA.search(self.files.get("config.yaml") or self.files.get("config.yml", ""))
        return configured[1] if configured else BUILT_IN_SCHEMA

    def declares(self, marker: str) -> bool:
        """Whether `skip_specs` or `retire_capabilities` is set. OpenSpec honours them only in sound metadata."""
        fields = self.metadata
        value = fields.get(marker, "").lower()
        if value == "false" or not re.search(rf"^[^#\n]*\b{marker}['\"]? *:", self.text(METADATA), re.MULTILINE):
            return False
        schema = fields.get("schema")
        known = schema == BUILT_IN_SCHEMA or f"schemas/{schema}/schema.yaml" in self.files
        if value == "true" and known and re.fullmatch(r"\d{4}-\d\d-\d\d", fields.get("created", "0000-00-00")):
            return True
        remedy = (
            f"Write valid YAML with `{marker}: true`, `schema:` set to {BUILT_IN_SCHEMA} or to a folder of schemas/, "
            "and any `created:` as YYYY-MM-DD."
        )
        raise Blocked(self.place(METADATA).error("metadata", None, f"{marker} cannot be honoured.", remedy))


class Contents:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.capabilities: list[str] = []
        self.changes: dict[str, Change] = {}
        self.archived: dict[str, Change] = {}
        """By folder name, so oldest first."""
        self._specs: dict[str, SpecFile | None] = {}
        for path in sorted(files):
            if capability := capability_of(path):
                self.capabilities.append(capability)
            elif path.startswith("changes/"):
                prefix = "archive/" if path.startswith("changes/archive/") else ""
                name, slash, inner = path.removeprefix(f"changes/{prefix}").partition("/")
                if slash and not name.startswith("."):
                    shelf = self.archived if prefix else self.changes
                    if name not in shelf:
                        shelf[name] = Change(files, prefix + name)
                    if inner and not inner.endswith("/"):
                        shelf[name].paths.append(inner)

    def spec(self, capability: str) -> SpecFile | None:
        if capability not in self._specs:
            text = self.files.get(spec_path(capability))
            self._specs[capability] = None if text is None else SpecFile(text)
        return self._specs[capability]
