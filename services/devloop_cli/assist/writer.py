"""Runs the person's command on one task."""

import json
import os
import re
import shlex
import tempfile
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from devloop.project.errors import Unavailable
from devloop_cli.assist.output import AgentFailed, reply_in
from devloop_cli.terminal.text import printable
from devloop_cli.work import processes
from devloop_cli.work.environment import allowed

SHOWN_CHARACTERS = 1500
# With any quotes that the person put around it. `${out}` is the shell's own.
_PLACEHOLDER = re.compile(r"""(?<!\$)(["']?)\{(task|schema|out)\}\1""")
_REMEDY = "\nThe draft stays open. Try the command by hand: DevLoop does not sign it in."


@dataclass(frozen=True)
class Writer:
    command: str
    seconds: float
    keep_env: Collection[str]

    async def reply_to(self, task: str, schema: Mapping[str, Any]) -> dict[str, Any]:
        with tempfile.TemporaryDirectory(prefix="devloop-assist-") as folder:
            files = {name: Path(folder, name) for name in ("task", "out", "printed", "errors")}
            files["schema"] = Path(folder, "schema.json")
            files["task"].write_text(task, encoding="utf-8")
            files["schema"].write_text(json.dumps(schema))
            command = _PLACEHOLDER.sub(lambda found: shlex.quote(str(files[found[2]])), self.command)
            ended = await processes.run(
                ["/bin/sh", "-c", 'exec /bin/sh -c "$1" 2>"$0"', str(files["errors"]), command],
                folder=Path.cwd(),
                environment=allowed(os.environ, self.keep_env, for_agent=True),
                seconds=self.seconds,
                stdin=files["task"],
                log=files["printed"],
            )
            try:
                if ended.code != 0:
                    raise AgentFailed(f"{ended.output}\n{_end_of(files['errors'])}")
                return reply_in(_end_of(files["out"]).strip() or _end_of(files["printed"]), schema)
            except AgentFailed as failure:
                how = ended.how if ended.code != 0 else "reported an error"
                said = printable(str(failure))[-SHOWN_CHARACTERS:]
                remedy = "\nThe draft stays open. Raise --timeout." if ended.code is None else _REMEDY
                raise Unavailable(f"The command {how}.\n{said}".strip(), remedy=remedy) from None


def _end_of(file: Path) -> str:
    if not file.is_file():
        return ""
    with file.open("rb") as opened:
        opened.seek(max(0, file.stat().st_size - processes.LOG_BYTES))
        return opened.read().decode(errors="replace")
