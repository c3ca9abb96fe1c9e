"""The installation that an operator's command means: DEVLOOP_NATS_URL, a data folder, or the repository's own."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import nats.errors

from devloop.bus.connection import Bus, connect
from devloop.client.checkout import Checkout, devloop_checkout
from devloop.project.errors import NotFound, Unavailable
from devloop.runtime.settings import Settings
from devloop_cli.backups.mark import check_whole
from devloop_cli.server.assembly import folder_bus, own_bus
from devloop_cli.server.data_folder import DataFolder


@dataclass(frozen=True)
class Installation:
    settings: Settings
    folder: DataFolder | None
    """None for the bus at DEVLOOP_NATS_URL."""
    checkout: Checkout | None = None
    """Set if the folder is that of the repository around the command."""

    @classmethod
    def at(cls, settings: Settings, data_dir: Path | None) -> "Installation":
        if data_dir is None and settings.nats_url:
            return cls(settings, None)
        if data_dir is None and (checkout := devloop_checkout()):
            project = checkout.project()
            return cls(
                settings, DataFolder.of_repository(project) if project else DataFolder(checkout.data_dir), checkout
            )
        return cls(settings, DataFolder((data_dir or Path("data")).absolute()))

    def __str__(self) -> str:
        return str(self.folder.root) if self.folder else "The bus at DEVLOOP_NATS_URL"

    @property
    def is_new(self) -> bool:
        return self.folder is not None and not self.folder.private.exists()

    def existing(self) -> "Installation":
        if self.checkout:
            self.checkout.required_project()
        if self.is_new:
            raise NotFound(f"{self} holds no DevLoop data.", remedy="Give --data-dir, or set DEVLOOP_NATS_URL.")
        return self

    @asynccontextmanager
    async def reached(self, remedy: str, *, to_restore: bool = False) -> AsyncIterator[Bus]:
        """`remedy` is for a bus that fails on the way. A restore needs a folder to itself."""
        try:
            async with self._bus(to_restore) as bus:
                if not to_restore:
                    check_whole(bus)
                yield bus
        except nats.errors.Error as error:
            cause = (getattr(error, "description", None) or str(error) or type(error).__name__).rstrip(".")
            raise Unavailable(f"The bus failed: {cause}.", remedy=remedy) from None

    def _bus(self, alone: bool) -> AbstractAsyncContextManager[Bus]:
        if self.folder:
            return (own_bus if alone else folder_bus)(self.settings, self.folder)
        assert self.settings.nats_url
        return connect(self.settings.nats_url.get_secret_value(), self.settings)
