"""kill -9 of the whole server, at each step that a coding agent drafts."""

import asyncio
from contextlib import suppress

import httpx
import nats

from tests.drafting.stories import FIRST_STEPS, GYM, steps
from tests.support.agent import answer_all, next_draft, send_reply
from tests.support.devloop import PATIENCE, checked, running
from tests.support.site_rules import site_faults

STEPS = [*FIRST_STEPS, "change", "patch"]
FEEDBACK = "Members can rate a trainer."


def go_on(project):
    """The next draft of a brief, and then of one change."""
    if not (draft := next_draft(project)):
        project.start(FEEDBACK, call_id="feedback")
    return draft or next_draft(project)


def waiting_at(server, step):
    project = server.project(engine="agent", handoff="auto")
    project.start("\n".join(GYM))
    while (draft := go_on(project))["step"] != step:
        checked(send_reply(project, draft))
    return project, draft


def assert_finishes(project, remaining):
    answered = answer_all(project)
    project.start(FEEDBACK, call_id="feedback")
    assert steps([*answered, *answer_all(project)]) == remaining
    assert (project.rev, project.get()["design_rev"], len(project.texts), len(project.units)) == (2, 2, 5, 6)
    assert site_faults(project.folder / "prd") == []


def test_at_every_step_a_waiting_draft_survives_a_kill(tmp_path):
    with running(tmp_path) as server:
        waiting = [waiting_at(server, step) for step in STEPS]
        server.process.kill()

    with running(tmp_path, DEVLOOP_ACK_WAIT="1") as server:
        for place, (project, draft) in enumerate(waiting):
            assert project.on(server).items("/drafts") == [draft]
            assert_finishes(project.on(server), STEPS[place:])


async def kill_once_logged(server, project, draft, moment):
    def send():
        with suppress(httpx.TransportError):
            send_reply(project, draft)

    async with await nats.connect(server.nats_url, allow_reconnect=False) as client:
        live = await client.subscribe(f"devloop.live.{project.cid}.{project.pid}")
        await client.flush()
        sending = asyncio.create_task(asyncio.to_thread(send))
        while (await live.next_msg(PATIENCE)).headers["Devloop-Type"] != moment:
            pass
        server.process.kill()
    await sending


async def test_at_every_step_a_reply_that_reached_the_log_survives_a_kill(tmp_path):
    with running(tmp_path) as server:
        project = server.project(engine="agent", handoff="auto")
        project.start("\n".join(GYM))
    answered = []
    # Before the reply is checked, and just after it is accepted, in turn.
    for moment in ("draft.answered", "agent.model_called") * 3:
        with running(tmp_path, DEVLOOP_ACK_WAIT="1") as server:
            project = project.on(server)
            answered.append(go_on(project))
            await kill_once_logged(server, project, answered[-1], moment)

    with running(tmp_path, DEVLOOP_ACK_WAIT="1") as server:
        assert steps(answered) == STEPS
        assert_finishes(project.on(server), [])
