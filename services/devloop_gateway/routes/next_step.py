"""What a coding agent should do next."""

from typing import Annotated

from litestar import get
from litestar.params import FromQuery, QueryParameter

from devloop.contracts.next_step import NextStep, Via
from devloop.project.markdown import one_line
from devloop_gateway.guide.actions import Actions
from devloop_gateway.guide.step import next_step, settled
from devloop_gateway.routes.common import GivenDesk, GivenKey


@get("/next", operation_id="get_next")
async def get_next(
    desk: GivenDesk,
    key: GivenKey,
    seconds: Annotated[int, QueryParameter(ge=0, le=300, description="How long to wait for a working run.")] = 30,
    via: Annotated[Via, QueryParameter(description="How the text writes an action.")] = "rest",
    options: Annotated[str, QueryParameter(max_length=500, description="With `cli`: ends each command.")] = "",
    run: Annotated[
        str | None, QueryParameter(description="The first run to tell of. By default the PM's last.")
    ] = None,
    recap: FromQuery[bool] = True,
    wanted: Annotated[str | None, QueryParameter(name="id", description="409 unless it is still open.")] = None,
    part: Annotated[int, QueryParameter(ge=0, description="Of a long text. 0 gives it whole.")] = 1,
) -> NextStep:
    """The one next thing to do, as data and as Markdown. With `recap`, the text first says what the last runs did."""
    project, notes = await settled(desk, key, seconds)
    since = project.job(run) if run else project.latest
    how = Actions(via, one_line(options))
    step = await next_step(desk.bus.blobs, project, how, since if recap else None, wanted, part)
    if notes and recap and step.kind != "draft" and part <= 1:
        return step.model_copy(update={"text": f"Tell the person: {' '.join(notes)}\n\n{step.text}"})
    return step
