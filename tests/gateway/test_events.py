import asyncio
import json

import nats

from tests.support.devloop import until


def test_a_replay_is_what_a_live_listener_heard(server):
    project = server.project()
    with project.events() as events:
        project.start("Members can book a class.")
        live = until(events, "agent.done")

    with project.events(after=0) as events:
        replayed = until(events, "agent.done")

    assert replayed[0][1] == "project.created"
    assert replayed[1:] == live
    progress = [data["progress_pct"] for _, name, data in live if name == "agent.step"]
    assert progress[-1] == 100


def test_a_listener_that_comes_back_gets_no_gap_and_no_repeat(server):
    project = server.project()
    for verb in ("book", "rate", "share"):
        project.start(f"Members can {verb} a class.")

    pieces = []
    while [name for _, name, _ in pieces].count("agent.done") < 3:
        with project.events(after=pieces[-1][0] if pieces else 0) as events:
            pieces += until(events, "agent.done")[:7]

    with project.events(after=0) as events:
        assert pieces == [next(events) for _ in pieces]


async def test_outside_subscribers_filter_by_subject(server):
    project = server.project()
    async with await nats.connect(server.nats_url) as client:
        updates = await client.subscribe(f"devloop.events.{project.cid}.{project.pid}.prd.updated")
        await client.flush()

        await asyncio.to_thread(project.say, "Members can book a class.")

        assert json.loads((await updates.next_msg(60)).data)["data"]["prd_rev"] == 1
