"""A span and metrics for each attempt at a model call, by OpenTelemetry's GenAI conventions."""

from dataclasses import dataclass

from devloop.contracts.runs import Usage
from devloop.models.calls import ModelClient, ModelError, Reply, Request
from devloop.runtime import metrics, traces


@dataclass(frozen=True)
class Observed:
    client: ModelClient
    provider: str
    model: str

    async def complete(self, request: Request) -> Reply:
        labels = {
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": self.provider,
            "gen_ai.request.model": self.model,
        }
        about: dict[str, str | int] = {
            "gen_ai.request.max_tokens": request.max_tokens,
            "gen_ai.output.type": "json",
            "devloop.draft": request.schema.__name__,
        }
        with traces.timed(f"chat {self.model}", metrics.MODEL_DURATION, labels, about, kind="CLIENT") as span:

            def note(usage: Usage) -> None:
                for kind, tokens in (("input", usage.input_tokens), ("output", usage.output_tokens)):
                    span.set_attribute(f"gen_ai.usage.{kind}_tokens", tokens)
                    metrics.MODEL_TOKENS.record(tokens, labels | {"gen_ai.token.type": kind})

            try:
                reply = await self.client.complete(request)
            except ModelError as error:
                note(error.usage)
                raise
            note(reply.usage)
            return reply

    def check(self) -> None:
        self.client.check()

    async def close(self) -> None:
        await self.client.close()
