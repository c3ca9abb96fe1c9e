from litestar import delete, get
from litestar.params import FromPath

from devloop.contracts.memory import Memory
from devloop.contracts.queries import Listing
from devloop_gateway.routes.common import GivenCompany, GivenDesk, GivenWindow, checked_id


@get("/memory", operation_id="list_memory")
async def list_memory(desk: GivenDesk, cid: GivenCompany, window: GivenWindow) -> Listing[Memory]:
    """The company's conventions, newest first."""
    return window.of(await desk.bus.memory.all(cid))


@delete("/memory/{memory_id:str}", operation_id="forget")
async def forget(desk: GivenDesk, cid: GivenCompany, memory_id: FromPath[str]) -> None:
    await desk.forget(cid, checked_id("memory_id", memory_id))
