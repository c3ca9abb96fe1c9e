"""A folder of spec-kit's or Kiro's specs as one document."""

import re
from pathlib import Path

from devloop.contracts import limits
from devloop.project.errors import NotFound

# A feature's own folder, the folder of features, or the project.
_PLACES = ("", "*/", "specs/*/", ".kiro/specs/*/")
_UNTITLED = re.compile(r"(?i)\A\s*# (?:requirements(?: document)?|需求文档)[ \t]*(?=\r?\n)".encode())


def joined_specs(folder: Path) -> tuple[str, bytes]:
    """Its name and content. Plans and task lists say how to build, and are left out."""
    for files in (sorted(folder.glob(place + name)) for place in _PLACES for name in ("spec.md", "requirements.md")):
        if files and "openspec" not in files[0].resolve().parts[-4:-2]:
            return f"{folder.resolve().name}.md", b"\n\n".join(map(_content, files))
    remedy = "Name a file. For an OpenSpec folder, run `devloop spec import`."
    raise NotFound(f"{folder} is a folder with no spec-kit spec.md or Kiro requirements.md.", remedy=remedy)


def _content(path: Path) -> bytes:
    """Kiro calls each file "Requirements Document", and names the feature by its folder."""
    with path.open("rb") as file:
        content = file.read(limits.DOCUMENT_BYTES + 1).removeprefix(b"\xef\xbb\xbf")
    name = re.sub(r"[-_\s]+", " ", path.resolve().parent.name)
    return _UNTITLED.sub(lambda _: f"# Feature: {name[:1].upper()}{name[1:]}".encode(errors="replace"), content)
