"""`devloop architecture`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

from cyclopts import App, Parameter

from devloop.contracts import limits
from devloop.project.errors import Invalid, TooLarge
from devloop_cli.client.options import HERE, Server
from devloop_cli.terminal.output import Fields, print_json

MAP_FIELDS = ("name", "responsibility", "stack", "depends_on", "paths")
_MAP_REMEDY = "Start from what `devloop architecture get-map` prints."


def _module(one: dict[str, Any]) -> str:
    facts = {"": one["responsibility"], "Stack: ": one["stack"]}
    facts |= {"Depends on: ": ", ".join(one["depends_on"]), "Paths: ": ", ".join(one["paths"])}
    return "\n  ".join([one["name"], *(label + fact for label, fact in facts.items() if fact)])


def _entity(entity: dict[str, Any]) -> str:
    owner = f" ({entity['module']})" if entity["module"] else ""
    lines = [
        f"{entity['name']}{owner}: {entity['purpose']}",
        *("{name}: {type}  {note}".format(**field).rstrip() for field in entity["fields"]),
        *("{source} → {target}: {trigger}".format(**step) for step in entity["transitions"]),
        *(f"Rule: {rule}" for rule in entity["rules"]),
    ]
    return "\n  ".join(lines)


SHOWN: Fields = {
    "Design": lambda one: f"revision {one['design_rev']}, of PRD {one['prd_rev']}; map version {one['version']}",
    "Engine": "engine",
    "Modules": lambda one: list(map(_module, one["modules"])),
    "Entities": lambda design: list(map(_entity, design["entities"])),
    "Layout": "conventions.layout",
    "API": "conventions.api",
    "Set up": "conventions.setup_command",
    "Run": "conventions.run_command",
    "Test": "conventions.test_command",
    "ADRs": lambda one: ["{id} {title} ({status})".format(**adr) for adr in one["adrs"]],
    "Insights": lambda one: ["{kind}: {text}".format(**insight) for insight in one["insights"]],
    "Warnings": lambda one: [warning["message"] for warning in one["warnings"]],
}

app = App(name="architecture")


@app.default
@app.command
async def show(*, server: Server = HERE) -> None:
    """Show the modules, data model, conventions, ADRs, insights and open cross-validation items."""
    async with server.open() as project:
        project.record(await project.get("architecture"), SHOWN)


@app.command
async def get_map(
    version: Annotated[int | None, Parameter(help="By default, the latest.")] = None, /, *, server: Server = HERE
) -> None:
    """Print the module map as the JSON that set-map takes."""
    async with server.open() as project:
        found = await project.get("module-map", version=version)
        # An earlier map is fetched in order to go back to it, which its own version would forbid.
        base = (await project.get("module-map") if version else found)["version"]
        modules = [{name: one[name] for name in MAP_FIELDS} for one in found["modules"]]
        print_json({"base_version": base, "modules": modules})


@app.command
async def set_map(
    file: Annotated[Path, Parameter(allow_leading_hyphen=True, help="JSON, or - for standard input.")],
    /,
    *,
    server: Server = HERE,
) -> None:
    """Replace the module map. It is refused if the map has changed since get-map."""
    body = read_map(file)
    async with server.open() as project:
        project.record(await project.call("PUT", "module-map", body=body), SHOWN)


def read_map(file: Path) -> dict[str, Any]:
    with sys.stdin.buffer if str(file) == "-" else file.open("rb") as opened:
        # Room for the indentation, which is not sent.
        content = opened.read(most := 16 * limits.JSON_BYTES)
    if len(content) == most:
        raise TooLarge(f"{file} is too long for a module map.", remedy=_MAP_REMEDY)
    try:
        body = json.loads(content)
        json.dumps(body, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise Invalid(f"{file} is not JSON in UTF-8: {error}.", remedy=_MAP_REMEDY) from None
    if not isinstance(body, dict):
        raise Invalid(f'{file} should hold an object with "modules".', remedy=_MAP_REMEDY)
    return body
