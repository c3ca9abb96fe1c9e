"""Runs on the claude engine against the stand-in. Run: python -m bench.simulation [BRIEF ...]

The times are simulated; the token counts are estimates.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

from bench.planner import Planner
from bench.synthetic import backlog, contradiction
from bench.table import Row, show
from tests.support.author import author, draft_for, step_of
from tests.support.devloop import running
from tests.support.standin import StandIn

TOKENS_A_SECOND, FIRST_TOKEN_SECONDS = 95, 1.2
ROOT = Path(__file__).parents[1]
SAMPLE = json.loads((ROOT / "bench/data/todo-replies.json").read_text("utf-8"))
BRIEFS = (
    ROOT / "examples/clinic-booking.md",
    ROOT / "examples/community-groupbuy.zh.md",
    ROOT.parent / "shared/data/briefs/en/lice.md",
)
"""The last is passed over if it is not there."""
MOST_PROMPT_KB = 16


def compact(reply):
    return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))


def sample_reply(call):
    """The PM's replies to the one-line brief are model-written. The Architect's are the stand-in's plain ones."""
    material, step = json.loads(call.user), step_of(call)
    if (reply := SAMPLE["replies"].get(step)) is None:
        return no_relations(call)
    if step == "stories":
        wanted = {one["id"] for one in material["requirements"]}
        reply = {"stories": [story for story in reply["stories"] if wanted >= set(story["requirement_ids"])]}
    return compact(reply[material["view"]["name"]] if step == "view" else reply)


def no_relations(call):
    """The briefs have no contradiction. The stand-in, which judges by rules a few cases at a time, would find some."""
    return compact({"relations": []} if step_of(call) == "comparison" else draft_for(call))


def planning(text):
    planner = Planner(text)
    return lambda call: compact(planner.reply(json.loads(call.user))) if step_of(call) == "plan" else no_relations(call)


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
    return Row(work, seconds, one_call, "s", f"one call of {tokens:,} tokens", "times less", 2.5)


def prompt_rows(calls):
    """A system prompt is a preamble and a step's instructions. Like a peer's files, each counts once."""
    parts = {part for call in calls for part in call.system.split("\n\n# ")}
    prompts, schemas = (
        sum(len(text.encode()) for text in texts) / 1000 for texts in (parts, {compact(call.schema) for call in calls})
    )
    return [
        Row("All prompts for it", prompts, MOST_PROMPT_KB, "KB", "the limit (OpenSpec 34, spec-kit 73)"),
        Row("The same, with the reply schemas", prompts + schemas, 34, "KB", "OpenSpec's prompts"),
    ]


def first_draft(folder: Path, briefs=BRIEFS) -> list[Row]:
    with (
        StandIn(sample_reply, TOKENS_A_SECOND, FIRST_TOKEN_SECONDS) as model,
        running(folder, **model.env("claude")) as server,
    ):
        rows = [timed(server, model, "one line (zh)", SAMPLE["brief"])]
        for path in filter(Path.exists, briefs):
            text = path.read_text("utf-8")
            model.respond = planning(text)
            rows.append(timed(server, model, path.name, text))
    return rows + prompt_rows(model.calls)


def cost_of_a_change(folder):
    usage = {}
    print("\nA one-line change on the claude engine")
    with StandIn(author) as model, running(folder, **model.env("claude"), DEVLOOP_TOKEN_BUDGET="100000000") as server:
        for size in (300, 5000):
            project, text = server.project(), backlog(size)
            model.respond = no_relations
            first = project.upload("backlog.md", text)
            assert first["outcome"] == "published", first["change_summary"]
            model.respond = author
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
        show(first_draft(Path(scratch), [Path(name) for name in sys.argv[1:]] or BRIEFS))
        cost_of_a_change(Path(scratch, "change"))
