"""What only the services say to each other, and what they store beside the log."""

from collections.abc import Iterator

from pydantic import BaseModel

from devloop.bus import subjects
from devloop.bus.connection import FAILED_HEADER
from devloop.contracts import code_queries, forge_queries, queries, status
from devloop.contracts.access import StoredToken
from devloop.contracts.events import Service
from devloop.contracts.memory import Memory
from devloop.contracts.queries import Listing, Query
from devloop.contracts.repository import RepositoryName
from devloop_gateway.asyncapi.parts import Channel, message
from devloop_gateway.asyncapi.schemas import TEXT, Schemas, fields

_QUERIES: tuple[tuple[type[Query], type[BaseModel], Service, str], ...] = (
    (queries.ListProjects, Listing[queries.ProjectView], "indexer", "lists a company's projects"),
    (queries.Search, Listing[queries.SearchHit], "indexer", "searches a PRD"),
    (queries.SyncMirror, queries.Mirrored, "indexer", "brings a project's folder up to date"),
    (queries.SyncMemory, queries.Mirrored, "indexer", "brings a company's memory folder up to date"),
    (code_queries.ListRepositories, Listing[RepositoryName], "indexer", "lists the repositories that can be linked"),
    (code_queries.AskCode, code_queries.CodeAnswer, "indexer", "answers about a linked repository"),
    (forge_queries.LocatePullRequest, forge_queries.Location, "architect", "gives a pull request's address"),
    (status.CheckEngine, status.Checks, "pm", "checks its engine"),
    (status.CheckForges, status.Checks, "architect", "checks a company's forges"),
    (status.CheckStore, status.Checks, "indexer", "checks a company's projects, and the free space"),
    (status.CheckWebhook, status.Checks, "indexer", "says how a company's last webhook went"),
)


def internal_channels(schemas: Schemas) -> Iterator[Channel]:
    failed = message("The service's log has the cause.", None, fields({FAILED_HEADER: TEXT}))
    for query, answer, service, does in _QUERIES:
        said = f"The {service} service {does}."
        request = {"request": message(said, schemas.read(query), fields({}, {"traceparent": TEXT}))}
        replies = {"answer": message("The answer.", schemas.written(answer)), "failed": failed}
        yield Channel(query.subject.partition(".")[2], query.subject, "receive", said, request, replies, internal=True)
    yield Channel(
        "ping",
        f"{subjects.PING}.{{service}}",
        "receive",
        "One replica of the service answers.",
        {"ping": message("Is it there?")},
        {"pong": message("It is.")},
        internal=True,
    )
    yield from _stores(schemas)


def _stores(schemas: Schemas) -> Iterator[Channel]:
    packed = {"contentType": "application/octet-stream"}
    for prefix, tail, holds, payload, more in (
        (subjects.BLOBS, "{cid}.{pid}.{hash}.{piece}", "A piece of a text or a page, compressed by zlib.", {}, packed),
        (subjects.MEMORY, "{cid}.{pid}.{id}", "An entry of a company's memory.", schemas.written(Memory), {}),
        (subjects.TOKENS, "{id}.{cid}", "How a token stands.", schemas.written(StoredToken), {}),
        (subjects.ATTEMPTS, "{service}.{sequence}", "A service tries an event's work again.", None, {}),
        (subjects.TOKEN_NOTICES, "{id}.{cid}", "A token was stored, so open requests check theirs.", None, {}),
    ):
        messages = {"entry": message(holds, payload) | more}
        yield Channel(prefix.partition(".")[2], f"{prefix}.{tail}", "send", holds, messages, internal=True)
