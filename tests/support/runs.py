"""The runs of a server that many tests share."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from devloop.bus.connection import connect
from tests.support.devloop import PATIENCE


class Runs:
    def __init__(self, server):
        self._server = server
        self._event_counts = {}

    def wait_for_all(self):
        """Until no project has a run that is under way, queued or due."""
        # In a thread, so that its event loop does not displace that of the async tests.
        with ThreadPoolExecutor(1) as apart:
            apart.submit(asyncio.run, self._wait()).result()

    async def _wait(self):
        async with asyncio.timeout(PATIENCE), connect(self._server.nats_url) as bus:
            counts = await bus.log.event_counts()
            changed, self._event_counts = counts.items() - self._event_counts.items(), counts
            for key, _ in changed:
                while (project := await bus.log.load(key)).queue or project.design_queue or project.due_seq:  # noqa: ASYNC110
                    await asyncio.sleep(0.02)
