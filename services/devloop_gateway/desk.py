"""Where people's commands enter the log. It knows no HTTP, so `devloop draft` uses it too."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import aclosing, suppress
from functools import partial
from secrets import token_hex
from typing import Any, Literal, TypeVar

import nats.errors
from cachetools import LRUCache, cached

from devloop.bus.blobs import digest
from devloop.bus.connection import Bus
from devloop.bus.disputes import disputes_of
from devloop.bus.log import Rule
from devloop.contracts import commands, events, limits
from devloop.contracts.code_queries import ListRepositories
from devloop.contracts.commands import Call
from devloop.contracts.design_commands import AcceptHandoff, EditModuleMap, EditUnit, UnitFields
from devloop.contracts.fields import ProjectKey
from devloop.contracts.prd import Item, Requirement, Story
from devloop.contracts.queries import Listing, Mirrored, SyncMemory, SyncMirror
from devloop.contracts.repository import LinkRepository, RepositoryName
from devloop.contracts.runs import DesignOutput, PMOutput, RunView
from devloop.project import design_requests, repository, requests, review
from devloop.project.assumptions import retired_by
from devloop.project.errors import Invalid, NotFound, Refused, Superseded, TooLarge, Unavailable, Unreadable
from devloop.project.state import Project
from devloop.project.views import project_view, run_view
from devloop.tree.files import site_files
from devloop_gateway.live import LiveEvents

T = TypeVar("T")

Watch = Callable[[RunView], None]

EXCERPT_CHARACTERS = 160
# A carried text stays in memory with its project.
CARRIED_BYTES = 2048
CACHED_VIEWS = 4096
CACHED_FILES = 50_000


class Desk:
    def __init__(self, bus: Bus, live: LiveEvents) -> None:
        self.bus = bus
        self.live = live
        # Both take time that grows with the project, so each is kept until its next event.
        self.view_json = cached(LRUCache(CACHED_VIEWS), _moment)(_view_json)
        self.site = cached(LRUCache(CACHED_FILES, lambda files: 1 + len(files)), _moment)(site_files)

    @classmethod
    async def open(cls, bus: Bus) -> "Desk":
        return cls(bus, await LiveEvents(bus).start())

    async def project(self, key: ProjectKey) -> Project:
        return (await self.bus.log.load(key)).existing()

    async def execute(self, key: ProjectKey, command_id: str, rule: Rule, blobs: Iterable[bytes] = ()) -> Project:
        return await self.bus.log.execute("gateway", key, command_id, rule, blobs)

    async def do(self, key: ProjectKey, rule: Rule, blobs: Iterable[bytes] = ()) -> Project:
        """For a command that is safe to repeat, and so needs no id."""
        try:
            return await self.execute(key, f"command/{token_hex(8)}", rule, blobs)
        except Superseded:
            return await self.project(key)

    async def create(self, cid: str, command: commands.CreateProject) -> Project:
        return await self.do(ProjectKey(cid, command.pid), partial(requests.create_project, command=command))

    async def ensure(self, cid: str, command: commands.CreateProject) -> None:
        with suppress(Refused):
            await self.create(cid, command)

    async def submit(self, key: ProjectKey, command: commands.SendFeedback | commands.SendDocument) -> None:
        about_file = command.model_dump(include={"filename", "left_out"})
        await self._receive(key, events.RequirementReceived, command, command.text, **about_file)

    async def resolve(self, key: ProjectKey, intervention_id: str, command: commands.Resolve) -> None:
        project = await self.project(key)
        asked = requests.intervention(project, intervention_id)
        if command.lines:
            return await self._decide_lines(project, asked, command)
        if asked.reason == "design_question":
            if command.option not in ("yes", "no"):
                raise Invalid(f"{asked.id} takes an option, not words.", remedy="Choose yes or no.")
            methods = {asked.id.removeprefix("i-"): command.option == "yes"}
            return await self._request_design(key, events.HandoffAccepted, command, answers=asked.id, methods=methods)
        if retired_by(asked):
            return await self._settle_doubt(project, asked, command)
        if asked.reason == "assumption" and command.option:
            return await self._settle_assumption(project, asked, command)
        # An unclear remark's options are the requirements that it may be about.
        words = command.option if command.option in asked.requirement_ids and not asked.unit_id else command.text
        if asked.reason == "prd_conflict" or not words:
            return await self._receive(
                key, events.DecisionReceived, command, command.text or "", answers=asked.id, option=command.option
            )
        if asked.unit_id or asked.reason == "assumption":
            return await self._receive(key, events.RequirementReceived, command, command.text or "", answers=asked.id)
        # The run that asked goes on as a new one, which has the first text and the answer.
        first = project.runs[asked.call_id].request
        text = f"{await self.bus.blobs.text_of(key, first)}\n\n{words}"
        if len(text) > limits.DOCUMENT_CHARACTERS:
            raise TooLarge("The brief and the answer are past the limit together.", remedy="Send a shorter brief.")
        return await self._receive(
            key, events.RequirementReceived, command, text, filename=first.filename, answers=asked.id
        )

    async def _decide_lines(
        self, project: Project, asked: events.InterventionNeeded, command: commands.Resolve
    ) -> None:
        if asked.reason != "prd_conflict":
            raise Invalid(f"{asked.id} is no review, so it has no lines.", remedy="Give `option` or `text`.")
        # One that is no longer open is refused when it is received, unless this call has closed it.
        for dispute in (await disputes_of(self.bus.blobs, project, [asked.id])).values():
            review.check_answers(project.prd, dispute, command.lines)
        text = "\n\n".join(answer.text for answer in command.lines if answer.text)
        if len(text) > limits.DOCUMENT_CHARACTERS:
            raise TooLarge("The lines' texts are past the limit together.", remedy="Reword fewer lines.")
        fields = {"answers": asked.id, "option": None, "lines": command.lines}
        await self._receive(project.key, events.DecisionReceived, command, text, **fields)

    async def edit(
        self,
        key: ProjectKey,
        kind: type[Item],
        item_id: str,
        action: Literal["change", "confirm", "remove"],
        command: commands.Edit,
    ) -> None:
        item = requests.item_of((await self.project(key)).prd, item_id, kind)
        fields: dict[str, Any] = {"item_id": item.id, "base_rev": command.base_rev, "action": action}
        text = ""
        if isinstance(command, commands.EditRequirement):
            fields["requirement"] = commands.RequirementFields(kind=command.kind, priority=command.priority)
            text = command.text or ""
        elif isinstance(item, Story) and isinstance(command, commands.EditStory):
            fields["story"] = commands.StoryFields.model_validate(command.model_dump())
        elif isinstance(item, Requirement) and action == "confirm":
            # To confirm a requirement is to say it oneself.
            text = item.text
        await self._receive(key, events.EditReceived, command, text, **fields)

    async def redraft(self, key: ProjectKey, command: Call) -> None:
        project = await self.project(key)
        units = (unit for unit in project.design.units.values() if project.work.progress(unit.id).has_code)
        built = tuple(requirement for unit in units for requirement in unit.requirement_ids)
        await self._receive(key, events.RedraftRequested, command, "", built=built)

    async def sort(self, key: ProjectKey, command: commands.SortStatements) -> None:
        await self._receive(key, events.SortingReceived, command, "", roles=command.roles)

    async def resume(self, key: ProjectKey, command: commands.Resume) -> None:
        project = await self.execute(key, f"{command.call_id}/received", partial(requests.resume, command=command))
        run = project.runs.get(command.call_id)
        if not run or f"{requests.RESUME_PREFIX}{run.request.resumes}" != command.resume_token:
            raise _reused(command)

    async def accept_handoff(self, key: ProjectKey, command: AcceptHandoff) -> None:
        methods = command.model_dump(include={"ddd", "patterns"}, exclude_none=True)
        await self._request_design(
            key, events.HandoffAccepted, command, methods=methods, instructions=command.instructions
        )

    async def edit_module_map(self, key: ProjectKey, command: EditModuleMap) -> None:
        await self._request_design(
            key, events.ModuleMapEdited, command, modules=command.modules, base_version=command.base_version
        )

    async def edit_unit(self, key: ProjectKey, unit_id: str, command: EditUnit) -> None:
        fields = UnitFields.model_validate(command.model_dump())
        seen = command.model_dump(include={"contract_hash", "base_rev"})
        await self._request_design(key, events.UnitEdited, command, unit_id=unit_id, fields=fields, **seen)

    async def repositories(self, cid: str) -> list[RepositoryName]:
        return (await self.bus.ask(ListRepositories(cid=cid), Listing[RepositoryName])).items

    async def link(self, key: ProjectKey, command: LinkRepository) -> Project:
        if RepositoryName(name=command.name) not in await self.repositories(key.cid):
            remedy = "Choose one of GET /repositories. The operator allows them with --repo or DEVLOOP_CODE_DIR."
            raise NotFound(f"The company has no repository named {command.name}.", remedy=remedy)
        event = events.RepositoryLinked(call_id=command.call_id, origin=command.origin, name=command.name)
        project = await self.execute(key, f"{command.call_id}/linked", partial(repository.link, event=event))
        if not project.link or project.link.name != command.name:
            raise _reused(command)
        return project

    async def applied(self, key: ProjectKey, call_id: str) -> Project:
        """The project, once an edit to its design has taken effect."""
        if (result := await self.result(key, call_id)).outcome == "awaiting_draft":
            raise Refused("The edit is stored, and waits for a draft of the design.", remedy="Have that answered.")
        if error := result.error:
            raise Refused(f"The edit was not applied. {error.message}", remedy="Read the design again, and repeat it.")
        return await self.project(key)

    async def result(self, key: ProjectKey, call_id: str, watch: Watch | None = None) -> PMOutput | DesignOutput:
        """Waits until the run has ended or stopped for a person, and the project's folder shows it."""

        def ended(project: Project) -> PMOutput | DesignOutput | None:
            view = run_view(project, project.job(call_id))
            if watch:
                watch(view)
            return view.result

        result = await self.until(key, ended, f"Run {call_id} goes on when it is back.")
        shown = (await self.mirrored(SyncMirror(project=key))).current
        if isinstance(result, DesignOutput):
            return result
        if result.memory_recorded:
            await self.mirrored(SyncMemory(cid=key.cid))
        return result if shown else result.model_copy(update={"partial": True})

    async def purge(self, key: ProjectKey) -> None:
        command_id = f"purge/{token_hex(8)}"
        try:
            if not (await self.bus.log.load(key)).purge_seq:
                await self.execute(key, command_id, requests.purge)
        except Unreadable:
            await self.bus.log.purge_unreadable(key, command_id)
        await self.until(key, lambda project: not project.purge_seq, "The purge goes on when it is back.")

    async def forget(self, cid: str, memory_id: str) -> None:
        if not await self.bus.memory.forget(cid, memory_id):
            raise NotFound(f"The memory has no {memory_id}.", remedy="List it, and pick an id.")
        await self.mirrored(SyncMemory(cid=cid))

    async def mirrored(self, query: SyncMirror | SyncMemory) -> Mirrored:
        with suppress(nats.errors.Error, Unavailable):
            return await self.bus.ask(query, Mirrored)
        return Mirrored(current=False)

    async def until(self, key: ProjectKey, reached: Callable[[Project], T | None], remedy: str) -> T:
        project = await self.bus.log.load(key)
        async with aclosing(self.live.follow(key, project.seq, quiet=2)) as heard:
            while not (answer := reached(project)):
                if (news := await anext(heard, None)) is None:
                    raise Unavailable("The server is stopping.", remedy=remedy)
                project = await self.bus.log.load(key, through=news[-1].seq if news else None)
        return answer

    async def _settle_assumption(
        self, project: Project, asked: events.InterventionNeeded, command: commands.Resolve
    ) -> None:
        """Yes confirms the inferred requirement that holds the proposed answer, and no removes it."""
        if command.option not in ("yes", "no"):
            raise Invalid(f"{command.option} is not on offer.", remedy="Choose yes or no, or answer in a sentence.")
        action, text = ("confirm", asked.detail) if command.option == "yes" else ("remove", "")
        published = project.runs[asked.call_id].published
        fields = {"item_id": asked.requirement_ids[0], "base_rev": published.rev if published else 0, "action": action}
        await self._receive(project.key, events.EditReceived, command, text, answers=asked.id, **fields)

    async def _settle_doubt(
        self, project: Project, asked: events.InterventionNeeded, command: commands.Resolve
    ) -> None:
        """Yes removes the question, and the other options one of its two requirements, with which it goes."""
        removed = {"yes": asked.id} | retired_by(asked)
        if command.option not in removed:
            raise Invalid(f"{asked.id} takes one of its options.", remedy=f"Choose one of: {', '.join(removed)}.")
        fields = {"item_id": removed[command.option], "base_rev": project.prd_rev, "action": "remove"}
        await self._receive(project.key, events.EditReceived, command, "", answers=asked.id, **fields)

    async def _receive(self, key: ProjectKey, kind: type[events.Request], call: Call, text: str, **fields: Any) -> None:
        carried = len(content := text.encode()) <= CARRIED_BYTES
        request = kind(
            call_id=call.call_id,
            text_hash=digest(content),
            text=text if carried else None,
            excerpt=" ".join(text.lstrip()[:EXCERPT_CHARACTERS].split()),
            origin=call.origin,
            iso_ts=call.iso_ts,
            **fields,
        )
        rule = partial(requests.receive, request=request)
        project = await self.execute(key, f"{call.call_id}/received", rule, [] if carried else [content])
        _check_same(project, call, request, {"text_hash", *fields} - {"filename", "left_out", "built"})

    async def _request_design(
        self, key: ProjectKey, kind: type[events.DesignRequest], call: Call, **given: Any
    ) -> None:
        request = kind(call_id=call.call_id, origin=call.origin, **given)
        project = await self.execute(key, f"{call.call_id}/received", partial(design_requests.receive, request=request))
        _check_same(project, call, request, set(given))


def _view_json(project: Project) -> bytes:
    return project_view(project).model_dump_json().encode()


def _moment(project: Project, rev: int | None = None) -> Hashable:
    return project.key, project.seq, rev


def _check_same(project: Project, call: Call, request: events.RunEvent, fields: set[str]) -> None:
    asked = {"type", *fields}
    if project.job(call.call_id).request.model_dump(include=asked) != request.model_dump(include=asked):
        raise _reused(call)


def _reused(call: Call) -> Refused:
    return Refused(
        f"The call_id {call.call_id} was used for another request, so this one was not stored.",
        remedy="Give each request a call_id of its own, or leave it out.",
    )
