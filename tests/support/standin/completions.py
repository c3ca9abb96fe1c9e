"""OpenAI's Chat Completions API. Like a local server, it needs no key."""

import json

from devloop.text.size import estimate_tokens
from tests.support.standin.schemas import check_for_openai_strict
from tests.support.standin.script import Call, HttpError, Json, Stop, invalid, text_of

MODEL = "stand-in"
FINISH_REASONS = {
    "end_turn": "stop",
    "refusal": "stop",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
}


class Completions:
    thinks = False

    def __init__(self, headers: dict[str, str], body: Json) -> None:
        self._headers, self._body = headers, body

    def accept(self) -> Call:
        body = self._body
        for name in ("model", "messages"):
            if not body.get(name):
                raise invalid(f"Missing required parameter: '{name}'.")
        if body["model"] != MODEL:
            message = f"The model `{body['model']}` does not exist."
            raise HttpError(404, "invalid_request_error", message, code="model_not_found")
        wanted = body.get("response_format", {}).get("json_schema", {})
        if wanted and not wanted.get("name"):
            raise invalid("Missing required parameter: 'response_format.json_schema.name'.")
        schema = wanted.get("schema", {})
        if wanted.get("strict"):
            check_for_openai_strict(schema)
        system = "".join(text_of(one["content"]) for one in body["messages"] if one["role"] == "system")
        user = text_of(body["messages"][-1]["content"])
        limit = body.get("max_completion_tokens") or body.get("max_tokens")
        return Call(
            system, user, schema, MODEL, limit, estimate_tokens(system + user), headers=self._headers, body=body
        )

    def error(self, error: HttpError) -> Json:
        return {"error": {"message": error.message, "type": error.type, "param": None, "code": error.code}}

    def error_event(self, error: HttpError) -> str:
        return f"data: {json.dumps(self.error(error))}\n\n"

    def opening(self, call: Call) -> str:
        return _delta({"role": "assistant", "content": ""})

    def text(self, piece: str) -> str:
        return _delta({"content": piece})

    def closing(self, call: Call, stop: Stop) -> str:
        events = _delta({"refusal": "I can't help with that."}) if stop.reason == "refusal" else ""
        events += _delta({}, FINISH_REASONS.get(stop.reason, stop.reason))
        if stop.usage is not None and self._body.get("stream_options", {}).get("include_usage"):
            usage = {"prompt_tokens": call.input_tokens, "completion_tokens": call.output_tokens}
            events += _chunk(choices=[], usage={**usage, "total_tokens": sum(usage.values()), **stop.usage})
        return events + "data: [DONE]\n\n"


def _delta(delta: Json, finish_reason: str | None = None) -> str:
    return _chunk(choices=[{"index": 0, "delta": delta, "finish_reason": finish_reason}])


def _chunk(**fields: object) -> str:
    chunk = {"id": "chatcmpl-standin", "object": "chat.completion.chunk", "created": 0, "model": MODEL, **fields}
    return f"data: {json.dumps(chunk, ensure_ascii=False)}\n\n"
