"""`devloop units edit` and `devloop units confirm`."""

from typing import Annotated, Any

from cyclopts import Parameter

from devloop.client.wire import given
from devloop.project.errors import Invalid
from devloop_cli.client.options import HERE, Origin, Server, Yes
from devloop_cli.terminal.output import can_ask, confirm, note

Key = Annotated[str, Parameter(name="id", help="Such as U-001.")]
Names = list[str] | None
Pairs = list[tuple[str, str]] | None
OUTSIDE_THE_CONTRACT = {"title", "module", "depends_on"}


def _repeated(what: str, clearing: str) -> Parameter:
    return Parameter(negative=clearing, json_list=False, help=f"{what} Repeat it. They replace all others.")


async def edit(
    key: Key,
    /,
    *,
    title: Annotated[str | None, Parameter(help="Its new title.")] = None,
    module: Annotated[str | None, Parameter(help="The module to move it to.")] = None,
    depends_on: Annotated[Names, _repeated("A unit's id.", "--no-dependencies")] = None,
    goal: Annotated[str | None, Parameter(help="What it must achieve.")] = None,
    interface: Annotated[Pairs, _repeated("A signature, then its purpose.", "--no-interfaces")] = None,
    entity: Annotated[Pairs, _repeated("A name, then its fields with ; between them.", "--no-entities")] = None,
    check: Annotated[Names, _repeated("What to test beyond the criteria.", "--no-checks")] = None,
    notes: Annotated[str | None, Parameter(allow_leading_hyphen=True, help="For whoever builds it.")] = None,
    yes: Yes = False,
    origin: Origin = "user",
    server: Server = HERE,
) -> None:
    """Change a unit. Another goal, interface, entity, check or note changes its contract, so it is built again."""
    fields = given(title=title, module=module, depends_on=depends_on, goal=goal, checks=check, notes=notes)
    if interface is not None:
        fields["interfaces"] = [{"signature": signature, "purpose": purpose} for signature, purpose in interface]
    if entity is not None:
        fields["data"] = [{"name": name, "fields": _split_fields(listed)} for name, listed in entity]
    if not fields:
        raise Invalid("There is nothing to change.", remedy="Give --title, --goal or another option of --help.")
    async with server.open() as project:
        before = await project.get("units", key)
        terms = fields.keys() - OUTSIDE_THE_CONTRACT
        if before["status"] in ("passed", "running") and any(
            fields[name] != before["contract"][name] for name in terms
        ):
            note(f"{before['id']} is reopened by another contract.")
            if can_ask():
                confirm("Its work would be done again.", yes)
        body = {"contract_hash": before["contract_hash"], "base_rev": before["edited_in"], "origin": origin}
        after = await project.call("PATCH", "units", key, body=body | fields)
        project.tell(after, _outcome(before, after))


async def confirm_edit(key: Key, /, *, origin: Origin = "user", server: Server = HERE) -> None:
    """Say that a unit which needs review is right as it was edited."""
    async with server.open() as project:
        seen = (await project.get("units", key))["contract_hash"]
        unit = await project.post("units", key, "confirm", contract_hash=seen, origin=origin)
        project.tell(unit, f"{unit['id']} needs no review.")


def _split_fields(fields: str) -> list[str]:
    return [field.strip() for field in fields.split(";") if field.strip()]


def _outcome(before: dict[str, Any], after: dict[str, Any]) -> str:
    if after["contract_hash"] == before["contract_hash"]:
        return f"Saved {after['id']}. Its contract is the same, so it stays {after['status']}."
    if after["status"] == "passed":
        return f"Saved {after['id']}. It has passed with this contract before, so there is nothing to build."
    return f"Saved {after['id']} with a new contract. It can be claimed once the latest change is approved."
