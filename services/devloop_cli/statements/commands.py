"""`devloop statements`. Each command imports what it needs when it runs."""

import asyncio
import shlex
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

from devloop.project.errors import Invalid
from devloop_cli.client.options import HERE, Origin, Server
from devloop_cli.drafts.commands import Out, one_run, only_folder
from devloop_cli.options import load_settings
from devloop_cli.statements import choices
from devloop_cli.statements.choices import Listed
from devloop_cli.terminal.output import Fields, can_ask, note, print_json, print_table

Role = Literal["requirement", "exclusion", "question", "context"]

LISTED: Fields = {
    "id": "id",
    "role": lambda statement: statement["role"] + "?" * (not statement["sure"]),
    "text": "text",
}

app = App(name="statements")


@app.default
@app.command(name="list")
def list_statements(
    *,
    unsure: Annotated[bool, Parameter(negative=(), help="Only those that wait to be sorted.")] = False,
    role: Annotated[Role | None, Parameter(help="Only those with this role, or this guess.")] = None,
    out: Out = None,
    server: Server = HERE,
) -> None:
    """List what people have sent, each statement with its role. A guess ends in a question mark."""
    found = _listed(out, server, sure=False if unsure else None, role=role)
    if server.as_json:
        print_json(found)
    elif not found:
        note("No such statements.")
    else:
        print_table(found, LISTED)
        if waiting := sum(not statement["sure"] for statement in found):
            note(f"{waiting:,} unsure. To sort them: devloop statements sort{_flags(out, server)}")


@app.command
def sort(
    *roles: Annotated[str, Parameter(help="ID=ROLE, such as ST-1.4=requirement or ST-1.5,ST-1.6=context.")],
    guesses: Annotated[bool, Parameter(negative=(), help="Take the guess for every other unsure one.")] = False,
    origin: Origin = "user",
    out: Out = None,
    server: Server = HERE,
) -> int:
    """Give statements their roles, in one run. With no arguments, it goes through the unsure ones with you."""
    changes = list(choices.from_arguments(roles))
    if guesses or not changes:
        named = {change["id"] for change in changes}
        unsure = [statement for statement in _listed(out, server, sure=False) if statement["id"] not in named]
        if unsure and not guesses and not can_ask():
            remedy = f"Give ID=ROLE or --guesses. `devloop statements --unsure{_flags(out, server)}` lists them."
            raise Invalid("There is no terminal to ask at.", remedy=remedy)
        changes += choices.guesses(unsure) if guesses or not unsure else choices.from_person(unsure)
        if not changes:
            note("Nothing was sorted." if unsure else "No statement is unsure.")
            if server.as_json:
                print_json({"outcome": "unchanged", "unsure": len(unsure)})
            return 0
    if out is None:
        return asyncio.run(_sort_on(server, changes, origin))
    from devloop.contracts.commands import SortStatements
    from devloop_cli.drafts import runs

    command = SortStatements.model_validate({"changes": changes, "origin": origin})
    return one_run(runs.sort, only_folder(out, server), server.as_json, command)


async def _sort_on(server: Server, changes: list[dict[str, str]], origin: str) -> int:
    async with server.open() as project:
        return await project.run("POST", "statements", body={"changes": changes, **project.signature(origin)})


async def _listed_on(server: Server, sure: bool | None, role: Role | None) -> list[Listed]:
    async with server.open() as project:
        return await project.items("statements", sure=sure, role=role)


def _listed(out: Path | None, server: Server, *, sure: bool | None, role: Role | None = None) -> list[Listed]:
    if out is None:
        return asyncio.run(_listed_on(server, sure, role))
    from devloop_cli.drafts import runs
    from devloop_cli.server.assembly import run_until_signalled
    from devloop_cli.server.data_folder import DataFolder

    folder = DataFolder(only_folder(out, server).absolute(), drafting=True)
    if (found := run_until_signalled(runs.statements(load_settings(), folder, sure, role))) is None:
        raise KeyboardInterrupt
    return [statement.model_dump(mode="json") for statement in found]


def _flags(out: Path | None, server: Server) -> str:
    return f" --out {shlex.quote(str(out))}" if out else server.flags
