"""A project at a glance, and its module graph: what the dashboard could otherwise get only by reading whole lists."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from litestar import get
from litestar.params import FromQuery

from devloop.contracts.base import EngineName, Language, Model
from devloop.contracts.design_views import Action
from devloop.contracts.prd import Requirement, Story
from devloop.contracts.runs import RunView, Usage
from devloop.project.jobs import Job, Run
from devloop.project.pending import design_status
from devloop.project.state import Project
from devloop.project.unit_waits import is_flagged
from devloop.project.views import run_view
from devloop.sdd.figures import busiest, module_graph
from devloop.text.phrases import words_of
from devloop_gateway.routes.common import Loaded

MOST_RUNS = 5


class RunAtWork(RunView):
    asked: str
    """The start of the text, or the name of the file or item, that the PM was given."""
    engine: EngineName | None
    usage: Usage
    """So far."""
    cancellable: bool
    resumable: bool


class Overview(Model):
    runs: tuple[RunAtWork, ...]
    """Of each agent: the first five that have not ended, or else its last."""
    unshown: int
    """How many more are queued."""
    usage: Usage
    """Of all runs."""
    requirements: int
    stories: dict[str, int]
    """How many have each status."""
    flagged_units: int
    """How many `GET /units?flagged=true` lists."""
    retrying: tuple[Action, ...]
    """Pull requests that the forge has failed to open, and that will be tried again."""
    repository: str | None


class ModuleGraph(Model):
    svg: str
    """It links into the SDD site, and takes its colours from that site's style sheet."""
    undrawn: int


@get("/overview", operation_id="get_overview")
async def get_overview(project: Loaded) -> Overview:
    """The runs under way, what all runs have cost, and totals."""
    queues = (project.queue, project.design_queue)
    return Overview(
        runs=tuple(_at_work(project, run) for run in _shown(project)),
        unshown=sum(max(0, len(queue) - MOST_RUNS) for queue in queues),
        usage=sum((run.usage for run in (*project.runs.values(), *project.design_runs.values())), Usage()),
        requirements=sum(1 for _ in project.prd.active(Requirement)),
        stories=Counter(project.work.standing(one.id).status for one in project.prd.active(Story)),
        flagged_units=sum(is_flagged(project.work, unit) for unit in project.design.units.values()),
        retrying=tuple(
            action for action in project.work.actions.values() if action.status == "approved" and action.error
        ),
        repository=project.link.name if project.link else None,
    )


@get("/module-graph", operation_id="get_module_graph")
async def get_module_graph(project: Loaded, language: FromQuery[Language] = "en") -> ModuleGraph:
    """The diagram of the SDD site's modules page."""
    modules = list(project.design.modules.values())
    sizes = Counter(unit.module for unit in project.design.units.values())
    drawn = busiest(modules, sizes)
    svg = await asyncio.to_thread(module_graph, words_of(language, "devloop.site", "devloop.sdd"), drawn, sizes)
    return ModuleGraph(svg=str(svg), undrawn=len(modules) - len(drawn))


def _shown(project: Project) -> Iterator[Job]:
    agents: Sequence[tuple[Sequence[Job], Sequence[Job]]] = (
        (project.queue, list(project.runs.values())),
        (project.design_queue, list(project.design_runs.values())),
    )
    for queue, runs in agents:
        yield from islice(queue, MOST_RUNS) if queue else runs[-1:]


def _at_work(project: Project, run: Job) -> RunAtWork:
    asked, resumable = "", design_status(project) == "failed"
    if isinstance(run, Run):
        asked, resumable = run.request.filename or run.request.excerpt, not run.resumed_as
    return RunAtWork(
        **vars(run_view(project, run)),
        asked=asked or "",
        engine=run.started.engine if run.started else None,
        usage=run.usage,
        cancellable=not (run.done or run.took_effect),
        resumable=run.failed and resumable,
    )


ROUTES = (get_overview, get_module_graph)
