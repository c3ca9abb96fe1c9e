"""Every name on the bus."""

from devloop.contracts.fields import ProjectKey

LOG_STREAM = "DEVLOOP_LOG"
BLOB_STREAM = "DEVLOOP_BLOBS"
MEMORY_STREAM = "DEVLOOP_MEMORY"
TOKEN_STREAM = "DEVLOOP_TOKENS"
ATTEMPT_STREAM = "DEVLOOP_ATTEMPTS"
LOG = "devloop.log"
BLOBS = "devloop.blobs"
MEMORY = "devloop.memory"
TOKENS = "devloop.tokens"
TOKEN_NOTICES = "devloop.token-notices"
ATTEMPTS = "devloop.attempts"
DELIVER = "devloop.deliver"
LIVE = "devloop.live"
EVENTS = "devloop.events"
UNITS = "devloop.units"
PING = "devloop.ping"
TYPE_HEADER = "Devloop-Type"
SEQUENCE_HEADER = "Devloop-Sequence"


def key_of(subject: str) -> ProjectKey:
    return ProjectKey(*subject.split(".")[2:4])
