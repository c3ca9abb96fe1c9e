import asyncio
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from devloop.bus.turns import Turns


async def served(slots, arrivals, leaving=()):
    turns, order, inside = Turns(slots), [], Counter()

    async def job(seq, company):
        async with turns.slot(company, seq):
            order.append((company, seq))
            inside["now"] += 1
            inside["most"] = max(inside["most"], inside["now"])
            try:
                await asyncio.sleep(0)
                await asyncio.sleep(0)
            finally:
                inside["now"] -= 1

    tasks = [asyncio.create_task(job(seq, company)) for seq, company in enumerate(arrivals)]
    for place in leaving:
        await asyncio.sleep(0)
        tasks[place % len(tasks)].cancel()
    await asyncio.wait_for(asyncio.gather(*tasks, return_exceptions=True), 30)
    return turns, order, inside["most"], tasks


async def test_a_newcomer_waits_for_one_job_and_not_for_anothers_backlog():
    _, order, _, _ = await served(2, ["busy"] * 50 + ["new"])

    assert order.index(("new", 50)) <= 3


@given(st.integers(1, 4), st.lists(st.sampled_from("abc"), min_size=1, max_size=30), st.lists(st.integers(0, 29)))
def test_no_slot_is_lost_or_shared_whoever_leaves(slots, arrivals, leaving):
    async def story():
        turns, order, most, tasks = await served(slots, arrivals, leaving)
        assert most <= slots
        assert {seq for seq, task in enumerate(tasks) if not task.cancelled()} <= {seq for _, seq in order}
        for company in "abc":
            assert (own := [seq for one, seq in order if one == company]) == sorted(own)
        together = asyncio.Barrier(slots)

        async def hold(seq):
            async with turns.slot("a", seq):
                await together.wait()

        await asyncio.wait_for(asyncio.gather(*map(hold, range(slots))), 30)

    loop = asyncio.new_event_loop()
    try:
        loop.run_until_complete(story())
    finally:
        loop.close()
