"""`devloop export`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from devloop.project.errors import Invalid, Refused
from devloop_cli.client.options import HERE, Server

Format = Literal["zip", "html", "markdown", "csv"]

SUFFIXES: dict[Format, str] = {"zip": ".zip", "html": ".html", "markdown": ".md", "csv": ".csv"}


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
