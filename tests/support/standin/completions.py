"""OpenAI's Chat Completions API. Like a local server, it needs no key."""

import json

from devloop.text.size import estimate_tokens
from tests.support.standin.schemas import check_for_openai_strict
from tests.support.standin.script import Call, HttpError, Json, Stop, invalid, text_of

MODEL = "stand-in"
# These refuse what their makers' models do. A deployment is a reasoning model under a name that its owner chose.
DEEPSEEK, REASONING, DEPLOYMENT, NO_REASONING = "deepseek-chat", "gpt-5.5", "our-deployment", "gpt-4o"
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
        if body["model"] not in (MODEL, DEEPSEEK, REASONING, DEPLOYMENT, NO_REASONING):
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
        self._check_options(system + user, limit or 0)
        return Call(
            system, user, schema, body["model"], limit, estimate_tokens(system + user), headers=self._headers, body=body
        )

    def _check_options(self, prompt: str, limit: int) -> None:
        body = self._body
        model, kind = body["model"], body.get("response_format", {}).get("type")
        if kind == "json_object" and "json" not in prompt.lower():
            raise invalid("Prompt must contain the word 'json' to use 'response_format' of type 'json_object'.")
        if model == DEEPSEEK and kind == "json_schema":
            raise invalid("This response_format type is unavailable now")
        if model == DEEPSEEK and limit > 8192:
            raise invalid("Invalid max_tokens value, the valid range of max_tokens is [1, 8192]")
        if model in (REASONING, DEPLOYMENT) and "max_tokens" in body:
            raise invalid("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if model == NO_REASONING and "reasoning_effort" in body:
            raise invalid("Unrecognized request argument supplied: reasoning_effort")
        if model == NO_REASONING and limit > 16384:
            raise invalid(f"max_tokens is too large: {limit}. This model supports at most 16384 completion tokens.")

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
