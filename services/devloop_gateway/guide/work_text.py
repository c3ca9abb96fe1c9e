"""The steps that need no decision."""

from collections.abc import Iterator

from devloop.project.markdown import one_line
from devloop.project.queue import queue_view
from devloop.project.state import Project
from devloop.text.counts import counted
from devloop_gateway.guide.actions import Actions
from devloop_gateway.guide.choose import Choice, is_closed, ready_units
from devloop_gateway.guide.recap import named


def work_lines(project: Project, choice: Choice, how: Actions) -> Iterator[str]:
    match choice.kind:
        case "working":
            yield f"DevLoop is still working. Send nothing again; wait with {how('next')}."
        case "brief":
            yield f"There is no brief yet. Ask the person what to build, and pass on their own words: {how('send')}."
        case "finish":
            yield f"All units of {choice.id} have passed. To update openspec/specs: {how('finish', id=choice.id)}."
        case "unit":
            yield from ready_lines(project, how)
            yield from _left_open(project, how)
        case _ if is_closed(project):
            yield f"Nothing is left to do: the project is {project.status}."
        case _:
            units = queue_view(project).units
            counts = ", ".join(f"{count:,} {status}" for status, count in units.items())
            yield f"Nothing to do now.{f' Units: {counts}.' if counts else ''} For a change: {how('send')}."
            yield from _left_open(project, how)


def ready_lines(project: Project, how: Actions) -> Iterator[str]:
    if ready := ready_units(project):
        yield (
            f"{counted(len(ready), 'unit')} can be built, first {ready[0].id} ({one_line(ready[0].title)}). "
            f"Only if the person wants it built: {how('claim')}."
        )


def _left_open(project: Project, how: Actions) -> Iterator[str]:
    if failed := [key for key in project.design.units if project.work.progress(key).status == "failed"]:
        yield f"Failed: {named(failed, 'unit')}. If the person wants another try: {how('retry', id=failed[0])}."
    if (last := next(reversed(project.work.changes.values()), None)) and last.status == "cancelled":
        yield f"{last.id} was cancelled. Its units wait for the next change, or for `devloop changes reopen`."
    if unanswered := [key for key, asked in project.open_interventions.items() if asked.reason == "assumption"]:
        yield f"Unanswered, so the proposed answers stand: {named(unanswered, 'question')}."
