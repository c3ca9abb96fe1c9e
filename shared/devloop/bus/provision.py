"""Creates the streams. Nothing else declares them."""

from nats.js import JetStreamContext
from nats.js.api import RePublish, StreamConfig
from nats.js.errors import NotFoundError

from devloop.bus import subjects


async def provision(js: JetStreamContext) -> None:
    """Leaves what exists as it is, since an operator may have given it replicas."""
    live = RePublish(src=f"{subjects.LOG}.>", dest=f"{subjects.LIVE}.>")
    notices = RePublish(src=f"{subjects.TOKENS}.>", dest=f"{subjects.TOKEN_NOTICES}.>", headers_only=True)
    for config in (
        StreamConfig(name=subjects.LOG_STREAM, subjects=[f"{subjects.LOG}.*.*"], republish=live),
        # Not a key-value bucket, which forbids the overwriting delete that a purge needs.
        StreamConfig(name=subjects.BLOB_STREAM, subjects=[f"{subjects.BLOBS}.>"]),
        StreamConfig(name=subjects.MEMORY_STREAM, subjects=[f"{subjects.MEMORY}.>"]),
        StreamConfig(name=subjects.TOKEN_STREAM, subjects=[f"{subjects.TOKENS}.*.*"], republish=notices),
    ):
        try:
            await js.stream_info(config.name or "")
        except NotFoundError:
            await js.add_stream(config)
