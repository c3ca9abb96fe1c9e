"""Code knowledge, of the project's linked repository. The answers are those of `devloop code … --json`, paged."""

import mimetypes
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from litestar import Request, Response, Router, get, post
from litestar.di import NamedDependency, Provide
from litestar.openapi import ResponseSpec
from litestar.params import (
    FromPath,
    FromQuery,
    JSONBody,
    QueryParameter,
    SkipValidation,
)
from litestar.response import Redirect

from devloop.bus.blobs import digest
from devloop.contracts import code_queries as asked
from devloop.contracts import limits
from devloop.contracts.base import Model
from devloop.project.errors import Invalid
from devloop.project.repository import link_of
from devloop.project.state import Project
from devloop_gateway import linked
from devloop_gateway.desk import Desk
from devloop_gateway.routes.common import GivenDesk, Limit, Loaded, page_headers

Text = Annotated[str | None, QueryParameter(max_length=limits.FEEDBACK_CHARACTERS)]
PAGED = {
    200: ResponseSpec(
        dict[str, Any],
        generate_examples=False,
        description="Each list shows the same window. `continued` names those that go on at `after=next`.",
    )
}
CONTEXT = {200: ResponseSpec(dict[str, Any], generate_examples=False, description="As `format` asks.")}


class TestOutput(Model):
    output: str
    """What pytest, Jest, Vitest, Playwright, JUnit or go test printed or reported."""


@dataclass(frozen=True)
class Reader:
    desk: Desk
    project: Project
    checkout: bool
    window: dict[str, Any]

    async def ask(self, question: asked.Question, media_type: str | None = "application/json") -> Response[bytes]:
        body = await linked.ask(self.desk.bus, self.project, question, checkout=self.checkout)
        return Response(body, media_type=media_type)


Asking = NamedDependency[SkipValidation[Reader]]


async def provide_reader(
    desk: GivenDesk,
    project: Loaded,
    checkout: FromQuery[bool] = False,
    limit: Limit = 50,
    after: Annotated[int, QueryParameter(ge=0, le=10**6)] = 0,
) -> Reader:
    link_of(project)
    return Reader(desk, project, checkout, {"offset": after, "limit": limit})


async def provide_subject(requirement: Text = None, unit_id: Text = None, diff: Text = None) -> dict[str, Any]:
    if (requirement, unit_id, diff) == (None, None, None) or None not in (requirement, diff):
        remedy = "Give a text, a unit's id, or a git range; an empty `diff` is the checkout's own changes."
        raise Invalid("One of `requirement`, `unit_id` and `diff` is needed.", remedy=remedy)
    return {"requirement": requirement, "unit_id": unit_id, "diff": diff}


@get("/", operation_id="get_code", responses=PAGED)
async def get_code(reader: Asking) -> Response[bytes]:
    """Counts, languages, frameworks, modules, packages and what was skipped. `commit` is null for the checkout."""
    return await reader.ask(asked.Summarise(**reader.window))


@get("/search", operation_id="search_code", responses=PAGED)
async def search_code(
    reader: Asking, q: Annotated[str, QueryParameter(min_length=1, max_length=1000)]
) -> Response[bytes]:
    """Files by their paths, symbols and contents, best first. The PRD's terms translate."""
    return await reader.ask(asked.SearchCode(text=q, **reader.window))


@get("/impact", operation_id="get_code_impact", responses=PAGED)
async def get_code_impact(reader: Asking, subject: NamedDependency[dict[str, Any]]) -> Response[bytes]:
    """The files and tests that a requirement, a unit or a diff touches, with the evidence and a risk."""
    return await reader.ask(asked.AboutChange(kind="impact", **subject, **reader.window))


@get("/tests", operation_id="get_code_tests", responses=PAGED)
async def get_code_tests(reader: Asking, subject: NamedDependency[dict[str, Any]]) -> Response[bytes]:
    """The existing tests to run. With `unit_id`, also its acceptance criteria that no test covers."""
    return await reader.ask(asked.AboutChange(kind="tests", **subject, **reader.window))


@get("/context", operation_id="get_code_context", responses=CONTEXT)
async def get_code_context(
    reader: Asking,
    subject: NamedDependency[dict[str, Any]],
    budget: Annotated[int, QueryParameter(ge=200, le=200_000)] = 4000,
    form: Annotated[Literal["json", "markdown"], QueryParameter(name="format")] = "json",
) -> Response[bytes]:
    """The code to read for a change, within `budget` tokens."""
    question = asked.AboutChange(kind="context", budget=budget, markdown=form == "markdown", **subject)
    return await reader.ask(question, "text/markdown" if question.markdown else "application/json")


@post(
    "/diagnose",
    operation_id="diagnose_tests",
    status_code=200,
    responses=PAGED,
    request_max_body_size=limits.TEST_OUTPUT_BYTES,
)
async def diagnose_tests(reader: Asking, data: JSONBody[TestOutput]) -> Response[bytes]:
    """Each failure's source, the recent changes there, and its requirements. It takes 900 KB, and stores nothing."""
    return await reader.ask(asked.Diagnose(output=data.output, **reader.window))


@get("/drift", operation_id="get_code_drift", responses=PAGED)
async def get_code_drift(reader: Asking) -> Response[bytes]:
    """The imports that the project's module map does not allow."""
    return await reader.ask(asked.CheckDrift(**reader.window))


@get("/site", operation_id="open_code_site", include_in_schema=False)
async def open_code_site(project: Loaded) -> Redirect:
    return Redirect(f"/api/devloop/projects/{project.key.pid}/code/site/index.html")


@get("/site/{path:path}", operation_id="get_code_page", media_type="text/html")
async def get_code_page(request: Request[Any, Any, Any], reader: Asking, path: FromPath[str]) -> Response[bytes]:
    """A file of the knowledge site."""
    response = await reader.ask(asked.ReadPage(path=path.lstrip("/")), mimetypes.guess_type(path)[0])
    headers = page_headers(digest(response.content))
    if request.headers.get("if-none-match") == headers["etag"]:
        return Response(b"", status_code=304, headers=headers)
    return Response(response.content, media_type=response.media_type, headers=headers)


def router() -> Router:
    questions = (get_code, search_code, get_code_impact, get_code_tests, get_code_context, diagnose_tests)
    return Router(
        "/code",
        route_handlers=[*questions, get_code_drift, open_code_site, get_code_page],
        dependencies={"reader": Provide(provide_reader), "subject": Provide(provide_subject)},
    )
