"""What waits for a coding agent to draft it."""

from functools import partial

from litestar import get, post
from litestar.params import FromPath, FromQuery, JSONBody
from pydantic_core import PydanticSerializationError, to_json

from devloop.bus.blobs import digest
from devloop.bus.drafts import open_drafts
from devloop.contracts import limits
from devloop.contracts.commands import AnswerDraft, Call
from devloop.contracts.drafts import AcceptedReply, Draft
from devloop.contracts.queries import Listing
from devloop.project import drafts
from devloop.project.errors import Invalid
from devloop_gateway.routes.common import WAITED, GivenDesk, GivenKey, GivenWindow, Loaded, Started, started


@get("/drafts", operation_id="list_drafts")
async def list_drafts(desk: GivenDesk, project: Loaded, window: GivenWindow) -> Listing[Draft]:
    """What waits to be drafted. Each item is complete by itself."""
    return window.of(await open_drafts(desk.bus.blobs, project))


@post("/drafts/{draft_id:str}", operation_id="answer_draft", status_code=200, request_max_body_size=limits.REPLY_BYTES)
async def answer_draft(
    desk: GivenDesk, key: GivenKey, draft_id: FromPath[str], data: JSONBody[AnswerDraft]
) -> AcceptedReply:
    """Answers once the reply is checked. 422 lists its `faults`, and the draft stays open. 409 if it is too late."""
    try:
        body = to_json(data.reply)
    except PydanticSerializationError:
        raise Invalid("The reply is not valid UTF-8.", remedy="Remove its unpaired surrogate escapes.") from None
    state = partial(drafts.state_of_reply, draft_id=draft_id, reply_hash=digest(body))
    while await desk.until(key, state, "Send the same reply again when it is back.") == "unsent":
        await desk.do(key, partial(drafts.answer, draft_id=draft_id, reply_hash=digest(body), by=data.origin), [body])
    return AcceptedReply(id=draft_id, call_id=drafts.asker_of(await desk.project(key), draft_id).call_id)


@post("/redraft", operation_id="redraft", status_code=202, responses=WAITED)
async def redraft(
    desk: GivenDesk, key: GivenKey, data: JSONBody[Call | None] = None, wait: FromQuery[bool] = False
) -> Started:
    """Drafts again, with the project's engine, all that no person wrote or confirmed. The engine must be a model."""
    await desk.redraft(key, command := data or Call())
    return await started(desk, key, command, wait)


ROUTES = (list_drafts, answer_draft, redraft)
