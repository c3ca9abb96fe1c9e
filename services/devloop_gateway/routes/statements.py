"""What each statement is to the product, and sorting them."""

from litestar import get, post
from litestar.params import FromQuery, JSONBody

from devloop.contracts import limits
from devloop.contracts.commands import SortStatements
from devloop.contracts.queries import Listing
from devloop.contracts.statements import Sort, StatementView
from devloop.project.statements import listed, statement_view
from devloop_gateway.routes.common import WAITED, GivenDesk, GivenKey, GivenWindow, Loaded, Started, started


@get("/statements", operation_id="list_statements")
async def list_statements(
    project: Loaded, window: GivenWindow, sure: FromQuery[bool | None] = None, role: FromQuery[Sort | None] = None
) -> Listing[StatementView]:
    """All that people have sent, in order. `sure=false` gives those that wait to be sorted."""
    prd = project.prd
    page = window.of(listed(prd, sure, role))
    return Listing(items=[statement_view(prd, said) for said in page.items], next=page.next)


@post(
    "/statements",
    operation_id="sort_statements",
    status_code=202,
    responses=WAITED,
    request_max_body_size=limits.SORTING_BYTES,
)
async def sort_statements(
    desk: GivenDesk, key: GivenKey, data: JSONBody[SortStatements], wait: FromQuery[bool] = False
) -> Started:
    """Gives statements their roles, in one PM run. After a 404 for an id, or a 409, none has changed."""
    await desk.sort(key, data)
    return await started(desk, key, data, wait)


ROUTES = (list_statements, sort_statements)
