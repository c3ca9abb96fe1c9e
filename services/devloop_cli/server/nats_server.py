"""A supervised nats-server: loopback, a new password, every write on disk, and gone when we are."""

import asyncio
import json
import logging
import re
import secrets
import shutil
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import IO

from devloop.project.errors import Unavailable

logger = logging.getLogger(__name__)

START_SECONDS = 120
WATCH_SECONDS = 0.5
# The shell becomes the server. Its child waits on our end of a pipe, which closes however we end, even by SIGKILL.
TIED_TO_US = 'exec 3<&0; (read _ <&3; kill -INT $$) & exec "$@"'
# The default is three quarters of what is free at the start. A store past that would stay full however much was freed.
STORE_BYTES = 2**50
# Starting rewrites small files of the store, which a full disk would leave empty.
ROOM_TO_START = 2**20
# After one of these the server takes no write until it is restarted, even when the disk has room again.
STUCK = re.compile(rb'[^"]*(critical write error|JetStream.* will be DISABLED|disabling JetStream)', re.IGNORECASE)


class _Server:
    def __init__(self, binary: str, folder: Path, lock: int) -> None:
        self.command = ["/bin/sh", "-c", TIED_TO_US, "sh", binary, "-c", "nats.conf", "--ports_file_dir", "."]
        self.folder = folder
        self.lock = lock
        self.password = secrets.token_hex(24)
        self.port = -1
        self.process: subprocess.Popen[bytes] | None = None
        self.listener: Thread | None = None
        self.last_words = ""
        self.stuck = False

    @property
    def url(self) -> str:
        return f"nats://devloop:{self.password}@127.0.0.1:{self.port}"

    async def start(self) -> None:
        if not self._has_room():
            raise Unavailable(f"The disk of {self.folder} is full.", remedy="Free some room on it.")
        self.process, self.stuck = self._spawn(), False
        self.listener = Thread(target=self._listen, args=[self.process.stdout], daemon=True)
        self.listener.start()
        for _ in range(START_SECONDS * 100):
            if port := self._listening_port():
                self.port = port
                (self.folder / "nats.url").write_text(f"{self.url}\n")
                return
            if self.process.poll() is not None:
                break
            await asyncio.sleep(0.01)
        self.stop()
        raise Unavailable(f"nats-server did not start: {self.last_words}", remedy=f"See {self.folder / 'nats.log'}.")

    async def supervise(self) -> None:
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            status = self.process.poll() if self.process else None
            if status is None and not self.stuck:
                continue
            cause = "can no longer write" if status is None else f"ended with status {status}"
            try:
                # A stuck server leaves writes unanswered. Without one they are refused at once.
                await asyncio.to_thread(self.stop)
                if not self._has_room():
                    logger.error("nats-server %s, and the disk of %s is full. Free some room.", cause, self.folder)
                while not self._has_room():  # noqa: ASYNC110
                    await asyncio.sleep(WATCH_SECONDS)
                logger.warning("nats-server %s; starting it again", cause)
                await self.start()
            except (Unavailable, OSError) as error:
                logger.error("%s", error)

    def stop(self) -> None:
        if self.process and self.process.stdin:
            self.process.stdin.close()
            try:
                self.process.wait(10)
            except subprocess.TimeoutExpired:
                self.process.kill()
                self.process.wait()
        if self.listener:
            self.listener.join(10)

    def _spawn(self) -> subprocess.Popen[bytes]:
        config = {
            "host": "127.0.0.1",
            "port": self.port,
            "authorization": {"user": "devloop", "password": self.password},
            "jetstream": {"store_dir": ".", "sync_interval": "always", "max_file_store": STORE_BYTES},
        }
        (self.folder / "nats.conf").write_text(json.dumps(config, indent=2))
        for stale in self.folder.glob("*.ports"):
            stale.unlink()
        # A session of its own keeps Ctrl+C from stopping it before the services have left.
        return subprocess.Popen(
            self.command,
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=[self.lock],
            start_new_session=True,
        )

    def _listen(self, output: IO[bytes]) -> None:
        """Its log passes through us, since on a full disk a file would not show what it says."""
        with output, (self.folder / "nats.log").open("wb", buffering=0) as log:
            for line in output:
                self.last_words = line.decode(errors="replace").strip()
                self.stuck = self.stuck or bool(STUCK.match(line))
                with suppress(OSError):
                    log.write(line)

    def _has_room(self) -> bool:
        return shutil.disk_usage(self.folder).free >= ROOM_TO_START

    def _listening_port(self) -> int | None:
        for ports in self.folder.glob("*.ports"):
            if text := ports.read_text():
                return int(json.loads(text)["nats"][0].rpartition(":")[2])
        return None


@asynccontextmanager
async def nats_server(binary: str, folder: Path, lock: int) -> AsyncIterator[str]:
    """Gives the server's address. The server shares `lock`, so that no second one starts on its store."""
    server = _Server(binary, folder, lock)
    try:
        await server.start()
        supervising = asyncio.create_task(server.supervise())
        try:
            yield server.url
        finally:
            supervising.cancel()
    finally:
        server.stop()
