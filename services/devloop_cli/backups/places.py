"""Where a backup goes and comes from: a file that appears whole or not at all, or a standard stream."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from devloop.project.errors import Invalid, NotFound, Refused

STANDARD = Path("-")


class Destination(ExitStack):
    """Drafts are readable by their owner alone, and are gone when it closes."""

    def __init__(self, path: Path, force: bool) -> None:
        super().__init__()
        self._path, self._force = path, force
        if path == STANDARD:
            if sys.stdout.isatty():
                raise Invalid("A backup is not text for a terminal.", remedy="Redirect it, or name a file.")
        elif not path.parent.is_dir():
            raise NotFound(f"There is no folder {path.parent}.", remedy="Make it, or choose another.")
        elif path.exists() and not path.is_file():
            raise Invalid(f"{path} is not a plain file.", remedy="Name a new file, or - for standard output.")
        else:
            self._check_free()

    def draft(self) -> IO[bytes]:
        if self._path == STANDARD:
            return self.enter_context(tempfile.TemporaryFile())
        try:
            descriptor, name = tempfile.mkstemp(".unfinished", ".devloop-backup-", self._path.parent)
        except OSError as error:
            cause = f"{self._path.parent} cannot be written: {error.strerror}."
            raise Refused(cause, remedy="Choose another folder.") from None
        self.callback(Path(name).unlink, missing_ok=True)
        os.close(descriptor)
        return self.enter_context(Path(name).open("r+b"))

    def deliver(self, draft: IO[bytes]) -> int:
        """Gives its size."""
        size = draft.seek(0, os.SEEK_END)
        if self._path == STANDARD:
            draft.seek(0)
            shutil.copyfileobj(draft, sys.stdout.buffer)
            sys.stdout.buffer.flush()
            return size
        os.fsync(draft.fileno())
        self._check_free()
        Path(draft.name).replace(self._path)
        folder = os.open(self._path.parent, os.O_RDONLY)
        # Some network file systems cannot sync a folder.
        with suppress(OSError):
            os.fsync(folder)
        os.close(folder)
        return size

    def _check_free(self) -> None:
        if os.path.lexists(self._path) and not self._force:
            raise Refused(f"{self._path} exists.", remedy="Choose another name, or replace it with --force.")


@contextmanager
def source(path: Path) -> Iterator[IO[bytes]]:
    """A file that can be read twice. What comes through a pipe is kept on disk meanwhile."""
    if path == STANDARD and sys.stdin.isatty():
        raise Invalid("Standard input is a terminal.", remedy="Pipe a backup in, or name its file.")
    if path != STANDARD and (path.is_dir() or not path.exists()):
        raise NotFound(f"There is no file {path}.", remedy="Name a file that `devloop backup` wrote.")
    with ExitStack() as stack:
        file: IO[bytes] = sys.stdin.buffer if path == STANDARD else stack.enter_context(path.open("rb"))
        if not file.seekable():
            shutil.copyfileobj(file, file := stack.enter_context(tempfile.TemporaryFile()))
        yield file
