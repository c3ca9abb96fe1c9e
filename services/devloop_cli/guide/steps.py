"""What `next`, `answer` and `send` do. In a repository, it imports no pydantic, httpx, rich or asyncio."""

import codecs
import sys
from functools import cached_property
from pathlib import Path
from typing import Any

from devloop.client import blocking, projects, replies
from devloop.client.settings import ClientSettings
from devloop.contracts import limits
from devloop.project.errors import Faulty, Invalid, TooLarge
from devloop_cli.arguments import named_file
from devloop_cli.exit_codes import FAILED
from devloop_cli.guide.output import print_step, print_step_after, result_of, step_query
from devloop_cli.terminal.output import print_json, print_text
from devloop_cli.terminal.text import describe_left_out


class Guide:
    def __init__(self, settings: ClientSettings, *, as_json: bool, flags: str = "") -> None:
        self.settings, self._as_json, self._flags = settings, as_json, flags

    def next(self, key: str | None = None, part: int = 1) -> int:
        print_step(self._step(id=key, part=part), self._as_json)
        return 0

    def answer(self, draft_id: str, file: str) -> int:
        reply = replies.read_reply(_read(file))
        try:
            accepted = self._call("POST", "drafts", draft_id, body={"reply": reply})
        except Faulty as refused:
            if self._as_json:
                print_json({"id": draft_id, "faults": refused.faults})
            else:
                print_text(replies.faults_text(refused))
            return FAILED
        print_step(self._step(run=accepted["call_id"]), self._as_json)
        return 0

    def send(self, text_or_file: str, origin: str = "user") -> int:
        if file := named_file(text_or_file):
            route, request = replies.document_request(*file, origin=origin)
        else:
            route, request = replies.feedback_request(text_or_file, origin=origin)
        step = self._step(run=(call_id := self._call("POST", route, **request)["call_id"]))
        result = result_of(self._call("GET", "runs", call_id)) if self._as_json or file else {}
        if not self._as_json and (lines := describe_left_out(result.get("left_out", ()))):
            print_text("\n".join([*lines, ""]))
        return print_step_after(step, result if self._as_json else None)

    @cached_property
    def _pid(self) -> str:
        if self.settings.project:
            return self.settings.project
        return projects.only_pid(
            blocking.call(self.settings, "GET", "projects", limit=projects.LISTED), projects.NAME_IT
        )

    def _step(self, **query: Any) -> Any:
        return self._call("GET", "next", **step_query(self._flags, **query))

    def _call(self, method: str, *path: str, **request: Any) -> Any:
        return blocking.call(self.settings, method, "projects", self._pid, *path, **request)


def _read(file: str) -> str:
    if file.lstrip().startswith("{"):
        raise Invalid("The reply stands where its file's name should.", remedy="Give a file, or - for standard input.")
    with sys.stdin.buffer if file == "-" else Path(file).open("rb") as opened:
        content = opened.read(limits.REPLY_BYTES + 1)
    if len(content) > limits.REPLY_BYTES:
        raise TooLarge(f"The reply is over the limit of {limits.REPLY_BYTES // 2**20} MB.", remedy="Shorten it.")
    try:
        # PowerShell's `>` writes UTF-16.
        return content.decode("utf-16" if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8")
    except UnicodeDecodeError:
        raise Invalid("The reply is not in UTF-8.", remedy="Save it so. The draft stays open.") from None
