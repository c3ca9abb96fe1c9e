"""One PM run: plan, draft the chapters, render, propose; and close it when the others have had their say."""

import asyncio

from devloop.bus.blobs import digest
from devloop.contracts import events, limits
from devloop.contracts.base import EngineName
from devloop.contracts.prd import Input, Prd
from devloop.contracts.revision import Revision
from devloop.contracts.runs import Failure, SectionDiff
from devloop.text.language import detect_language
from devloop.text.statements import split_statements
from devloop_pm import todos
from devloop_pm.chapters import CHAPTERS, draft_chapters
from devloop_pm.engine import Brief, Engine
from devloop_pm.outline import make_outline
from devloop_pm.pages.render import render_site
from devloop_pm.reporter import Reporter
from devloop_pm.todos import TODOS


async def draft(reporter: Reporter, engine: Engine, engine_name: EngineName) -> None:
    project, request = reporter.project, reporter.run.request
    call_id = request.call_id
    await reporter.report("started", events.AgentStarted(call_id=call_id, mode="init", engine=engine_name))
    text = (await reporter.fetch(request.text_hash)).decode()
    language = project.language or await asyncio.to_thread(detect_language, text)
    await reporter.report("todolist/first", events.AgentTodolist(call_id=call_id, items=todos.first_todolist(language)))
    await reporter.step(TODOS["plan"].id, "doing")

    statements = await asyncio.to_thread(split_statements, text)
    brief = Brief(text, statements, language, project.settings.name or "", request.filename)
    plan = await engine.plan(brief)
    sent = Input(**request.model_dump(), rev=project.prd_rev + 1, engine=engine_name, text=text, ledger=())
    outline = await asyncio.to_thread(make_outline, brief, plan, sent)
    if (wanted := len(outline.prd.requirements)) > limits.REQUIREMENTS:
        cause = f"The brief has {wanted:,} requirements; the limit is {limits.REQUIREMENTS:,}. Split the project."
        return await reporter.end(Failure(code="too_many_requirements", message=cause))
    if not wanted:
        questions = tuple(question[:500] for question in plan.questions[:10]) or (todos.default_question(language),)
        needed = events.InterventionNeeded(
            call_id=call_id, id=f"i-{reporter.run.phase_seq}", reason="clarification", questions=questions
        )
        return await reporter.report("intervention", needed)

    async def finished(step: str) -> None:
        await reporter.step(TODOS[step].id, "done", todos.output_ref(step, outline.prd))

    await reporter.report("todolist", events.AgentTodolist(call_id=call_id, items=todos.todolist(outline.prd)))
    await finished("plan")
    for chapter in CHAPTERS:
        await reporter.step(TODOS[chapter].id, "doing")
    prd = await draft_chapters(engine, outline, finished)

    await reporter.step(TODOS["validate"].id, "doing")
    revision, parts = await asyncio.to_thread(_render, prd)
    repairs = len(reporter.run.rejections)
    proposed = events.PrdProposed(call_id=call_id, repairs=repairs, revision_hash=digest(revision))
    return await reporter.report(f"proposed/{repairs}", proposed, [revision, *parts])


async def close(reporter: Reporter) -> None:
    if reporter.run.published and (prd := reporter.project.prd):
        await reporter.step(TODOS["validate"].id, "done", todos.output_ref("validate", prd))
        if not reporter.run.partial:
            await reporter.step(TODOS["index"].id, "done", todos.output_ref("index", prd))
    await reporter.end()


def _render(prd: Prd) -> tuple[bytes, set[bytes]]:
    """The revision, and the blobs that it names."""
    site = render_site(prd)
    texts = {page.path: page.parts for page in site.pages} | {path: [text] for path, text in site.assets.items()}
    files = {path: [part.encode() for part in parts] for path, parts in texts.items()}
    revision = Revision(
        summary=todos.change_summary(prd, len(site.pages)),
        content=prd,
        files={path: tuple(map(digest, parts)) for path, parts in files.items()},
        diff=SectionDiff(sections_added=tuple(f"#{section.id}" for page in site.pages for section in page.sections)),
    )
    return revision.model_dump_json().encode(), {part for parts in files.values() for part in parts}
