"""Writes the pages beside it from the code. Run: make docs"""

import inspect
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from cyclopts import App, Group
from cyclopts.help import create_parameter_help_panel
from pydantic import BaseModel
from pydantic.dataclasses import dataclass

from devloop.client.api import ROOT
from devloop.client.settings import ClientSettings
from devloop.runtime.settings import Settings
from devloop_cli.app import create_app
from devloop_cli.client.options import COMMON
from devloop_cli.terminal.help_page import command_groups, entry_cells
from devloop_gateway.asyncapi.document import asyncapi_document
from devloop_gateway.asyncapi.schemas import field_docs
from devloop_gateway.capacity import Capacity
from tests.support.devloop import running

FOLDER = Path(__file__).parent
NOTICE = "<!-- Written by `make docs`. Change the code, not this page. -->"
PROJECT = f"{ROOT}/projects/{{pid}}"
CALL_FIELDS = ("origin", "iso_ts", "call_id")
PAGE_FIELDS = ("limit", "after")


def pages(openapi: dict[str, Any]) -> dict[str, str]:
    parts = {"settings.md": _settings(), "api.md": _api(openapi), "events.md": _events(), "commands.md": _commands()}
    return {name: "\n\n".join([NOTICE, *blocks]) + "\n" for name, blocks in parts.items()}


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *cells))


def _settings() -> Iterator[str]:
    yield "# Settings"
    yield "Each is an environment variable. An empty one counts as unset."
    for title, model in (
        ("The server, and `devloop draft`", Settings),
        ("The gateway", Capacity),
        ("Clients", ClientSettings),
    ):
        yield f"## {title}"
        yield _table(("Variable", "Default", "Sets"), _variables(model, ""))


def _variables(model: type, prefix: str) -> Iterator[tuple[str, str, str]]:
    documented = field_docs(model)
    for name, field in (
        model if issubclass(model, BaseModel) else dataclass(model, frozen=True)
    ).__pydantic_fields__.items():
        key, kinds = prefix + name.upper(), (field.annotation, *get_args(field.annotation))
        nested = [one for one in kinds if inspect.isclass(one) and issubclass(one, BaseModel)]
        if nested and get_origin(field.annotation) is not tuple:
            yield from _variables(nested[0], f"{key}_")
            continue
        if not (meaning := documented.get(name)):
            raise SystemExit(f"{model.__name__}.{name} has no docstring, so the reference cannot say what it sets.")
        if choices := [f"`{value}`" for one in kinds if get_origin(one) is Literal for value in get_args(one)]:
            meaning += f" One of {', '.join(choices)}."
        unset = field.is_required() or field.default in (None, ())
        yield f"`DEVLOOP_{key}`", "" if unset else f"`{field.default}`", meaning


def _api(openapi: dict[str, Any]) -> Iterator[str]:
    yield "# HTTP routes"
    yield (
        f"`GET {ROOT}/openapi.json` has every field's type, and [HTTP](../http.md) the conventions.\n"
        "The role is the [least that may call](../access.md). `?name` is a query parameter, a bare name a field of\n"
        "the body; those in bold are required. Left out are `origin`, `iso_ts` and `call_id`, and a list's `limit`\n"
        "and `after`."
    )
    paths = sorted(openapi["paths"])
    for prefix in (PROJECT, ROOT, ""):
        under = [path for path in paths if path.startswith(prefix)]
        paths = [path for path in paths if path not in under]
        yield f"## Under `{prefix or '/'}`"
        yield _table(
            ("Route", "Role", "Takes", "Answers", "Does"),
            (
                (f"`{method.upper()} {path.removeprefix(prefix) or '/'}`", *_operation(one, openapi))
                for path in under
                for method, one in openapi["paths"][path].items()
            ),
        )


def _operation(operation: dict[str, Any], openapi: dict[str, Any]) -> tuple[str, str, str, str]:
    takes = {
        f"?{one['name']}": one["required"]
        for one in operation.get("parameters", ())
        if one["in"] == "query" and one["name"] not in (*CALL_FIELDS, *PAGE_FIELDS)
    }
    for reference in re.findall(r"#/components/schemas/([^']+)", str(operation.get("requestBody")))[:1]:
        body = openapi["components"]["schemas"][reference]
        takes |= {name: name in body.get("required", ()) for name in body["properties"] if name not in CALL_FIELDS}
    does = operation["description"].rpartition("Least role")[0].strip()
    return (
        operation["x-least-role"],
        ", ".join(f"**`{name}`**" if required else f"`{name}`" for name, required in takes.items()),
        ", ".join(sorted(status for status in operation["responses"] if status < "400")),
        does or operation["operationId"].replace("_", " ").capitalize() + ".",
    )


def _events() -> Iterator[str]:
    document = asyncapi_document()
    channels, schemas = document["channels"], document["components"]["schemas"]
    yield "# Event types and subjects"
    yield f"`GET {ROOT}/asyncapi.json` has every field's type, and [Following events](../events.md) the conventions."
    yield "## Event types"
    yield _table(
        ("Type", "Written by", "Means", "Fields of `data`"),
        (
            (f"`{name}`", ", ".join(one["x-writers"]), one["summary"], _event_fields(schemas[name], schemas))
            for name, one in sorted(channels["events"]["messages"].items())
        ),
    )
    for title, internal in (("Channels", False), ("Internal subjects, which may change", True)):
        yield f"## {title}"
        yield _table(
            ("Address", "DevLoop", "For"),
            (
                (
                    f"`{address}`" if (address := channels[name]["address"]) else f"The {name}",
                    "answers" if "reply" in one else "sends",
                    one["description"],
                )
                for name, one in document["operations"].items()
                if one.get("x-internal", False) == internal
            ),
        )


def _event_fields(envelope: dict[str, Any], schemas: dict[str, Any]) -> str:
    model = envelope["allOf"][1]["properties"]["data"]["allOf"][0]["$ref"].rpartition("/")[2]
    return ", ".join(f"`{name}`" for name in schemas[model]["properties"] if name != "type")


def _commands() -> Iterator[str]:
    yield "# Commands"
    yield "[Using the commands](../commands.md) has their output and exit codes. `[SERVER]` stands for these options:"
    app = create_app()
    yield _table(("Option", "Meaning"), _parameters(app["diff"], common=True))
    for title, commands in command_groups(app):
        yield f"## {title}"
        for name, _ in commands:
            if not name.startswith("-"):
                yield from _command(app[name], f"devloop {name}")


def _command(command: App, line: str) -> Iterator[str]:
    if names := [name for name in command if not name.startswith("-")]:
        for name in names:
            optional = command[name].default_command is command.default_command is not None
            yield from _command(command[name], f"{line} [{name}]" if optional else f"{line} {name}")
        return
    rows = list(_parameters(command, common=False))
    yield f"### `{line}{' [SERVER]' * bool(list(_parameters(command, common=True)))}`"
    yield inspect.cleandoc(command.help).partition("\nParameters\n")[0].strip()
    if rows:
        yield _table(("Argument", "Meaning"), rows)


def _parameters(command: App, *, common: bool) -> Iterator[tuple[str, str]]:
    arguments = command.assemble_argument_collection(parse_docstring=True)
    groups: list[Group] = [one for one in arguments.groups if (one.name == COMMON.name) == common and one.show]
    for group in groups:
        for entry in create_parameter_help_panel(group, arguments.filter_by(group=group), "plaintext").entries:
            names, meaning = entry_cells(entry)
            yield f"`{names}`", meaning


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, running(folder) as server:
        openapi = server.http.get("/openapi.json").json()
    for name, text in pages(openapi).items():
        (FOLDER / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
