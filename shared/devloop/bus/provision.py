"""Creates the stream and the bucket. Nothing else declares them."""

from nats.js import JetStreamContext
from nats.js.api import RePublish, StreamConfig
from nats.js.errors import BucketNotFoundError, NotFoundError
from nats.js.kv import KeyValue

from devloop.bus import subjects


async def provision(js: JetStreamContext) -> KeyValue:
    """Leaves what exists as it is, since an operator may have given it replicas."""
    try:
        await js.stream_info(subjects.LOG_STREAM)
    except NotFoundError:
        await js.add_stream(
            StreamConfig(
                name=subjects.LOG_STREAM,
                subjects=[f"{subjects.LOG}.*.*"],
                republish=RePublish(src=f"{subjects.LOG}.>", dest=f"{subjects.LIVE}.>"),
            )
        )
    try:
        return await js.key_value(subjects.BLOB_BUCKET)
    except BucketNotFoundError:
        return await js.create_key_value(bucket=subjects.BLOB_BUCKET)
