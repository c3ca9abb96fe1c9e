import asyncio
from dataclasses import dataclass
from typing import Annotated

from litestar import Response, get, post
from litestar.datastructures import UploadFile
from litestar.enums import RequestEncodingType
from litestar.openapi import ResponseSpec
from litestar.params import Body

from devloop.contracts import limits
from devloop.contracts.base import Model
from devloop.contracts.commands import Call, CreateProject, PMInput, SendDocument, SendFeedback
from devloop.contracts.fields import ProjectKey
from devloop.contracts.queries import Listing
from devloop.contracts.runs import Intervention, PMOutput, RunView
from devloop.project.errors import Invalid
from devloop.project.state import Project
from devloop.project.views import run_view
from devloop_gateway.desk import Desk
from devloop_gateway.documents import read_document
from devloop_gateway.routes.common import Window

FORM_OVERHEAD = 64 * 1024
WAITED = {200: ResponseSpec(PMOutput, generate_examples=False, description="With `wait=true`: the run's result.")}


class Accepted(Model):
    call_id: str


@dataclass
class Upload:
    file: UploadFile
    origin: str | None = None
    iso_ts: str | None = None
    call_id: str | None = None


async def started(desk: Desk, key: ProjectKey, call: Call, wait: bool) -> Response[Accepted | PMOutput]:
    if wait:
        return Response(await desk.result(key, call.call_id), status_code=200)
    return Response(Accepted(call_id=call.call_id))


@post("/_test/run-agent/pm", operation_id="run_pm", status_code=200)
async def run_pm(desk: Desk, cid: str, data: PMInput) -> PMOutput:
    """Runs the PM and waits for its result. `init` creates the project."""
    key = ProjectKey(data.company_id or cid, data.pid)
    if data.mode == "resume":
        raise Invalid(
            "There is nothing to resume: a crashed run resumes by itself.", remedy="Ask for the run's status."
        )
    if data.feedback is None:
        raise Invalid(f"The mode {data.mode} needs feedback.", remedy="Add `feedback.text`.")
    if data.mode == "init":
        await desk.ensure(key.cid, CreateProject(pid=key.pid))
    await desk.submit(key, SendFeedback(**data.feedback.model_dump(), call_id=data.call_id))
    return await desk.result(key, data.call_id)


@post("/requirement", operation_id="send_requirement", status_code=202, responses=WAITED)
async def send_requirement(
    desk: Desk, key: ProjectKey, data: SendFeedback, wait: bool = False
) -> Response[Accepted | PMOutput]:
    """Starts a PM run on a text."""
    await desk.submit(key, data)
    return await started(desk, key, data, wait)


@post(
    "/documents",
    operation_id="send_document",
    status_code=202,
    responses=WAITED,
    request_max_body_size=limits.DOCUMENT_BYTES + FORM_OVERHEAD,
)
async def send_document(
    desk: Desk,
    key: ProjectKey,
    data: Annotated[Upload, Body(media_type=RequestEncodingType.MULTI_PART)],
    wait: bool = False,
) -> Response[Accepted | PMOutput]:
    """Starts a PM run on a Markdown or plain-text file."""
    filename = data.file.filename.replace("\\", "/").rpartition("/")[2]
    text = await asyncio.to_thread(read_document, filename, await data.file.read())
    given = {name: value for name in Call.model_fields if (value := getattr(data, name))}
    command = SendDocument(filename=filename, text=text, **given)
    await desk.submit(key, command)
    return await started(desk, key, command, wait)


@get("/runs/{call_id:str}", operation_id="get_run")
async def get_run(project: Project, call_id: str) -> RunView:
    return run_view(project, project.run(call_id))


@get("/interventions", operation_id="list_interventions")
async def list_interventions(project: Project, window: Window) -> Listing[Intervention]:
    """What waits for a person."""
    return window.of([run.intervention for run in project.interventions.values() if run.intervention])


@post("/interventions/{intervention_id:str}/resolve", operation_id="resolve", status_code=202, responses=WAITED)
async def resolve(
    desk: Desk, key: ProjectKey, intervention_id: str, data: SendFeedback, wait: bool = False
) -> Response[Accepted | PMOutput]:
    """Answers the PM's questions, which starts a run."""
    await desk.answer(key, intervention_id, data)
    return await started(desk, key, data, wait)
