"""Creates the streams, and refuses a store that a newer DevLoop wrote. Nothing else declares them."""

from collections.abc import Mapping

from nats.js import JetStreamContext
from nats.js.api import RePublish, StreamConfig
from nats.js.errors import NotFoundError

from devloop.bus import subjects
from devloop.project.errors import Refused

FORMAT = 2
FORMAT_KEY = "devloop.format"
WEEK = 7 * 24 * 60 * 60


async def provision(js: JetStreamContext, replicas: int) -> StreamConfig:
    """Gives the log's settings. It leaves what exists as it is, since an operator may have changed it."""
    live = RePublish(src=f"{subjects.LOG}.>", dest=f"{subjects.LIVE}.>")
    notices = RePublish(src=f"{subjects.TOKENS}.>", dest=f"{subjects.TOKEN_NOTICES}.>", headers_only=True)

    async def ensure(config: StreamConfig) -> StreamConfig:
        try:
            return (await js.stream_info(config.name or "")).config
        except NotFoundError:
            return (await js.add_stream(config.evolve(num_replicas=replicas))).config

    marked = {FORMAT_KEY: str(FORMAT)}
    log = await ensure(
        StreamConfig(name=subjects.LOG_STREAM, subjects=[f"{subjects.LOG}.*.*"], republish=live, metadata=marked)
    )
    check_format(marked_format(log.metadata), "The store")
    for config in (
        # Not a key-value bucket, which forbids the overwriting delete that a purge needs.
        StreamConfig(name=subjects.BLOB_STREAM, subjects=[f"{subjects.BLOBS}.>"]),
        StreamConfig(name=subjects.MEMORY_STREAM, subjects=[f"{subjects.MEMORY}.>"]),
        StreamConfig(name=subjects.TOKEN_STREAM, subjects=[f"{subjects.TOKENS}.*.*"], republish=notices),
        StreamConfig(name=subjects.ATTEMPT_STREAM, subjects=[f"{subjects.ATTEMPTS}.*.*"], max_age=WEEK),
    ):
        await ensure(config)
    return log


def marked_format(marks: Mapping[str, str] | None) -> int:
    return int((marks or {}).get(FORMAT_KEY, 1))


async def raise_format(js: JetStreamContext) -> None:
    """Marks an older store with this format, so that older versions refuse it. Only the bus's admin may."""
    log = (await js.stream_info(subjects.LOG_STREAM)).config
    if marked_format(log.metadata) < FORMAT:
        await js.update_stream(log.evolve(metadata={**(log.metadata or {}), FORMAT_KEY: str(FORMAT)}))


def check_format(found: int, thing: str) -> None:
    if found > FORMAT:
        raise Refused(
            f"{thing} is in format {found}, and this DevLoop reads up to format {FORMAT}.",
            remedy="Upgrade DevLoop. Nothing was changed.",
        )
