"""`devloop doctor`: what a server says of itself, and what can be checked on this machine without one."""

import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter
from pydantic import ValidationError

from devloop.client.checkout import devloop_checkout
from devloop.client.own_files import kept_notes
from devloop.contracts.status import Check, CheckEngine, Status
from devloop.project.errors import Forbidden, Invalid, Problem, Refused, Unauthenticated
from devloop.runtime.settings import Settings
from devloop_cli.client.options import HERE, Server
from devloop_cli.exit_codes import FAILED
from devloop_cli.options import faults
from devloop_cli.server.data_folder import DataFolder
from devloop_cli.server.nats_binary import find_server, version_of
from devloop_cli.terminal.output import Fields, print_json, print_table

LEAST_FREE_BYTES = 100 * 2**20
CHECKS: Fields = {"check": "name", "status": "status", "detail": lambda one: f"{one['detail']} {one['remedy']}"}


async def doctor(
    *,
    local: Annotated[
        bool, Parameter(negative=(), help="Ask no server: check whether `devloop up` could start here.")
    ] = False,
    data_dir: Annotated[
        Path | None,
        Parameter(help="The folder to check when no server answers. By default the repository's, or ./data."),
    ] = None,
    server: Server = HERE,
) -> int:
    checkout = devloop_checkout()
    data_dir = data_dir or (checkout.data_dir if checkout else Path("data"))
    checks = [] if local else await _asked(server)
    if local or (checks[0].name, checks[0].status) == ("server", "failed"):
        checks += [*await _settings(), *_here(DataFolder(data_dir.absolute()))]
    if checkout:
        checks += [Check(name="files", status="warning", detail=note) for note in kept_notes(checkout.data_dir)]
    rows = [one.model_dump() for one in checks]
    failed = any(one.status == "failed" for one in checks)
    if server.as_json:
        print_json({"ok": not failed, "checks": rows})
    else:
        print_table(rows, CHECKS)
    return FAILED if failed else 0


async def _asked(server: Server) -> list[Check]:
    try:
        async with server.open(project=False) as company:
            status = Status.model_validate(await company.get("status"))
    except Forbidden as problem:
        return [Check(name="access", status="warning", detail=problem.cause, remedy=problem.remedy)]
    except Problem as problem:
        return [_failed("access" if isinstance(problem, Unauthenticated) else "server", problem)]
    except ValidationError as error:
        return [_failed("server", Invalid(" ".join(faults(error)), remedy="Check --url and the DEVLOOP_* variables."))]
    found = Check(name="server", status="ok", detail=f"DevLoop {status.version} answers.")
    if status.version != (own := version("devloop")):
        found = found.model_copy(update={"status": "warning", "remedy": f"This is {own}: install the same on both."})
    return [found, *status.checks]


def _here(folder: DataFolder) -> Iterator[Check]:
    chosen = os.environ.get("DEVLOOP_NATS_SERVER") or None
    probes: dict[str, Callable[[], str]] = {
        "nats-server": partial(_nats_server, chosen),
        "data folder": partial(_data_folder, folder),
    }
    for name, probe in probes.items():
        try:
            yield Check(name=name, status="ok", detail=probe())
        except Problem as problem:
            yield _failed(name, problem)


def _failed(name: str, problem: Problem) -> Check:
    return Check(name=name, status="failed", detail=problem.cause, remedy=problem.remedy)


async def _settings() -> list[Check]:
    from devloop.models.checking import check_engine

    try:
        settings = Settings()
    except ValidationError as error:
        return [_failed("settings", Invalid(" ".join(faults(error)), remedy="Correct it, or unset it."))]
    engine = await check_engine(settings, CheckEngine(cid="default"))
    return [Check(name="settings", status="ok", detail="The DEVLOOP_* variables are valid."), *engine.checks]


def _nats_server(chosen: str | None) -> str:
    binary = find_server(chosen)
    return f"{binary} is version {'.'.join(map(str, version_of(binary) or ()))}."


def _data_folder(folder: DataFolder) -> str:
    other = "Choose another with --data-dir."
    nearest = next(one for one in (folder.private, *folder.private.parents) if os.path.lexists(one))
    if not nearest.is_dir():
        raise Refused(f"{nearest} is not a folder.", remedy=other)
    if not os.access(nearest, os.R_OK | os.W_OK | os.X_OK):
        raise Refused(f"This user cannot write to {nearest}.", remedy=f"Run DevLoop as its owner. {other}")
    if (free := shutil.disk_usage(nearest).free) < LEAST_FREE_BYTES:
        raise Refused(f"The disk of {nearest} has only {free // 2**20} MB free.", remedy=f"Free some. {other}")
    state = "holds a log" if nearest == folder.private else "holds no log yet"
    return f"{folder.root} {state}, and its disk has {free / 2**30:.1f} GB free."
