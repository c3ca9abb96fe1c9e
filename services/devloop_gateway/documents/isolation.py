"""Runs a reader in a process of its own, with limits on memory and time.

A small file can ask a parser for any amount of either, native parsers abort where Python would raise, and PDFium
cannot be used from two threads.
"""

import json
import resource
import subprocess
import sys
from contextlib import suppress

from devloop.project.errors import Invalid, TooLarge
from devloop_gateway.documents.formats import Format
from devloop_gateway.documents.omissions import collecting, omit
from devloop_gateway.documents.refusals import check_length, damaged

MEMORY_BYTES = 768 * 2**20
SECONDS = 90

_REMEDY = (
    "Split it, or copy only the text or the filled cells into a new file; look for a stray cell far from the rest."
)


def read_apart(kind: Format, content: bytes) -> str:
    # -P keeps the working folder, which may be anyone's, off the import path.
    program = f"from {__name__} import serve; serve({kind.module!r}, {MEMORY_BYTES}, {SECONDS})"
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-c", program], input=content, capture_output=True, timeout=SECONDS
        )
    except subprocess.TimeoutExpired:
        raise TooLarge(f"takes longer to read than the limit of {SECONDS} seconds.", remedy=_REMEDY) from None
    if child.returncode == 0:
        reply = json.loads(child.stdout)
        if "text" in reply:
            for omission in reply["omissions"]:
                omit(*omission)
            return str(reply["text"])
        raise (TooLarge if reply["too_large"] else Invalid)(reply["cause"], remedy=reply["remedy"])
    # Rust and PDFium abort or trap when an allocation fails.
    if child.returncode in (-4, -5, -6, -9) or b"MemoryError" in child.stderr or b"out of memory" in child.stderr:
        raise TooLarge(f"needs more memory to read than the limit of {MEMORY_BYTES // 2**20} MB.", remedy=_REMEDY)
    if b"ModuleNotFoundError" in child.stderr:
        raise ImportError(child.stderr.decode(errors="replace").splitlines()[-1])
    raise damaged()


def serve(module: str, memory: int, seconds: int) -> None:
    # The limit on processor time ends a child that has outlived its parent.
    for limit, value in ((resource.RLIMIT_AS, memory), (resource.RLIMIT_CPU, seconds + 5), (resource.RLIMIT_CORE, 0)):
        with suppress(ValueError, OSError):  # macOS refuses RLIMIT_AS.
            resource.setrlimit(limit, (value, value))
    out, sys.stdout = sys.stdout, sys.stderr
    try:
        with collecting() as omissions:
            text = Format("", module=module).read(sys.stdin.buffer.read())
        check_length(len(text))
        json.dump({"text": text, "omissions": omissions}, out)
    except (Invalid, TooLarge) as problem:
        json.dump({"too_large": isinstance(problem, TooLarge), "cause": problem.cause, "remedy": problem.remedy}, out)
    out.flush()
