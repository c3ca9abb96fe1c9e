"""`devloop diff` and `timeline`."""

from collections.abc import Iterator
from typing import Annotated, Any

from cyclopts import Parameter, validators

from devloop_cli.client.events import Patient, following
from devloop_cli.client.options import HERE, Server
from devloop_cli.terminal.output import Fields, print_json, print_table, when

TIMELINE: Fields = {"time": when("ts"), "event": "kind", "about": "ref", "summary": "summary"}


async def diff(
    start: Annotated[int | None, Parameter(name="from", help="A revision. By default, the one before TO.")] = None,
    end: Annotated[int | None, Parameter(name="to", help="By default, the latest.")] = None,
    /,
    *,
    server: Server = HERE,
) -> None:
    async with server.open() as project:
        found = await project.get("diff", **{"from": start, "to": end})
        project.tell(found, "\n".join(_differences(found)))


def _differences(found: dict[str, Any]) -> Iterator[str]:
    yield f"Revision {found['from_rev']} to {found['to_rev']}"
    yield from ("  rev {rev}, {origin}: {summary}".format(**one) for one in found["revisions"])
    for name, lines_of in (("requirements", _requirement), ("stories", _story)):
        part = found[name]
        pairs = [(None, one) for one in part["added"]] + [(one, None) for one in part["removed"]]
        pairs += [(one["before"], one["after"]) for one in part["changed"]]
        lines = []
        for pair in pairs:
            before, after = (lines_of(one) if one else [] for one in pair)
            lines += [f"- {line}" for line in before if line not in after]
            lines += [f"+ {line}" for line in after if line not in before]
        if lines:
            yield from (f"\n{name.title()}", *lines)


def _requirement(one: dict[str, Any]) -> list[str]:
    return ["{id} {text} ({kind}, {priority})".format(**one)]


def _story(one: dict[str, Any]) -> list[str]:
    return ["{id} {title}".format(**one), *(f"{one['id']}   {criterion['text']}" for criterion in one["criteria"])]


async def timeline(
    *,
    last: Annotated[int, Parameter(validator=validators.Number(gte=0), help="How many to show; 0 for all.")] = 40,
    follow: Annotated[
        bool, Parameter(name=("--follow", "-f"), negative=(), help="Stay and print what happens; as JSON, a line each.")
    ] = False,
    server: Server = HERE,
) -> None:
    async with server.open() as project:
        entries = await project.items("timeline")
        if not follow:
            project.table(entries[-last:], TIMELINE, "Nothing has happened.")
            return
        seen, fresh, patient = len(entries), entries[-last:], Patient(**vars(project))
        async with following(project, after=entries[-1]["seq"]) as events:
            while True:
                if server.as_json:
                    for one in fresh:
                        print_json(one, indent=None)
                elif fresh:
                    print_table(fresh, TIMELINE, widths=(19, 20, 14))
                await anext(events)
                fresh = (await patient.get("timeline", after=seen))["items"]
                seen += len(fresh)
