from litestar import delete, get

from devloop.contracts.memory import Memory
from devloop.contracts.queries import Listing
from devloop_gateway.desk import Desk
from devloop_gateway.routes.common import Window, checked_id


@get("/memory", operation_id="list_memory")
async def list_memory(desk: Desk, cid: str, window: Window) -> Listing[Memory]:
    """The company's conventions, newest first."""
    return window.of(await desk.bus.memory.all(cid))


@delete("/memory/{memory_id:str}", operation_id="forget")
async def forget(desk: Desk, cid: str, memory_id: str) -> None:
    await desk.forget(cid, checked_id("memory_id", memory_id))
