"""A backup file, which owes nothing to nats-server's own files.

It is one gzip stream of: a line that opens it, an entry for each stored message, and a line that seals it. An entry is
the line `[sequence, subject, headers, size]`, that many bytes, and a line break.
"""

import gzip
import hashlib
import re
import zlib
from collections.abc import Iterator
from datetime import datetime
from typing import IO, Annotated, Literal, NamedTuple, TypeVar, get_args

import msgspec

from devloop.bus.provision import check_format
from devloop.project.errors import Invalid

T = TypeVar("T")
Part = Literal["log", "blobs", "memory", "tokens"]
PARTS: tuple[Part, ...] = get_args(Part)
Count = Annotated[int, msgspec.Meta(ge=0)]

OPENING = b'{"devloop_backup":'
GZIP = b"\x1f\x8b"
LONGEST_LINE = 64 * 1024
LARGEST_BODY = 64 * 1024 * 1024
"""The most that any nats-server takes."""
ANOTHER = "Copy it again, as binary, or use another backup."

# Subjects and headers are written into NATS's line protocol, so nothing else may pass.
_SUBJECT = re.compile(r"devloop\.(?:(?:log|tokens)(?:\.@){2}|memory(?:\.@){3}|blobs(?:\.@){4})".replace("@", r"[\w-]+"))
_HEADER = re.compile(r"(?!(?i:Nats-))[\w-]+:[ -~]*", re.ASCII)


class Opening(msgspec.Struct, frozen=True):
    devloop_backup: int
    """The stored format. It stays the first field in every version."""
    made_at: datetime
    last_sequence: Count
    """Of the log. No entry need have it."""
    drafted: bool
    """It is of a folder that `devloop draft` made."""


class Seal(msgspec.Struct, frozen=True):
    counts: dict[Part, int]
    sha256: str
    """Of all that comes before the seal, uncompressed."""


class Entry(NamedTuple):
    seq: int
    subject: str
    headers: dict[str, str]
    body: bytes

    @property
    def part(self) -> Part:
        return self.subject.split(".", 2)[1]  # type: ignore[return-value]


class _Version(msgspec.Struct):
    devloop_backup: int


class Writer:
    def __init__(self, file: IO[bytes], opening: Opening) -> None:
        # Most of the bytes are compressed blobs, on which a higher level only costs time.
        self._file, self._packer = file, zlib.compressobj(3, wbits=31)
        self._hash = hashlib.sha256()
        self._counts = dict.fromkeys(PARTS, 0)
        self._write(msgspec.json.encode(opening), b"")

    def add(self, entry: Entry) -> None:
        self._counts[entry.part] += 1
        self._write(msgspec.json.encode((entry.seq, entry.subject, entry.headers, len(entry.body))), entry.body, b"")

    def seal(self) -> Seal:
        self._write(msgspec.json.encode(seal := Seal(self._counts, self._hash.hexdigest())), b"")
        self._file.write(self._packer.flush())
        self._file.flush()
        return seal

    def _write(self, *lines: bytes) -> None:
        self._hash.update(content := b"\n".join(lines))
        self._file.write(self._packer.compress(content))


class Reader:
    """Reads a file from its start. Nothing that it gives can be trusted until `entries` has ended."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._name, self._hash = name, hashlib.sha256()
        file.seek(0)
        packed = file.read(len(GZIP)) == GZIP
        file.seek(0)
        # Browsers and some copying tools unpack a download.
        self._file = gzip.GzipFile(fileobj=file, mode="rb") if packed else file
        self.counts = dict.fromkeys(PARTS, 0)
        self.opening = self._opening()

    def entries(self) -> Iterator[Entry]:
        place = 0, 0
        while (line := self._line()).startswith(b"["):
            seq, subject, headers, size = self._decode(line, tuple[Count, str, dict[str, str], Count])
            if size > LARGEST_BODY or not (subject.isascii() and _SUBJECT.fullmatch(subject)):
                raise self._damaged("an entry is not one that DevLoop stores")
            if not all(map(is_storable, headers.items())):
                raise self._damaged("an entry has a header that DevLoop does not store")
            if len(body := self._read(size + 1)) <= size:
                raise self._cut_short()
            entry = Entry(seq, subject, headers, body[:-1])
            earlier, place = place, (PARTS.index(entry.part), seq)
            if place <= earlier or (entry.part == "log" and seq > self.opening.last_sequence):
                raise self._damaged("its entries are out of order")
            self._hash.update(line)
            self._hash.update(body)
            self.counts[entry.part] += 1
            yield entry
        if self._decode(line, Seal) != Seal(self.counts, self._hash.hexdigest()):
            raise self._damaged("its contents do not match its checksum")
        if self._read(1):
            raise self._damaged("something follows its end")

    def _opening(self) -> Opening:
        if self._read(len(OPENING)) != OPENING:
            raise Invalid(f"{self._name} is not a DevLoop backup.", remedy="Name a file that `devloop backup` wrote.")
        self._hash.update(line := OPENING + self._line())
        check_format(self._decode(line, _Version).devloop_backup, self._name)
        return self._decode(line, Opening)

    def _line(self) -> bytes:
        if (line := self._read(LONGEST_LINE, line=True)).endswith(b"\n"):
            return line
        raise self._cut_short() if len(line) < LONGEST_LINE else self._damaged("a line has no end")

    def _read(self, size: int, *, line: bool = False) -> bytes:
        try:
            return self._file.readline(size) if line else self._file.read(size)
        except EOFError:
            raise self._cut_short() from None
        except (gzip.BadGzipFile, zlib.error):
            raise self._damaged("it cannot be unpacked") from None

    def _decode(self, line: bytes, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(line, type=kind)
        except (ValueError, msgspec.DecodeError, RecursionError):
            raise self._damaged("a line cannot be read") from None

    def _cut_short(self) -> Invalid:
        return Invalid(f"{self._name} is cut short.", remedy=ANOTHER)

    def _damaged(self, how: str) -> Invalid:
        return Invalid(f"{self._name} is damaged: {how}.", remedy=ANOTHER)


def is_storable(header: tuple[str, str]) -> bool:
    return ":" not in header[0] and bool(_HEADER.fullmatch(":".join(header)))
