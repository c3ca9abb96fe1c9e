"""How much one gateway takes on."""

import logging
import resource
from contextlib import suppress
from typing import Self

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

logger = logging.getLogger(__name__)

SPARE_CONNECTIONS = 128
"""For clients that have yet to be admitted, or are being refused."""
OTHER_FILES = 256


class Capacity(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DEVLOOP_", env_ignore_empty=True, frozen=True)

    gateway_requests: int = Field(default=2048, ge=2)
    """Requests under way in one gateway. Of this and the next four, one company gets half at most."""
    gateway_streams: int = Field(default=4096, ge=2)
    """Open event streams."""
    gateway_uploads: int = Field(default=64, ge=2)
    """Documents that are arriving, waiting or being read."""
    gateway_exports: int = Field(default=64, ge=2)
    """Exports that are waiting, being made or being sent."""
    gateway_buffer_mb: int = Field(default=256, ge=2)
    """Memory for large bodies on their way in or out."""
    gateway_patience: float = Field(default=30, gt=0)
    """Seconds after which a client that has stalled in sending or reading is dropped."""

    @property
    def places(self) -> dict[str, int]:
        """Each of these holds a connection."""
        return {name: getattr(self, f"gateway_{name}") for name in ("requests", "streams", "uploads", "exports")}

    @property
    def connections(self) -> int:
        return sum(self.places.values()) + SPARE_CONNECTIONS

    def within_open_files(self) -> Self:
        """Raises the process's limit of open files to what is needed, or else takes on less."""
        needed = self.connections + OTHER_FILES
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft == resource.RLIM_INFINITY or soft >= needed:
            return self
        with suppress(ValueError, OSError):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (needed if hard == resource.RLIM_INFINITY else min(needed, hard), hard)
            )
        if (allowed := resource.getrlimit(resource.RLIMIT_NOFILE)[0]) >= needed:
            return self
        share = (allowed - OTHER_FILES - SPARE_CONNECTIONS) / sum(self.places.values())
        less = self.model_copy(
            update={f"gateway_{name}": max(2, int(size * share)) for name, size in self.places.items()}
        )
        logger.warning(
            "Only %d files may be open, so the gateway takes %d requests and %d streams. Raise `ulimit -n` to %d.",
            *(allowed, less.gateway_requests, less.gateway_streams, needed),
        )
        return less
