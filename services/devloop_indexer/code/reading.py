"""From a path to its text, or to the reason why it has none worth reading."""

import codecs
import os
import stat

LARGEST = 2_000_000

_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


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
    if b"\0" in data[:8000] and not data.startswith(_WIDE_MARKS):
        raise Unread("binary")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        # Loading the detector costs more than the rest of a warm run.
        import chardet

    if (encoding := chardet.detect(data, compat_names=False, prefer_superset=True)["encoding"]) is None:
        raise Unread("binary")
    return data.decode(encoding, "replace")
