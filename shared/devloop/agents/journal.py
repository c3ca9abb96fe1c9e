"""A run's model calls. Each is recorded, so a resumed or repaired run pays for none twice."""

import asyncio
import json
import math
from collections.abc import Callable, Collection, Mapping
from secrets import token_hex
from typing import Literal, TypeVar

from pydantic import BaseModel

from devloop.agents.reporter import JobReporter
from devloop.bus.blobs import digest
from devloop.contracts.events import ModelCalled
from devloop.contracts.runs import Issue, Usage
from devloop.models.calls import ModelClient, ModelError, Request
from devloop.models.structured import ask
from devloop.project.jobs import Job
from devloop.runtime.settings import Settings

D = TypeVar("D", bound=BaseModel)
LANGUAGES = {"en": "English", "zh": "Simplified Chinese"}
OMISSIONS = UNACCOUNTED, UNTOLD, UNPLACED = (
    "statement_accounted_for",
    "requirement_reaches_story",
    "requirement_reaches_unit",
)
FIRST_STEPS = ("plan", "modules")
"""The other steps of a run build on these."""


class Journal:
    def __init__(self, client: ModelClient, reporter: JobReporter[Job], settings: Settings) -> None:
        self._client = client
        self._reporter = reporter
        self._settings = settings
        self._slots = asyncio.Semaphore(settings.model_concurrency)
        self._failure: ModelError | None = None

    def share(self, total: int, least: int) -> int:
        """How many of a step's things a call should take. More calls than can run at once would only cost more."""
        return max(least, math.ceil(total / self._settings.model_concurrency))

    def left_out(self, rule: str) -> list[list[str]]:
        """For each rejection, the statements or requirements that it found missing.

        Shown its own draft, a model tends to copy it. So it is asked for only what it left out.
        """
        rejections = self._reporter.run.rejections
        return [[one.about or "" for one in issues if one.rule == rule] for issues in rejections]

    async def draft(
        self,
        step: str,
        system: str,
        material: Mapping[str, object],
        schema: type[D],
        owns: Collection[str] = (),
        concerns: Callable[[D, Issue], bool] = lambda _draft, _issue: True,
    ) -> D:
        """The step's draft, mended once for each rejection that concerns it.

        `owns` says which requirements or view this call drafts, where a step takes several calls.
        `concerns` tells the same of an issue that is about no one thing, such as a cycle.
        """
        first = draft = await self._recorded(step, system, material, schema)
        for number, issues in enumerate(self._reporter.run.rejections, 1):
            if step not in FIRST_STEPS and any(issue.step in FIRST_STEPS for issue in issues):
                # What follows a mended plan or map is new, so the old faults say nothing about it.
                draft = first
                continue
            own = (one for one in issues if one.step == step and one.rule not in OMISSIONS)
            own = (one for one in own if (concerns(draft, one) if one.about is None else one.about in owns))
            if faults := [one.message for one in own]:
                repair = {**material, "repair": number, "rejected": draft.model_dump(), "faults": faults}
                draft = await self._recorded(step, system, repair, schema)
        return draft

    async def _recorded(self, step: str, system: str, material: Mapping[str, object], schema: type[D]) -> D:
        effort: Literal["low", "medium"] = "medium" if step in FIRST_STEPS else "low"
        user = json.dumps(material, ensure_ascii=False, separators=(",", ":"))
        request = Request(system, user, schema, effort)
        prompt_hash = digest(f"{request.system}\n{request.user}".encode())
        if name := self._reporter.run.drafts.get(prompt_hash):
            return schema.model_validate_json(await self._reporter.fetch(name))

        async def record(usage: Usage, reply: bytes | None = None) -> None:
            called = ModelCalled(
                call_id=self._reporter.call_id,
                agent=self._reporter.run.agent,
                step=step,
                prompt_hash=prompt_hash,
                draft_hash=digest(reply) if reply else None,
                usage=usage,
            )
            await self._reporter.report(f"model/{token_hex(8)}", called, [reply] if reply else [])

        async def wasted(usage: Usage) -> None:
            await record(usage)
            self._check_may_call()

        async with self._slots:
            self._check_may_call()
            try:
                reply = await ask(self._client, request, wasted)
            except ModelError as error:
                self._failure = error
                raise
            await record(reply.usage, reply.text.encode())
        return schema.model_validate_json(reply.text)

    def _check_may_call(self) -> None:
        if self._failure:
            raise self._failure
        used, settings = self._reporter.run.usage, self._settings
        again = "Resume it to allow as much again, or raise"
        if used.tokens >= settings.token_budget:
            cause = f"The run has used {used.tokens:,} tokens; its budget is {settings.token_budget:,}."
            raise ModelError("token_budget", f"{cause} {again} DEVLOOP_TOKEN_BUDGET.")
        if used.cost_usd >= settings.cost_budget:
            cause = f"The run has cost ${used.cost_usd:.4g}; its budget is ${settings.cost_budget:g}."
            raise ModelError("cost_budget", f"{cause} {again} DEVLOOP_COST_BUDGET.")
