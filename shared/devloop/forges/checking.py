"""Whether a company's repositories answer to their tokens. It only reads."""

import asyncio

from devloop.contracts.fields import ProjectKey
from devloop.contracts.status import Check, CheckForges, Checks
from devloop.forges.directory import Forges
from devloop.forges.errors import ForgeError

TIMEOUT = 10
_UNSET = Check(
    name="forge",
    status="warning",
    detail="No repository is set for this company, so no ADR can become a pull request.",
    remedy="Set DEVLOOP_FORGE_URL and DEVLOOP_FORGE_TOKEN for the Architect, or accept ADRs without one.",
)


async def check_forges(forges: Forges, query: CheckForges) -> Checks:
    served = (ProjectKey(*one.projects.split("/")) for one in forges.repositories)
    checks = await asyncio.gather(*(_check(forges, key) for key in served if key.cid == query.cid))
    return Checks(checks=tuple(checks) or (_UNSET,))


async def _check(forges: Forges, key: ProjectKey) -> Check:
    forge, about = forges.of(key), f"For {key.cid}/{key.pid}:"
    assert forge is not None
    try:
        async with asyncio.timeout(TIMEOUT):
            await forge.check()
    except TimeoutError:
        detail = f"{about} {forge.name} did not answer in {TIMEOUT} s."
        return Check(name="forge", status="failed", detail=detail, remedy="Check that it is up, and its address.")
    except ForgeError as error:
        return Check(name="forge", status="failed", detail=f"{about} {error.cause}", remedy=error.remedy)
    return Check(name="forge", status="ok", detail=f"{about} {forge.name} shows the repository to its token.")
