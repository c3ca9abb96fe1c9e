"""Anthropic's Messages API."""

import json

from devloop.text.size import estimate_tokens
from tests.support.standin.schemas import check_for_claude
from tests.support.standin.script import Call, HttpError, Json, Stop, invalid, text_of

ALWAYS_THINKING = {"claude-sonnet-5-5", "claude-sonnet-5-6"}
# The last stands for a model that the product has never heard of.
WITHOUT_EFFORT = {"claude-haiku-4-5", "claude-haiku-4-5-20251001", "claude-stand-in"}
MODELS = {"claude-sonnet-4-6", "claude-opus-5-5", "claude-fable-5-2", *ALWAYS_THINKING, *WITHOUT_EFFORT}


class Messages:
    def __init__(self, headers: dict[str, str], body: Json) -> None:
        self._headers, self._body = headers, body
        self.thinks = body.get("model") in ALWAYS_THINKING

    def accept(self) -> Call:
        headers, body = self._headers, self._body
        if not (headers.get("x-api-key") or headers.get("authorization")):
            raise HttpError(401, "authentication_error", "x-api-key header is required")
        if "anthropic-version" not in headers:
            raise invalid("anthropic-version: header is required")
        for name in ("model", "max_tokens", "messages"):
            if not body.get(name):
                raise invalid(f"{name}: Field required")
        if body["model"] not in MODELS:
            raise HttpError(404, "not_found_error", f"model: {body['model']}")
        if body["messages"][-1]["role"] == "assistant":
            raise invalid("This model does not support assistant message prefill.")
        if body["model"] in WITHOUT_EFFORT and "effort" in body.get("output_config", {}):
            raise invalid("This model does not support the effort parameter.")
        if self.thinks:
            if body.get("tool_choice", {}).get("type") in ("any", "tool"):
                raise invalid("tool_choice: forced tool use is not supported for this model.")
            if sampling := {"temperature", "top_p", "top_k"} & body.keys():
                raise invalid(f"{min(sampling)} is not supported for this model.")
            if (thinking := body.get("thinking", {}).get("type")) in ("enabled", "disabled"):
                raise invalid(f"thinking.type.{thinking} is not supported for this model.")
        if schema := body.get("output_config", {}).get("format", {}).get("schema", {}):
            check_for_claude(schema)
        system, user = text_of(body.get("system", "")), text_of(body["messages"][-1]["content"])
        # Claude is shown the schema, and bills for it.
        tokens = estimate_tokens(system + user + json.dumps(schema, separators=(",", ":")))
        return Call(system, user, schema, body["model"], body["max_tokens"], tokens, headers=headers, body=body)

    def error(self, error: HttpError) -> Json:
        details = {"details": {"error_code": error.code}} if error.code else {}
        return {"type": "error", "error": {"type": error.type, "message": error.message, **details}}

    def error_event(self, error: HttpError) -> str:
        return _event("error", error=self.error(error)["error"])

    def opening(self, call: Call) -> str:
        # The true count of output tokens comes only at the end.
        usage = {"input_tokens": call.input_tokens, "output_tokens": 1}
        message = {"id": "msg_standin", "type": "message", "role": "assistant", "model": call.model, "content": []}
        events = _event("message_start", message={**message, "stop_reason": None, "usage": usage}) + _event("ping")
        if self.thinks:
            thinking = {"type": "thinking", "thinking": "", "signature": ""}
            events += _event("content_block_start", index=0, content_block=thinking)
            events += _event("content_block_delta", index=0, delta={"type": "thinking_delta", "thinking": "Hm."})
            events += _event("content_block_delta", index=0, delta={"type": "signature_delta", "signature": "c2ln"})
            events += _event("content_block_stop", index=0)
        return events + _event(
            "content_block_start", index=int(self.thinks), content_block={"type": "text", "text": ""}
        )

    def text(self, piece: str) -> str:
        return _event("content_block_delta", index=int(self.thinks), delta={"type": "text_delta", "text": piece})

    def closing(self, call: Call, stop: Stop) -> str:
        usage = {"output_tokens": call.output_tokens, **(stop.usage or {})}
        return (
            _event("content_block_stop", index=int(self.thinks))
            + _event("message_delta", delta={"stop_reason": stop.reason, "stop_sequence": None}, usage=usage)
            + _event("message_stop")
        )


def _event(name: str, **fields: object) -> str:
    return f"event: {name}\ndata: {json.dumps({'type': name, **fields}, ensure_ascii=False)}\n\n"
