"""The baselines: Litestar and NATS with nothing of ours, on the gateway's stack. `bench.load.bare` starts it."""

import asyncio
import socket
import sys
from collections.abc import AsyncIterator
from pathlib import Path

import nats
import uvicorn
import uvloop
from litestar import Litestar, Response, get, post
from litestar.params import FromPath
from litestar.response import Stream
from nats.js.api import RePublish


def reading(folder: Path) -> list:
    files = {path.name: path.read_bytes() for path in folder.iterdir()}

    @get("/files/{name:str}")
    async def read(name: FromPath[str]) -> Response[bytes]:
        return Response(files[name], media_type="text/html")

    return [read]


async def writing(url: str) -> list:
    client = await nats.connect(url)
    js, queues = client.jetstream(), set()
    live = RePublish(src="bare.log.>", dest="bare.live.>")
    await js.add_stream(name="BARE", subjects=["bare.log.*"], republish=live)

    @post("/projects/{pid:str}/requirement", status_code=202)
    async def write(pid: FromPath[str], body: bytes) -> dict[str, int]:
        return {"seq": (await js.publish(f"bare.log.{pid}", body)).seq}

    async def fan_out(message) -> None:
        frame = b"id: %s\nevent: received\ndata: %s\n\n" % (message.headers["Nats-Sequence"].encode(), message.data)
        for queue in queues:
            queue.put_nowait(frame)

    @get("/projects/followed/events", media_type="text/event-stream")
    async def follow() -> Stream:
        async def frames() -> AsyncIterator[bytes]:
            queues.add(queue := asyncio.Queue())
            try:
                yield b": connected\n\n"
                while True:
                    yield await queue.get()
            finally:
                queues.discard(queue)

        return Stream(frames())

    await client.subscribe("bare.live.followed", cb=fan_out)
    return [write, follow]


async def serve(source: str) -> None:
    routes = await writing(source) if source.startswith("nats://") else reading(Path(source))
    app = Litestar(routes, path="/api/devloop", logging_config=None, openapi_config=None)
    plain = {"log_config": None, "access_log": False, "proxy_headers": False, "server_header": False}
    config = uvicorn.Config(app, http="httptools", lifespan="off", ws="none", **plain)
    with socket.create_server(("127.0.0.1", 0), backlog=config.backlog) as listener:
        print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
        await uvicorn.Server(config).serve([listener])


if __name__ == "__main__":
    uvloop.run(serve(sys.argv[1]))
