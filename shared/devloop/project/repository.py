"""The rules for a project's link to a repository, and for the indexer's answers about it."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from itertools import islice

from devloop.contracts import events
from devloop.contracts.code_queries import CodeAnswer, Topic
from devloop.contracts.prd import Feature, Requirement
from devloop.project import errors
from devloop.project.errors import NotFound, Superseded, TooLarge, Unavailable
from devloop.project.prd import Prd
from devloop.project.requests import check_room
from devloop.project.state import Project
from devloop.project.work import Link

# One NATS message holds 1 MiB.
PACKED_BYTES = 900_000
TOPICS = 200
LONGEST_TOPIC = 400


class Busy(Unavailable):
    """The indexer is still reading, and goes on. Asking again will get further."""


def link(project: Project, event: events.RepositoryLinked) -> events.RepositoryLinked:
    check_room(project, event.call_id)
    return event


def unlink(project: Project, by: str) -> events.RepositoryUnlinked:
    """A closed project can still be cut off from its code."""
    if project.existing().link is None:
        raise Superseded("It has no repository.")
    return events.RepositoryUnlinked(by=by)


def link_of(project: Project) -> Link:
    if project.existing().link is None:
        remedy = "A maintainer can link one of GET /repositories, with PUT on the project's /repository."
        raise NotFound(f"{project.key.pid} is linked to no repository.", remedy=remedy)
    assert project.link
    return project.link


def report_traced(project: Project, event: events.UnitTraced, link_seq: int) -> events.UnitTraced:
    if not project.link or project.link.seq != link_seq or event.unit_id not in project.design.units:
        raise Superseded("The link or the unit has gone.")
    return event


def topics(prd: Prd, requirements: Iterable[Requirement]) -> Iterator[tuple[Topic, ...]]:
    """In batches that each fit a message."""
    features = prd.all(Feature)
    each = (
        Topic(id=one.id, feature=features[one.feature_id].name[:LONGEST_TOPIC], text=one.text[:LONGEST_TOPIC])
        for one in requirements
    )
    while batch := tuple(islice(each, TOPICS)):
        yield batch


def pack(body: bytes) -> CodeAnswer:
    if len(packed := b64encode(zlib.compress(body, 3))) > PACKED_BYTES:
        raise TooLarge("The answer does not fit one message of the bus.", remedy="Use `devloop code` on a checkout.")
    return CodeAnswer(packed=packed.decode())


def unpack(answer: CodeAnswer) -> bytes:
    if fault := answer.fault:
        raise (Busy if fault.kind == "busy" else getattr(errors, fault.kind))(fault.cause, remedy=fault.remedy)
    return zlib.decompress(b64decode(answer.packed))
