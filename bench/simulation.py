"""Runs on the claude engine against the stand-in. Run: python -m bench.simulation [RECORDING ...]

A recording is a folder like examples/recording. The times are simulated; the token counts are estimates.
"""

import sys
import tempfile
import time
from pathlib import Path

from bench.recording import Recording
from bench.synthetic import backlog, contradiction
from bench.table import Row, show
from tests.support.author import author
from tests.support.devloop import running
from tests.support.standin import StandIn

TOKENS_A_SECOND, FIRST_TOKEN_SECONDS = 95, 1.2
EXAMPLE = Path(__file__).parents[1] / "examples/recording"


def timed(server, model, name, text):
    """The one call is not made: the stand-in would take exactly its latency and its tokens at its speed."""
    project, earlier = server.project(handoff="auto"), len(model.calls)
    began = time.perf_counter()
    result = project.upload("brief.md", text)
    design = project.settled()
    seconds = time.perf_counter() - began
    assert (result["outcome"], design["prd_rev"]) == ("published", 1), result
    calls = model.calls[earlier:]
    tokens = sum(call.output_tokens for call in calls)
    work = f"Brief to PRD and design: {name}, {len(project.texts)} requirements, {len(calls)} calls"
    one_call = FIRST_TOKEN_SECONDS + tokens / TOKENS_A_SECOND
    return Row(work, seconds, one_call, "s", f"one call of {tokens:,} tokens", "times less", 2)


def first_draft(folder: Path, recordings: list[Path]) -> list[Row]:
    rows = []
    with (
        StandIn(author, TOKENS_A_SECOND, FIRST_TOKEN_SECONDS) as model,
        running(folder, **model.env("claude")) as server,
    ):
        for recording in map(Recording, recordings):
            model.respond = recording
            rows.append(timed(server, model, recording.name, recording.brief))
    return rows


def cost_of_a_change(folder):
    usage = {}
    print("\nA one-line change on the claude engine")
    with StandIn(author) as model, running(folder, **model.env("claude"), DEVLOOP_TOKEN_BUDGET="100000000") as server:
        for size in (300, 5000):
            project, text = server.project(), backlog(size)
            first = project.upload("backlog.md", text)
            assert first["outcome"] == "published", first["change_summary"]
            change = project.say("Drivers can attach a photo to the rail claim.")
            assert change["outcome"] == "published", change
            feedback, limit = contradiction(text)
            named = (project.say(feedback)["intervention"] or {}).get("requirement_ids")
            found = "found" if named == [project.requirement(limit)["id"]] else "MISSED"
            usage[size] = used = change["usage"]
            tokens = f"{used['input_tokens']:,} tokens in, {used['output_tokens']:,} out"
            print(f"  at {size:>5,}: {tokens}; planted conflict {found}")
    ratios = (f"{usage[5000][name] / usage[300][name]:.2f}" for name in ("input_tokens", "output_tokens"))
    print("  5,000 over 300: {} in, {} out".format(*ratios))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        show(first_draft(Path(scratch), [Path(name) for name in sys.argv[1:]] or [EXAMPLE]))
        cost_of_a_change(Path(scratch, "change"))
