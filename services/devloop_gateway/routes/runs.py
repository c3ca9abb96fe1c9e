import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from typing import cast

from litestar import get, post
from litestar.datastructures import UploadFile
from litestar.di import NamedDependency
from litestar.params import FromPath, FromQuery, JSONBody, MultipartBody

from devloop.contracts import limits
from devloop.contracts.commands import Call, CreateProject, PMInput, Resolve, Resume, SendFeedback, Signed
from devloop.contracts.fields import ProjectKey
from devloop.contracts.queries import Listing
from devloop.contracts.runs import Intervention, PMOutput, RunView
from devloop.project import requests
from devloop.project.errors import Invalid
from devloop.project.views import intervention_view, run_view
from devloop_gateway.access import authorize, company
from devloop_gateway.admission import Lanes
from devloop_gateway.documents import document_command
from devloop_gateway.routes.common import (
    DECIDED,
    WAITED,
    GivenCompany,
    GivenDesk,
    GivenKey,
    GivenWindow,
    Loaded,
    Started,
    checked_id,
    started,
)

FORM_OVERHEAD = 64 * 1024
# A reader outlives a request that is cancelled, and must still count.
_READING = ThreadPoolExecutor(Lanes.AT_ONCE)


@dataclass
class Upload:
    file: UploadFile
    origin: str | None = None
    relayed: bool = False
    iso_ts: str | None = None
    call_id: str | None = None


@post("/_test/run-agent/pm", operation_id="run_pm", status_code=200)
async def run_pm(desk: GivenDesk, cid: GivenCompany, data: JSONBody[PMInput]) -> PMOutput:
    """Runs the PM and waits for its result. `init` creates a missing project, which takes a maintainer."""
    key = ProjectKey(company(data.company_id or cid), data.pid)
    if data.mode == "resume":
        if data.resume_token is None:
            raise Invalid("The mode resume needs a token.", remedy="Add the `resume_token` of the run's result.")
        await desk.resume(key, Resume(resume_token=data.resume_token, call_id=data.call_id))
    else:
        if data.feedback is None:
            raise Invalid(f"The mode {data.mode} needs feedback.", remedy="Add `feedback.text`.")
        if data.mode == "init" and not (await desk.bus.log.load(key)).created:
            authorize("create_project")
            await desk.ensure(key.cid, CreateProject(pid=key.pid))
        await desk.submit(key, SendFeedback(**data.feedback.model_dump(), call_id=data.call_id))
    return cast("PMOutput", await desk.result(key, data.call_id))


@post("/requirement", operation_id="send_requirement", status_code=202, responses=WAITED)
async def send_requirement(
    desk: GivenDesk, key: GivenKey, data: JSONBody[SendFeedback], wait: FromQuery[bool] = False
) -> Started:
    """Starts a PM run on a text."""
    await desk.submit(key, data)
    return await started(desk, key, data, wait)


@post(
    "/documents",
    operation_id="send_document",
    status_code=202,
    responses=WAITED,
    request_max_body_size=limits.DOCUMENT_BYTES + FORM_OVERHEAD,
    opt={"place": "uploads"},
)
async def send_document(
    desk: GivenDesk,
    key: GivenKey,
    readers: NamedDependency[Lanes],
    data: MultipartBody[Upload],
    wait: FromQuery[bool] = False,
) -> Started:
    """Starts a PM run on a file: Markdown, text, HTML, Word, PDF, CSV or Excel."""
    filename = data.file.filename.replace("\\", "/").rpartition("/")[2]
    given = {name: value for name in Call.model_fields if (value := getattr(data, name))}
    async with readers.of(key.cid):
        read = partial(document_command, filename, await data.file.read(), **given)
        # A command takes its origin from the caller, whom only this context knows.
        command = await asyncio.wrap_future(_READING.submit(copy_context().run, read))
    await desk.submit(key, command)
    return await started(desk, key, command, wait)


@get("/runs/{call_id:str}", operation_id="get_run")
async def get_run(project: Loaded, call_id: FromPath[str]) -> RunView:
    return run_view(project, project.job(call_id))


@post("/runs/{call_id:str}/cancel", operation_id="cancel_run", status_code=200)
async def cancel_run(
    desk: GivenDesk, key: GivenKey, call_id: FromPath[str], data: JSONBody[Signed | None] = None
) -> RunView:
    """Stops a run that has published nothing yet, or takes a failed PM run out of the inbox. It can be resumed."""
    rule = partial(requests.cancel, call_id=call_id, by=(data or Signed()).origin)
    project = await desk.execute(key, f"{checked_id('call_id', call_id)}/cancelled", rule)
    return run_view(project, project.job(call_id))


@post("/resume", operation_id="resume_run", status_code=202, responses=WAITED)
async def resume_run(desk: GivenDesk, key: GivenKey, data: JSONBody[Resume], wait: FromQuery[bool] = False) -> Started:
    """Starts a paused or failed run again, as a new call that repeats no recorded model step."""
    await desk.resume(key, data)
    return await started(desk, key, data, wait)


@get("/interventions", operation_id="list_interventions")
async def list_interventions(project: Loaded, window: GivenWindow) -> Listing[Intervention]:
    """What waits for a person."""
    return window.of([intervention_view(one) for one in project.open_interventions.values()])


@post("/interventions/{intervention_id:str}/resolve", operation_id="resolve", status_code=202, responses=DECIDED)
async def resolve(
    desk: GivenDesk,
    key: GivenKey,
    intervention_id: FromPath[str],
    data: JSONBody[Resolve],
    wait: FromQuery[bool] = False,
) -> Started:
    """Decides a conflict or answers a question, which starts a run."""
    await desk.resolve(key, intervention_id, data)
    return await started(desk, key, data, wait)
