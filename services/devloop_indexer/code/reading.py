"""From a path to its text, or to the reason why it has none worth reading."""

import codecs
import os
import re
import stat

LARGEST = 2_000_000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x1a\x1c-\x1f]")


class Unread(Exception):
    """Its message is the reason, as `skipped` lists it."""


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    try:
        # A file can become a link or a FIFO after it was listed; the flags keep that from being followed or waited on.
        with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NOFOLLOW | os.O_NONBLOCK)) as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                raise Unread("not a regular file")
            if status.st_size > LARGEST:
                raise Unread(f"larger than {LARGEST // 1_000_000} MB")
            return file.read(status.st_size)
    except OSError as error:
        raise Unread(f"unreadable: {error.strerror}") from None


def decode(data: bytes) -> str:
    """The text, with every line ending in a line feed, so that all readers count lines alike."""
    return _decode(data).replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str | os.PathLike[str]) -> str:
    """Empty if it cannot be read."""
    try:
        return decode(read_bytes(path))
    except Unread:
        return ""


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    head = data[:8000]
    if b"\0" in head:
        raise Unread("binary")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        if len(_CONTROL.findall(head)) * 50 > len(head):
            raise Unread("binary") from None
    import chardet

    telling = b"\n".join(line for line in data.split(b"\n") if not line.isascii())
    guess = chardet.detect(telling[:20_000])["encoding"]
    try:
        # A wrong guess must not garble the code, which is ASCII.
        if guess and bytes(range(32, 127)).decode(guess, "replace") == bytes(range(32, 127)).decode():
            return data.decode(guess, "replace")
    except LookupError:
        pass
    return data.decode("utf-8", "replace")
