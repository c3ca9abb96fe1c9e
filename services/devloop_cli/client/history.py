"""`devloop diff`, `timeline` and `export`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter, validators

from devloop.project.errors import Invalid, Refused
from devloop_cli.client.events import following
from devloop_cli.client.options import HERE, Server
from devloop_cli.client.output import Fields, print_json, print_table, when

Format = Literal["zip", "html", "markdown", "csv"]

SUFFIXES: dict[Format, str] = {"zip": ".zip", "html": ".html", "markdown": ".md", "csv": ".csv"}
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
        seen, fresh = len(entries), entries[-last:]
        async with following(project, after=entries[-1]["seq"]) as events:
            while True:
                if server.as_json:
                    for one in fresh:
                        print_json(one, indent=None)
                elif fresh:
                    print_table(fresh, TIMELINE, widths=(19, 20, 14))
                await anext(events)
                fresh = (await project.get("timeline", after=seen))["items"]
                seen += len(fresh)


async def export(
    file: Annotated[
        Path | None, Parameter(allow_leading_hyphen=True, help="By default PROJECT.zip or the like; - prints it.")
    ] = None,
    /,
    *,
    form: Annotated[Format | None, Parameter(name="--format", help="By default, as FILE's suffix says.")] = None,
    force: Annotated[bool, Parameter(negative=(), help="Overwrite FILE.")] = False,
    server: Server = HERE,
) -> None:
    form = form or _format_of(file)
    async with server.open() as project:
        content = await project.content("export", format=form)
        if str(file := file or Path(project.pid + SUFFIXES[form])) == "-":
            if sys.stdout.isatty():
                raise Refused("An export is not for a terminal.", remedy="Name a file, or pipe it.")
            sys.stdout.buffer.write(content)
            return
        _save(file, content, force)
        project.tell({"file": str(file), "format": form, "bytes": len(content)}, f"Wrote {file}.")


def _format_of(file: Path | None) -> Format:
    for form, suffix in SUFFIXES.items():
        if file is None or file.suffix.lower() == suffix:
            return form
    raise Invalid(f"{file} names no format.", remedy=f"End it in {', '.join(SUFFIXES.values())}, or give --format.")


def _save(file: Path, content: bytes, force: bool) -> None:
    try:
        with file.open("wb" if force else "xb") as opened:
            opened.write(content)
    except FileExistsError:
        raise Refused(f"{file} exists.", remedy="Name another file, or add --force.") from None
