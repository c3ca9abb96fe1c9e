"""A file that is partly stored and partly generated."""

from typing import NamedTuple

from devloop.contracts.fields import Hash


class Joined(NamedTuple):
    """Blobs, with some bytes between them."""

    parts: tuple[tuple[Hash, ...] | bytes, ...]
