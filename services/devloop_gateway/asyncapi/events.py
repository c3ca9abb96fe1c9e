"""Every event type, and the channels that carry them."""

import inspect
import re
from collections.abc import Iterator
from typing import NamedTuple, get_args

from devloop.bus import subjects
from devloop.contracts.events import AgentEvent, BaseEvent, Envelope, Event
from devloop.contracts.runs import Agent
from devloop_gateway.asyncapi.parts import Channel, message
from devloop_gateway.asyncapi.schemas import NUMBER, TEXT, Json, Schemas, fields

SEQUENCE = NUMBER | {"description": "The event's place in the log. It rises within a project, not by one."}


class EventType(NamedTuple):
    name: str
    model: type[BaseEvent]
    meaning: str
    writers: tuple[str, ...]


def event_types() -> Iterator[EventType]:
    """A type's meaning is the first line of its class's docstring, or a later one that reads `the.type: Meaning.`"""
    for model in get_args(Event):
        doc = inspect.cleandoc(model.__doc__ or "")
        meanings = dict(re.findall(r"^(\S+): (.+)", doc, re.MULTILINE))
        writers = get_args(Agent) if issubclass(model, AgentEvent) else (model.owner,)
        for name in get_args(model.model_fields["type"].annotation):
            yield EventType(name, model, meanings.get(name, doc.partition("\n")[0]), writers)


def envelopes(schemas: Schemas) -> Json:
    """A schema for each type, under its name: the envelope with that event inside."""
    return {
        one.name: {
            "description": one.meaning,
            "allOf": [
                schemas.written(Envelope),
                fields(
                    {
                        "type": {"const": one.name},
                        "source": {"enum": [f"devloop/{writer}" for writer in one.writers]},
                        "data": {"allOf": [schemas.written(one.model), fields({"type": {"const": one.name}})]},
                    }
                ),
            ],
        }
        for one in event_types()
    }


def event_channels(root: str) -> Iterator[Channel]:
    yield Channel(
        "events",
        f"{subjects.EVENTS}.{{cid}}.{{pid}}.{{type}}",
        "send",
        "Each event, for whoever is subscribed at that moment. It may come twice: drop repeats by sequence.",
        _messages(subjects.TYPE_HEADER, {subjects.SEQUENCE_HEADER: SEQUENCE}),
    )
    yield Channel(
        "log",
        f"{subjects.LOG}.{{cid}}.{{pid}}",
        "send",
        f"The JetStream stream {subjects.LOG_STREAM}, which keeps every event. Read it with a consumer, which gives "
        "the sequence: a plain subscription also hears appends that the stream refuses. Only DevLoop publishes here.",
        _messages(subjects.TYPE_HEADER, {}),
    )
    yield Channel(
        "sse",
        f"{root}/projects/{{pid}}/events",
        "send",
        "Server-sent events. A message's headers are the frame's fields, and its payload the frame's `data`. "
        "The request's `Last-Event-ID` header resumes with no gap and no repeat; 0 replays the project.",
        _messages("event", {"id": SEQUENCE}),
        server="gateway",
        bindings={
            "http": {
                "method": "GET",
                "query": fields({}, {"after": {"type": "integer", "description": "Stands for `Last-Event-ID`."}}),
            }
        },
    )
    yield Channel(
        "live",
        f"{subjects.LIVE}.{{cid}}.{{pid}}",
        "send",
        "The log repeats here what it has stored, with the sequence of the project's event before it.",
        _any_event({"Nats-Sequence": SEQUENCE, "Nats-Last-Sequence": NUMBER}),
        internal=True,
    )
    yield Channel(
        "deliver",
        f"{subjects.DELIVER}.{{service}}.{{consumer}}",
        "send",
        "A durable consumer hands each event to one replica of its service. The message keeps the log's subject.",
        _any_event({}),
        internal=True,
    )


def _any_event(headers: Json) -> dict[str, Json]:
    envelope = {"$ref": "#/components/schemas/Envelope"}
    return {"event": message("Any event.", envelope, fields({subjects.TYPE_HEADER: TEXT, **headers}))}


def _messages(type_header: str, headers: Json) -> dict[str, Json]:
    return {
        one.name: {
            "name": one.name,
            **message(
                one.meaning,
                {"$ref": f"#/components/schemas/{one.name}"},
                fields({type_header: {"const": one.name}, **headers}),
            ),
            "x-writers": list(one.writers),
        }
        for one in event_types()
    }
