"""The routes, put together."""

from functools import partial

from litestar import Litestar, Router
from litestar.datastructures import State
from litestar.di import Provide
from litestar.routes import HTTPRoute

from devloop.bus.tokens import TokenStore
from devloop.contracts import limits
from devloop_gateway import bodies, guards, problems
from devloop_gateway.admission import Lanes
from devloop_gateway.desk import Desk
from devloop_gateway.openapi.document import Document, openapi_config
from devloop_gateway.revocation import OpenRequests
from devloop_gateway.routes import (
    actions,
    asyncapi,
    changes,
    code,
    common,
    design,
    drafts,
    events,
    health,
    inbox,
    items,
    mcp,
    memory,
    next_step,
    overview,
    prd,
    projects,
    repository,
    runs,
    statements,
    status,
    stories,
    tokens,
    units,
)

ROOT = "/api/devloop"


def create_api(desk: Desk, store: TokenStore, open_requests: OpenRequests) -> Litestar:
    project = Router(
        "/projects/{pid:str}",
        route_handlers=[
            *(projects.get_project, projects.sign_off, projects.abandon, projects.purge_project, projects.get_timeline),
            *(runs.send_requirement, runs.send_document, runs.get_run, runs.cancel_run, runs.resume_run),
            *(runs.list_interventions, runs.resolve),
            *(items.list_requirements, items.get_requirement, items.edit_requirement, items.remove_requirement),
            *(items.list_unconfirmed, items.confirm_item, items.strike_item),
            *(stories.list_stories, stories.get_story, stories.edit_story, stories.plan_story, stories.move_story),
            *(design.accept_handoff, design.get_architecture, design.get_module_map, design.edit_module_map),
            *(design.confirm_unit, design.get_trace),
            projects.choose_engine,
            *drafts.ROUTES,
            next_step.get_next,
            *statements.ROUTES,
            *units.ROUTES,
            *actions.ROUTES,
            *changes.ROUTES,
            *prd.ROUTES,
            *inbox.ROUTES,
            *overview.ROUTES,
            *repository.ROUTES,
            code.router(),
            events.follow_events,
        ],
        dependencies={
            "key": Provide(common.provide_key),
            "project": Provide(common.provide_project),
            "removal": Provide(items.provide_removal),
        },
    )
    company = Router(
        ROOT,
        route_handlers=[
            runs.run_pm,
            projects.create_project,
            projects.list_projects,
            repository.list_repositories,
            inbox.list_company_inbox,
            status.get_status,
            asyncapi.get_asyncapi,
            memory.list_memory,
            memory.forget,
            *tokens.ROUTES,
            mcp.route(limits.JSON_BYTES),
            project,
        ],
        dependencies={"cid": Provide(common.provide_cid), "window": Provide(common.provide_window)},
    )
    app = Litestar(
        [health.alive, health.ready, company],
        dependencies={
            "desk": _given(desk),
            "tokens": _given(store),
            "open_requests": _given(open_requests),
            "readers": _given(Lanes()),
            "exporters": _given(Lanes()),
        },
        state=State({"desk": desk}),
        middleware=[partial(guards.guarded, desk=desk)],
        before_request=guards.before_handler,
        exception_handlers={Exception: problems.respond},
        request_max_body_size=limits.JSON_BYTES,
        logging_config=None,
        plugins=[bodies.StrictBodies(prefer_alias=True), document := Document()],
        openapi_config=openapi_config(ROOT, document),
    )
    _resolve_in_turn(app)
    return app


def _resolve_in_turn(app: Litestar) -> None:
    """Litestar would start a task for each dependency, which costs more than a whole read. None of ours waits."""
    for route in (route for route in app.routes if isinstance(route, HTTPRoute)):
        for _, model in route.route_handler_map.values():
            model.dependency_batches = [{one} for batch in model.dependency_batches for one in batch]


def _given(value: object) -> Provide:
    return Provide(lambda: value, sync_to_thread=False)
