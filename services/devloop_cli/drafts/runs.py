"""`devloop draft`, `decide`, `design`, `resume` and `statements`: the same services as a server has, for one change."""

from collections.abc import Awaitable, Callable

from devloop.bus.disputes import disputes_of
from devloop.client.decisions import answer_field
from devloop.client.review_answers import line_answers
from devloop.contracts.commands import Call, CreateProject, Resolve, Resume, SendDocument, SendFeedback, SortStatements
from devloop.contracts.design_commands import AcceptHandoff
from devloop.contracts.queries import SyncMirror
from devloop.contracts.repository import LinkRepository
from devloop.contracts.runs import DesignOutput, PMOutput, Usage
from devloop.contracts.statements import Sort, StatementView
from devloop.project.design_views import mismatches
from devloop.project.errors import Unavailable
from devloop.project.pending import design_status
from devloop.project.requests import intervention
from devloop.project.review import open_lines
from devloop.project.state import Project
from devloop.project.statements import listed, statement_view
from devloop.project.views import intervention_view
from devloop.runtime.settings import Settings
from devloop_cli.arguments import named_file
from devloop_cli.server.assembly import WORKERS, own_bus, services
from devloop_cli.server.data_folder import DRAFT, DataFolder
from devloop_cli.terminal.output import note
from devloop_cli.terminal.progress import Outcome, show_progress
from devloop_gateway.desk import Desk
from devloop_gateway.documents import document_command


def read_brief(argument: str, origin: str) -> SendFeedback | SendDocument:
    if file := named_file(argument):
        return document_command(*file, origin=origin)
    return SendFeedback(text=argument, origin=origin)


async def draft(
    settings: Settings, folder: DataFolder, project: CreateProject, brief: SendFeedback | SendDocument
) -> Outcome:
    folder.check_free_for_draft()

    async def send(desk: Desk) -> None:
        folder.claim_for_draft()
        await desk.ensure(DRAFT.cid, project)
        for checkout in folder.repos:
            folder.keep_checkout(checkout)
            link = (await desk.project(DRAFT)).link
            if not link or link.name != checkout.name:
                await desk.link(DRAFT, LinkRepository(name=checkout.name, origin=brief.origin))
        await desk.submit(DRAFT, brief)

    return await _one_run(settings, folder, brief, send)


async def decide(settings: Settings, folder: DataFolder, intervention_id: str, answer: str, origin: str) -> Outcome:
    folder.check_drafted()
    call = Call(origin=origin)

    async def send(desk: Desk) -> None:
        project = await desk.project(DRAFT)
        offered = [option.id for option in intervention(project, intervention_id).options]
        review = (await disputes_of(desk.bus.blobs, project, [intervention_id])).get(intervention_id)
        lines = line_answers(answer, open_lines(project.prd, review) if review else ())
        body = {"lines": lines} if lines else {answer_field(answer, offered): answer}
        await desk.resolve(DRAFT, intervention_id, Resolve.model_validate({**call.model_dump(), **body}))

    return await _one_run(settings, folder, call, send)


async def design(settings: Settings, folder: DataFolder, command: AcceptHandoff) -> Outcome:
    folder.check_drafted()
    return await _one_run(settings, folder, command, lambda desk: desk.accept_handoff(DRAFT, command))


async def resume(settings: Settings, folder: DataFolder, command: Resume) -> Outcome:
    folder.check_drafted()
    return await _one_run(settings, folder, command, lambda desk: desk.resume(DRAFT, command))


async def sort(settings: Settings, folder: DataFolder, command: SortStatements) -> Outcome:
    folder.check_drafted()
    return await _one_run(settings, folder, command, lambda desk: desk.sort(DRAFT, command))


async def statements(
    settings: Settings, folder: DataFolder, sure: bool | None, role: Sort | None
) -> list[StatementView]:
    folder.check_drafted()
    async with own_bus(settings, folder) as bus:
        prd = (await bus.log.load(DRAFT)).prd
    return [statement_view(prd, said) for said in listed(prd, sure, role)]


async def _one_run(
    settings: Settings, folder: DataFolder, call: Call, send: Callable[[Desk], Awaitable[None]]
) -> Outcome:
    async with own_bus(settings, folder) as bus, services(WORKERS, bus, settings, folder):
        await send(desk := await Desk.open(bus))
        results = [await _watched(desk, call.call_id)]
        has_ended = results[0].ok and results[0].outcome != "awaiting_draft"
        if has_ended and isinstance(results[0], PMOutput) and (call_id := await _start_design(desk, call)):
            results.append(await _watched(desk, call_id))
        if not (mirrored := await desk.mirrored(SyncMirror(project=DRAFT))).current:
            remedy = "The run is stored. Make room, or allow writing there, and run `devloop design --out DIR`."
            raise Unavailable("The output folder could not be written whole.", remedy=remedy)
        for text in mirrored.notes:
            note(text)
        project = await desk.project(DRAFT)
        waiting = [intervention_view(one) for one in project.open_interventions.values()]
        design, work = project.design, project.work
        touched = (design.units[key] for key in (*design.diff.changed, *design.diff.added))
        return Outcome(results, waiting, list(touched), list(mismatches(design, work, ())))


async def _start_design(desk: Desk, call: Call) -> str | None:
    """The call of the run that brings the design up to the PRD, if the PRD has moved on."""
    project = await desk.project(DRAFT)
    if design_status(project) in ("offered", "held", "failed"):
        await desk.accept_handoff(DRAFT, accepted := AcceptHandoff(origin=call.origin))
        return accepted.call_id
    if not project.runs[call.call_id].published and design_status(project) != "designing":
        return None

    def patch(project: Project) -> str | None:
        if waiting := next((job for job in project.under_way if job.phase == "waiting"), None):
            return waiting.call_id
        run = project.last_patch
        return run.call_id if run and run.prd_rev == project.prd_rev else None

    return await desk.until(DRAFT, patch, "The design goes on when it is back.")


async def _watched(desk: Desk, call_id: str) -> PMOutput | DesignOutput:
    with show_progress() as watch:
        return await desk.result(DRAFT, call_id, lambda run: watch(run.todolist, Usage()))
