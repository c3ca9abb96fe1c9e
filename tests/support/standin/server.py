"""The stand-in's thread, and the course of one call."""

import asyncio
import socket
from bisect import bisect_right
from concurrent.futures import Future
from contextlib import suppress
from threading import Thread
from time import monotonic
from typing import Self

from devloop.text.size import estimate_tokens
from tests.support.standin.completions import MODEL, Completions
from tests.support.standin.messages import Messages
from tests.support.standin.script import Answer, Call, Dropped, HttpError, Respond, Stop, Streamed, StreamError, invalid
from tests.support.standin.wire import Connection

KEY = "sk-stand-in-not-a-real-key"
Api = Messages | Completions
APIS: dict[str, type[Api]] = {"/v1/messages": Messages, "/v1/chat/completions": Completions}
PIECE = 64


class StandIn:
    """A reply ends `first_token_seconds + output_tokens / tokens_per_second` after its request arrived.

    `thinking_tokens` are added to each reply of a model that always thinks: billed, timed and counted against
    `max_tokens`. `calls` leaves out the requests that the API's own rules refuse; `refusals` has their messages.
    An exception in `respond` fails its call with a 400, and is raised again on leaving the `with` block.
    """

    def __init__(
        self,
        respond: Respond,
        tokens_per_second: float | None = None,
        first_token_seconds: float = 0,
        thinking_tokens: int = 0,
    ) -> None:
        self.respond = respond
        self.tokens_per_second = tokens_per_second
        self.first_token_seconds = first_token_seconds
        self.thinking_tokens = thinking_tokens
        self.calls: list[Call] = []
        self.refusals: list[str] = []
        self._mistakes: list[BaseException] = []

    def __enter__(self) -> Self:
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self._stop: Future[None] = Future()
        self._thread = Thread(target=asyncio.run, args=[self._serve(listener)], daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set_result(None)
        self._thread.join()
        if self._mistakes:
            raise self._mistakes[0]

    def env(self, engine: str) -> dict[str, str]:
        claude = {"DEVLOOP_MODEL": "claude-sonnet-5-6", "ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY}
        openai = {"DEVLOOP_MODEL": MODEL, "DEVLOOP_OPENAI_URL": f"{self.url}/v1", "DEVLOOP_OPENAI_KEY": KEY}
        return {"DEVLOOP_ENGINE": engine, **{"claude": claude, "openai": openai}[engine]}

    async def _serve(self, listener: socket.socket) -> None:
        server = await asyncio.start_server(self._converse, sock=listener, backlog=1024)
        await asyncio.wrap_future(self._stop)
        server.close()

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(ConnectionError, asyncio.IncompleteReadError, asyncio.CancelledError):
            while True:
                await self._exchange(Connection(reader, writer))
        writer.close()

    async def _exchange(self, connection: Connection) -> None:
        path, headers, body = await connection.request()
        arrived = monotonic()
        if path == "/v1/models":
            return connection.reply(200, {"object": "list", "data": [{"id": MODEL, "object": "model"}]})
        if path not in APIS:
            return connection.reply(
                404, {"type": "error", "error": {"type": "not_found_error", "message": "Not found"}}
            )
        api = APIS[path](headers, body)
        try:
            call = api.accept()
            if not body.get("stream"):
                raise invalid("The stand-in only streams.")
        except HttpError as refusal:
            self.refusals.append(refusal.message)
            return connection.reply(refusal.status, api.error(refusal))
        self.calls.append(call)
        answer = await self._answer(call)
        if isinstance(answer, HttpError):
            return connection.reply(answer.status, api.error(answer), answer.retry_after)
        if answer == Dropped(""):
            raise ConnectionAbortedError
        streamed = Stop("end_turn", answer) if isinstance(answer, str) else answer
        return await self._stream(connection, api, call, streamed, arrived + self.first_token_seconds)

    async def _answer(self, call: Call) -> Answer:
        answer: Future[Answer] = Future()
        answer.set_running_or_notify_cancel()
        respond = self.respond

        def run() -> None:
            try:
                answer.set_result(respond(call))
            except BaseException as mistake:
                self._mistakes.append(mistake)
                answer.set_result(invalid(f"The test's `respond` raised {mistake!r}."))

        # No pool: any number of calls may be held, and one that is never released must not keep the process alive.
        Thread(target=run, daemon=True).start()
        return await asyncio.wrap_future(answer)

    async def _stream(self, connection: Connection, api: Api, call: Call, answer: Streamed, start: float) -> None:
        thought = self.thinking_tokens if api.thinks else 0
        if call.max_tokens and thought + estimate_tokens(answer.text) > call.max_tokens:
            thought = min(thought, call.max_tokens)
            answer = Stop("max_tokens", _first_tokens(answer.text, call.max_tokens - thought))
        text, tokens = answer.text, estimate_tokens(answer.text)

        await asyncio.sleep(start - monotonic())
        connection.start_stream()
        connection.send(api.opening(call))
        call.output_tokens = thought
        for at in range(0, len(text) or 1, PIECE):
            sent = thought + tokens * min(at + PIECE, len(text)) // (len(text) or 1)
            if self.tokens_per_second:
                await asyncio.sleep(start + sent / self.tokens_per_second - monotonic())
            connection.check_open()
            call.output_tokens = sent
            connection.send(api.text(text[at : at + PIECE]))

        match answer:
            case Stop():
                # Set before the last bytes go, so a caller that has its reply never reads a stale value.
                call.finished = True
                connection.send(api.closing(call, answer))
            case StreamError():
                connection.send(api.error_event(HttpError(200, answer.type, answer.message)))
            case Dropped():
                raise ConnectionAbortedError
        connection.end_stream()


def _first_tokens(text: str, tokens: int) -> str:
    return text[: bisect_right(range(1, len(text) + 1), tokens, key=lambda end: estimate_tokens(text[:end]))]
