"""What handlers share: who is calling, about which project, which page of a list they want, how a run is answered."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar, cast

from litestar import Response
from litestar.di import NamedDependency
from litestar.openapi import ResponseSpec
from litestar.params import (
    FromPath,
    HeaderParameter,
    QueryParameter,
    SkipValidation,
)
from litestar.types import Scope

from devloop.contracts import limits
from devloop.contracts.base import Model
from devloop.contracts.commands import Call
from devloop.contracts.fields import ProjectKey, check_id
from devloop.contracts.queries import Listing
from devloop.contracts.runs import DesignOutput, PMOutput
from devloop.project.errors import Invalid
from devloop.project.state import Project
from devloop.site.policy import CONTENT_SECURITY_POLICY
from devloop_gateway.access import company
from devloop_gateway.desk import Desk

T = TypeVar("T")

Limit = Annotated[int, QueryParameter(ge=1, le=limits.PAGE_SIZE)]
Loaded = NamedDependency[SkipValidation[Project]]
GivenDesk = NamedDependency[Desk]
GivenKey = NamedDependency[ProjectKey]
GivenCompany = NamedDependency[str]


@dataclass(frozen=True)
class Window:
    offset: int
    limit: int

    def of(self, items: Sequence[T]) -> Listing[T]:
        end = self.offset + self.limit
        return Listing(items=list(items[self.offset : end]), next=str(end) if end < len(items) else None)


GivenWindow = NamedDependency[Window]


class Accepted(Model):
    call_id: str


Started = Response[Accepted | PMOutput | DesignOutput]
_OUTPUTS: tuple[Any, ...] = (PMOutput, DesignOutput, PMOutput | DesignOutput)
WAITED, DESIGNED, DECIDED = (
    {
        200: ResponseSpec(output, generate_examples=False, description="With `wait=true`: the run's result."),
        202: ResponseSpec(Accepted, generate_examples=False, description="The request is on disk."),
    }
    for output in _OUTPUTS
)
# Litestar leaves a bound of 0 out of the document where a parameter is optional.
FROM_ZERO: dict[str, Any] = {"ge": 0, "schema_extra": {"minimum": 0}}


async def started(desk: Desk, key: ProjectKey, call: Call, wait: bool) -> Started:
    if wait:
        return Response(await desk.result(key, call.call_id), status_code=200)
    return Response(Accepted(call_id=call.call_id))


def page_headers(mark: str) -> dict[str, str]:
    return {
        "etag": f'"{mark}"',
        "cache-control": "private, no-cache",
        "content-security-policy": CONTENT_SECURITY_POLICY,
    }


def checked_id(name: str, value: str) -> str:
    try:
        return check_id(value)
    except ValueError as error:
        raise Invalid(f"{name}: {error}.", remedy="Correct the id.") from None


async def provide_cid(named: Annotated[str | None, HeaderParameter(name="X-Company-Id")] = None) -> str:
    return company(named)


async def provide_key(cid: GivenCompany, pid: FromPath[str]) -> ProjectKey:
    return ProjectKey(cid, pid)


async def provide_project(scope: Scope) -> Project:
    """As `guards.guarded` loaded it."""
    return cast("Project", scope["state"]["project"]).existing()


async def provide_window(limit: Limit = 1000, after: Annotated[int, QueryParameter(ge=0, le=10**6)] = 0) -> Window:
    return Window(after, limit)
