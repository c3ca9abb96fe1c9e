"""What the OpenAPI document says of an operation, beyond what Litestar reads from its handler."""

from devloop.contracts.patterns import ID_PATTERN
from devloop_gateway import problems
from devloop_gateway.access import LEAST_ROLE
from devloop_gateway.asyncapi.schemas import Json

_ID: Json = {"type": "string", "pattern": ID_PATTERN}
_PID: Json = {"name": "pid", "in": "path", "required": True, "schema": _ID}
_COMPANY: Json = {
    "name": "X-Company-Id",
    "in": "header",
    "required": False,
    "description": "With no token, the company to act for. With one, it must be the token's.",
    "schema": _ID,
}
_PROBLEMS = {
    400: "The request is malformed, or a value in it is not accepted.",
    401: "The token is missing, unknown, expired or revoked.",
    403: "The role is too low, or the request names another company or site.",
    404: "The company has no such project, or the project no such thing.",
    409: "The project is in no state for it.",
    413: "The request is past a stated limit.",
    422: "It breaks a rule of the design. `path` is the cycle, or ends in the unknown name.",
    429: "The company has its full share of the gateway under way.",
    431: "The address and headers are too long.",
    500: "The project's log holds an event that cannot be read.",
    503: "The bus or a service is away, the storage is full, or the gateway has no room.",
}
_HEADERS: dict[int, Json] = {
    401: {"WWW-Authenticate": {"required": True, "schema": {"type": "string"}}},
    **{code: {"Retry-After": {"required": True, "schema": {"type": "integer", "minimum": 1}}} for code in (429, 503)},
}
_UNSOUND = ("edit_module_map", "edit_unit", "plan_story")
_PAGES = ("get_prd_file", "get_sdd_file", "get_archived_page", "get_code_page")
_SITE_TYPES = ("text/html", "text/css", "text/javascript", "text/plain", "application/json", "image/svg+xml")
_TYPES = {
    **dict.fromkeys(_PAGES, _SITE_TYPES),
    "export": ("application/zip", "text/html", "text/markdown", "text/csv"),
    "get_context": ("application/json", "text/markdown"),
    "get_code_context": ("application/json", "text/markdown"),
}


def completed(path: str, method: str, operation: Json, problem: Json) -> Json:
    """`problem` is the schema of every refusal."""
    name = operation["operationId"]
    need = LEAST_ROLE.get(name, "nobody")
    own = [one for one in operation.get("parameters", ()) if one["name"] not in ("pid", "X-Company-Id")]
    refusals = {str(status): _refusal(status, problem) for status in _refusals(path, method, name)}
    shown = operation | {
        "x-least-role": need,
        "description": f"{operation.get('description', '')}\n\nLeast role: {need}.".lstrip(),
        "parameters": [*([_PID] if "{pid}" in path else []), *own, _COMPANY],
        "responses": dict(sorted((_answers(name, operation["responses"]) | refusals).items())),
    }
    if need != "anyone":
        shown["security"] = [{"token": []}, {"cookie": []}]
    if body := operation.get("requestBody"):
        optional = any({"type": "null"} in one["schema"].get("oneOf", ()) for one in body["content"].values())
        shown["requestBody"] = body | {"required": not optional}
    return shown


def _answers(name: str, responses: Json) -> Json:
    answers = dict(responses)
    if name in _TYPES:
        known = answers["200"].get("content", {})
        answers["200"] = answers["200"] | {"content": {one: known.get(one, {}) for one in _TYPES[name]}}
    if "204" in answers:
        answers["204"] = {"description": answers["204"]["description"]}
    if name in _PAGES:
        answers["304"] = {"description": "It is still as `If-None-Match` says."}
    return answers


def _refusals(path: str, method: str, name: str) -> list[int]:
    in_project = "{pid}" in path or name == "run_pm"
    applies = {
        404: in_project or "{" in path,
        409: in_project or name == "create_project",
        413: method != "get" or "/code" in path,
        422: name in _UNSOUND,
        429: LEAST_ROLE.get(name) != "anyone",
        500: in_project or name == "create_project",
    }
    return [status for status in _PROBLEMS if applies.get(status, True)]


def _refusal(status: int, problem: Json) -> Json:
    headers = {"headers": _HEADERS[status]} if status in _HEADERS else {}
    return {"description": _PROBLEMS[status], "content": {problems.MEDIA_TYPE: {"schema": problem}}, **headers}
