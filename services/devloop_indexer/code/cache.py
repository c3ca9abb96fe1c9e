"""A repository's cache folder, outside its working tree, and files in it that are whole or absent."""

import atexit
import os
import zlib
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec

T = TypeVar("T")


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


def cache_home() -> Path:
    chosen = os.environ.get("XDG_CACHE_HOME", "")
    home = chosen if chosen.startswith("/") else os.path.expanduser("~/.cache")  # noqa: PTH111
    return Path(os.path.realpath(home), "devloop", "code")


def cache_folder(root: Path) -> tuple[Path, str | None]:
    """A folder that can be written, and a warning if it lasts only as long as this process."""
    folder = cache_home() / digest(os.fsencode(root))
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if os.access(folder, os.W_OK | os.X_OK):
            return folder, None
    import shutil
    import tempfile

    scratch = Path(tempfile.mkdtemp(prefix="devloop-code-"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    return scratch, f"{folder} cannot be written, so every run reads every file. Set XDG_CACHE_HOME to another folder."


def load(path: Path, version: str, kind: type[T]) -> T | None:
    """What `save` wrote, or None if it is missing, damaged or of another version."""
    try:
        data = memoryview(path.read_bytes())
        return msgspec.msgpack.decode(data[4:], type=kind) if data[:4] == _seal(version, data[4:]) else None
    except (OSError, msgspec.DecodeError):
        return None


def save(path: Path, version: str, value: object) -> bool:
    """Replaces the file in one step, so that another command sees the old one or the new. False if the disk refuses."""
    body = msgspec.msgpack.encode(value)
    draft = path.with_name(f"{path.name}.{os.urandom(6).hex()}.tmp")
    try:
        draft.write_bytes(_seal(version, body) + body)
        draft.replace(path)
    except OSError:
        return False
    finally:
        with suppress(OSError):
            draft.unlink()
    return True


def _seal(version: str, body: bytes | memoryview) -> bytes:
    return zlib.crc32(body, zlib.crc32(version.encode())).to_bytes(4)
