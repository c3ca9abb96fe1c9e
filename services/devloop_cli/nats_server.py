"""A supervised nats-server: loopback, a new password, every write on disk, and gone when we are."""

import asyncio
import json
import logging
import secrets
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from devloop.project.errors import Unavailable

logger = logging.getLogger(__name__)

START_SECONDS = 120
# The shell becomes the server. Its child waits on our end of a pipe, which closes however we end, even by SIGKILL.
TIED_TO_US = 'exec 3<&0; (read _ <&3; kill -INT $$) & exec "$@"'


class _Server:
    def __init__(self, binary: str, folder: Path, lock: int) -> None:
        self.command = ["/bin/sh", "-c", TIED_TO_US, "sh", binary, "-c", "nats.conf", "--ports_file_dir", "."]
        self.folder = folder
        self.lock = lock
        self.password = secrets.token_hex(24)
        self.port = -1
        self.process: subprocess.Popen[bytes] | None = None

    @property
    def url(self) -> str:
        return f"nats://devloop:{self.password}@127.0.0.1:{self.port}"

    async def start(self) -> None:
        self.process = self._spawn()
        for _ in range(START_SECONDS * 100):
            if port := self._listening_port():
                self.port = port
                (self.folder / "nats.url").write_text(f"{self.url}\n")
                return
            if self.process.poll() is not None:
                break
            await asyncio.sleep(0.01)
        log = self.folder / "nats.log"
        last = log.read_text(errors="replace").strip().rpartition("\n")[2]
        raise Unavailable(f"nats-server did not start: {last}", remedy=f"See {log}.")

    async def supervise(self) -> None:
        while True:
            await asyncio.sleep(0.5)
            if self.process and self.process.poll() is not None:
                logger.warning("nats-server ended with status %s; starting it again", self.process.returncode)
                self.stop()
                try:
                    await self.start()
                except Unavailable as error:
                    logger.error("%s", error)

    def stop(self) -> None:
        if self.process and self.process.stdin:
            self.process.stdin.close()
            try:
                self.process.wait(10)
            except subprocess.TimeoutExpired:
                self.process.kill()
                self.process.wait()

    def _spawn(self) -> subprocess.Popen[bytes]:
        config = {
            "host": "127.0.0.1",
            "port": self.port,
            "authorization": {"user": "devloop", "password": self.password},
            "jetstream": {"store_dir": ".", "sync_interval": "always"},
        }
        (self.folder / "nats.conf").write_text(json.dumps(config, indent=2))
        for stale in self.folder.glob("*.ports"):
            stale.unlink()
        with (self.folder / "nats.log").open("wb") as log:
            # A session of its own keeps Ctrl+C from stopping it before the services have left.
            return subprocess.Popen(
                self.command,
                cwd=self.folder,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                pass_fds=[self.lock],
                start_new_session=True,
            )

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
