"""The files that code commands are handed: logs, maps, and a project's folder."""

import sys
from pathlib import Path

import msgspec

from devloop.project.errors import Invalid, NotFound
from devloop_indexer.code.reading import Unread, decode


class _Requirement(msgspec.Struct):
    id: str
    text: str


class _Contract(msgspec.Struct):
    requirements: list[_Requirement]


class _Unit(msgspec.Struct):
    contract: _Contract


class _Units(msgspec.Struct):
    units: list[_Unit]


def text_of(path: Path) -> str:
    """`-` is standard input."""
    data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    try:
        # A test may print a stray NUL. UTF-16 and binary files have many.
        return decode(data.replace(b"\0", b"") if data.count(0) * 1000 <= len(data) else data)
    except Unread:
        raise Invalid(f"{path} is not text.", remedy="Unpack it, if it is an archive.") from None


def project_file(project: Path, name: str) -> Path:
    if not (project / name).is_file():
        raise NotFound(f"{project} has no {name}.", remedy="Name the --out folder of a `devloop draft` with a design.")
    return project / name


def requirements_of(project: Path) -> list[tuple[str, str]]:
    path = project_file(project, "units.json")
    try:
        units = msgspec.json.decode(text_of(path), type=_Units).units
    except msgspec.DecodeError as error:
        raise Invalid(f"{path} is damaged: {error}.", remedy="Write it again with `devloop design`.") from None
    return [(each.id, each.text) for unit in units for each in unit.contract.requirements]
