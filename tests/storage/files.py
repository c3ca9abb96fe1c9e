"""Backups, as a test looks into them."""

import zlib
from pathlib import Path

from devloop_cli.backups.file import Reader

FORMATS = Path(__file__).with_name("formats")
FIXTURE = FORMATS / "1/backup.gz"


def entries(path):
    with path.open("rb") as file:
        return list(Reader(file, path.name).entries())


def events_of(path, cid, pid):
    """As [id, type]."""
    subject = f"devloop.log.{cid}.{pid}"
    return [[one.seq, one.headers["Devloop-Type"]] for one in entries(path) if one.subject == subject]


def text_of(path):
    return b"".join(zlib.decompress(one.body) if one.part == "blobs" else one.body for one in entries(path)).decode()


def tree(folder):
    """Path → content, of every file but the store's."""
    files = (path for path in folder.rglob("*") if path.is_file() and ".devloop" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}
