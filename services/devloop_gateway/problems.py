"""Every error, as an RFC 9457 problem that names the cause and the remedy."""

import logging
from http import HTTPStatus
from typing import Any

import nats.errors
from litestar import Request, Response
from litestar.exceptions import HTTPException, ValidationException
from pydantic import Field, ValidationError

from devloop.bus.streams import BusDown, StorageFull
from devloop.contracts import limits
from devloop.contracts.base import Model
from devloop.project import errors
from devloop_gateway.admission import OverShare
from devloop_gateway.dashboard import files as dashboard
from devloop_gateway.field_errors import SEE_REFERENCE, BadFields, FieldError, refusal_of

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
STATUS = {
    errors.Invalid: 400,
    errors.Unauthenticated: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Refused: 409,
    errors.TooLarge: 413,
    errors.Unsound: 422,
    errors.Faulty: 422,
    OverShare: 429,
    errors.Unreadable: 500,
    errors.Unavailable: 503,
}
RETRY_SECONDS = 2


class ProblemDetails(Model):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    remedy: str
    path: tuple[str, ...] | None = Field(default=None, exclude_if=lambda path: path is None)
    """For a cycle or an unknown dependency."""

    faults: tuple[str, ...] | None = Field(default=None, exclude_if=lambda faults: faults is None)
    """Of a reply to a draft."""

    errors: tuple[FieldError, ...] | None = Field(default=None, exclude_if=lambda errors: errors is None)
    """The fields that were not accepted."""


def describe(error: Exception) -> ProblemDetails:
    match error:
        case errors.Problem():
            status = next(STATUS[kind] for kind in type(error).__mro__ if kind in STATUS)
            more = {name: getattr(error, name, None) for name in ("path", "faults", "errors")}
            return stated(status, error.cause, error.remedy).model_copy(update=more)
        case ValidationException(extra=list(faults)):
            named = (FieldError(field=fault.get("key") or "body", message=fault["message"]) for fault in faults)
            return describe(BadFields(named))
        case ValidationError():
            return describe(refusal_of(error))
        case HTTPException(status_code=413):
            status, remedy = 413, "Send a long brief as a document, and split a longer one."
            detail = (
                f"The request is too large. The limits are {limits.FEEDBACK_CHARACTERS:,} characters of feedback, "
                f"{limits.JSON_BYTES // 1024} KB of JSON, {limits.TEST_OUTPUT_BYTES // 1024} KB of test output, "
                f"{limits.REPLY_BYTES // 2**20} MB for a draft's reply, "
                f"and {limits.DOCUMENT_BYTES // 2**20} MB for a document."
            )
        case HTTPException(detail="client disconnected prematurely"):
            status, detail, remedy = 400, "The request ended early.", "Send it again."
        case HTTPException() if error.status_code < 500:
            status, detail, remedy = error.status_code, error.detail, SEE_REFERENCE
        case UnicodeError() | RecursionError():
            status, detail, remedy = 400, "The request is not valid UTF-8, or is nested too deeply.", SEE_REFERENCE
        case StorageFull():
            status, detail = 503, str(error)
            remedy = "Ask the operator to free space or give the bus more. Then try again with the same call_id."
        case BusDown():
            status, detail = 503, str(error)
            remedy = (
                "The gateway reconnects by itself. Try again with the same call_id, so that a write is stored once."
            )
        case nats.errors.Error():
            status, detail = 503, "The bus, or a service on it, did not answer."
            remedy = "Try again with the same call_id. GET /readyz shows what is down."
        case _:
            logger.error("A request failed", exc_info=error)
            status, detail, remedy = 500, "The gateway failed.", "Its log has the cause."
    return stated(status, detail, remedy)


def stated(status: int, detail: str, remedy: str) -> ProblemDetails:
    return ProblemDetails(title=HTTPStatus(status).phrase, status=status, detail=detail, remedy=remedy)


def headers_of(problem: ProblemDetails) -> dict[str, str]:
    if problem.status == 401:
        return {"www-authenticate": 'Bearer realm="DevLoop"'}
    return {"retry-after": str(RETRY_SECONDS)} if problem.status in (429, 503) else {}


def respond(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    problem = describe(error)
    headers = dict((error.headers if isinstance(error, HTTPException) else headers_of(problem)) or {})
    body, media_type = problem.model_dump_json(), MEDIA_TYPE
    # A person who followed a link gets a page.
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        body, media_type = dashboard.problem_page(problem.status, problem.detail, problem.remedy), "text/html"
        headers |= dashboard.page_headers()
    return Response(body.encode(), status_code=problem.status, media_type=media_type, headers=headers)
