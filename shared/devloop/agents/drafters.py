"""Who writes a reply: a model behind an API, or the person's coding agent. Each records the reply that it accepts."""

import asyncio
from secrets import token_hex
from typing import Any, Protocol

from devloop.agents.prompt import Prompt, compact, repair
from devloop.agents.reporter import JobReporter
from devloop.bus.blobs import digest
from devloop.contracts import limits
from devloop.contracts.drafts import DraftTask, RefusedReply, WantedDraft
from devloop.contracts.events import DraftRequested, ModelCalled
from devloop.contracts.runs import Usage
from devloop.models.calls import ModelClient, ModelError, Request
from devloop.models.structured import ask
from devloop.project.jobs import Job
from devloop.runtime.settings import Settings


class Drafter(Protocol):
    name: str
    at_once: int
    """How many replies it writes side by side."""

    async def draft(self, prompt: Prompt[Any]) -> None:
        """Records a reply that has no faults, or raises."""


class AwaitingDraft(Exception):
    """The run can go no further until a coding agent answers."""

    def __init__(self, drafter: "AgentDrafter") -> None:
        self.drafter = drafter


class AgentDrafter:
    """A run is played again from its start for each reply, so it holds no worker while it waits."""

    name = "agent"
    at_once = 1

    def __init__(self, reporter: JobReporter[Job]) -> None:
        self._reporter = reporter
        self._wanted: dict[WantedDraft, bytes] = {}
        self._refused: RefusedReply | None = None

    async def draft(self, prompt: Prompt[Any]) -> None:
        key, answer = f"d-{prompt.hash[:8]}", self._reporter.run.answer
        if answer and answer.draft_id == key:
            reply = await self._reporter.fetch(answer.reply_hash)
            if not (faults := await asyncio.to_thread(prompt.faults_of, reply)):
                return await _record(self._reporter, prompt, Usage(), reply)
            self._refused = RefusedReply(draft_id=key, reply_hash=answer.reply_hash, faults=faults)
        task = DraftTask(
            instructions=prompt.instructions, input=prompt.material, reply_schema=prompt.schema.model_json_schema()
        )
        body = task.model_dump_json().encode()
        self._wanted[WantedDraft(id=key, step=prompt.step, prompt_hash=prompt.hash, task_hash=digest(body))] = body
        raise AwaitingDraft(self)

    async def request_drafts(self) -> None:
        run = self._reporter.run
        event = DraftRequested(call_id=run.call_id, agent=run.agent, drafts=tuple(self._wanted), refused=self._refused)
        await self._reporter.report(f"drafts/{run.phase_seq}", event, self._wanted.values())


class ApiDrafter:
    def __init__(self, client: ModelClient, reporter: JobReporter[Job], settings: Settings) -> None:
        self.name, self.at_once = f"{settings.engine} {settings.model}", settings.model_concurrency
        self._client, self._reporter, self._settings = client, reporter, settings
        self._slots = asyncio.Semaphore(self.at_once)
        self._failure: ModelError | None = None

    async def draft(self, prompt: Prompt[Any]) -> None:
        async with self._slots:
            try:
                await self._ask_until_sound(prompt)
            except ModelError as error:
                self._failure = error
                raise

    async def _ask_until_sound(self, prompt: Prompt[Any]) -> None:
        async def wasted(usage: Usage) -> None:
            await _record(self._reporter, prompt, usage)
            self._check_may_call()

        material = prompt.material
        for _ in range(1 + limits.REPAIRS):
            self._check_may_call()
            request = Request(prompt.instructions, compact(material), prompt.schema, "medium")
            reply = await ask(self._client, request, wasted)
            if not (faults := await asyncio.to_thread(prompt.faults_of, reply.text)):
                return await _record(self._reporter, prompt, reply.usage, reply.text.encode())
            await _record(self._reporter, prompt, reply.usage)
            material = repair(prompt.material, reply.text, faults)
        cause = f"The model's {prompt.step} still had faults after {limits.REPAIRS} repairs: {faults[0]}"
        raise ModelError("validation_failed", cause)

    def _check_may_call(self) -> None:
        if self._failure:
            raise self._failure
        used, settings = self._reporter.run.usage, self._settings
        again = "Resume it to allow as much again, or raise"
        if used.tokens >= settings.token_budget:
            cause = f"The run has used {used.tokens:,} tokens; its budget is {settings.token_budget:,}."
            raise ModelError("token_budget", f"{cause} {again} DEVLOOP_TOKEN_BUDGET.")
        if used.cost_usd >= settings.cost_budget:
            basis = " at an assumed price" if used.price_assumed else ""
            cause = f"The run has cost ${used.cost_usd:.4g}{basis}; its budget is ${settings.cost_budget:g}."
            raise ModelError("cost_budget", f"{cause} {again} DEVLOOP_COST_BUDGET.")


async def _record(reporter: JobReporter[Job], prompt: Prompt[Any], usage: Usage, reply: bytes | None = None) -> None:
    """With no reply, it records what a failed attempt cost."""
    called = ModelCalled(
        call_id=reporter.call_id,
        agent=reporter.run.agent,
        step=prompt.step,
        prompt_hash=prompt.hash,
        draft_hash=digest(reply) if reply else None,
        usage=usage,
    )
    await reporter.report(f"model/{token_hex(8)}", called, [reply] if reply else [])
