"""The command lines of `next`, `answer`, `send` and `redraft`."""

from typing import Annotated, Literal

from cyclopts import Parameter, validators

from devloop.client.replies import document_request
from devloop_cli.arguments import named_file
from devloop_cli.client.options import HERE, Origin, Server
from devloop_cli.guide.steps import Guide

_BRIEF = "A sentence, a file (Markdown, text, HTML, Word, PDF, CSV, Excel), or - for standard input."


def next_step(
    key: Annotated[str | None, Parameter(name="id", help="Of the step to read on in.")] = None,
    /,
    *,
    part: Annotated[int, Parameter(validator=validators.Number(gte=0), help="Of a long step. 0 prints it whole.")] = 1,
    server: Server = HERE,
) -> int:
    return _guide(server).next(key, part)


def answer(
    key: Annotated[str, Parameter(name="id", help="The draft's.")],
    file: Annotated[str, Parameter(allow_leading_hyphen=True, help="The reply, as JSON; - for standard input.")],
    /,
    *,
    server: Server = HERE,
) -> int:
    return _guide(server).answer(key, file)


async def send(
    text_or_file: Annotated[str, Parameter(allow_leading_hyphen=True, help=_BRIEF)],
    /,
    *,
    origin: Origin = "user",
    server: Server = HERE,
) -> int:
    if server.settings().repository:
        return _guide(server).send(text_or_file, origin)
    file = named_file(text_or_file)
    async with server.open() as project:
        if file:
            route, request = document_request(*file, origin=origin)
            return await project.run("POST", route, **request)
        return await project.run("POST", "requirement", body={"text": text_or_file, "origin": origin})


async def redraft(
    *,
    engine: Annotated[Literal["agent"] | None, Parameter(help="Move the project to this engine first.")] = None,
    origin: Origin = "user",
    server: Server = HERE,
) -> int:
    async with server.open() as project:
        if engine:
            await project.call("PATCH", body={"engine": engine, **project.signature(origin)})
        return await project.run("POST", "redraft", body=project.signature(origin))


def _guide(server: Server) -> Guide:
    return Guide(server.settings(), as_json=server.as_json, flags=server.flags)
