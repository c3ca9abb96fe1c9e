"""Runs on the claude engine against the stand-in. The times are simulated; the token counts are estimates."""

import json
import time
from pathlib import Path

from bench.synthetic import backlog, contradiction
from tests.support.author import author, step_of
from tests.support.devloop import running
from tests.support.standin import StandIn

TOKENS_A_SECOND, FIRST_TOKEN_SECONDS = 95, 1.2
SAMPLE = json.loads((Path(__file__).parent / "data/todo-replies.json").read_text())


def sample_reply(call):
    material, step = json.loads(call.user), step_of(call)
    reply = SAMPLE["replies"][step]
    if step == "stories":
        wanted = {one["id"] for one in material["requirements"]}
        reply = {"stories": [story for story in reply["stories"] if wanted >= set(story["requirement_ids"])]}
    if step == "view":
        reply = reply[material["view"]["name"]]
    return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))


def no_relations(call):
    """The backlog has no contradiction. The stand-in, which judges by rules a few cases at a time, would find some."""
    return '{"relations": []}' if step_of(call) == "comparison" else author(call)


def first_draft(folder):
    with (
        StandIn(sample_reply, tokens_per_second=TOKENS_A_SECOND, first_token_seconds=FIRST_TOKEN_SECONDS) as model,
        running(folder, **model.env("claude")) as server,
    ):
        project = server.project()
        began = time.perf_counter()
        result = project.say(SAMPLE["brief"])
        seconds = time.perf_counter() - began
    assert result["outcome"] == "published", result
    tokens = result["usage"]["output_tokens"]
    one_call = FIRST_TOKEN_SECONDS + tokens / TOKENS_A_SECOND
    print(f"\nA one-line brief, simulated at {TOKENS_A_SECOND} tokens/s and {FIRST_TOKEN_SECONDS} s to the first token")
    print(f"  {len(model.calls)} calls, {result['usage']['input_tokens']:,} tokens in, {tokens:,} out")
    print(f"  output tokens by call: {', '.join(f'{step_of(call)} {call.output_tokens}' for call in model.calls)}")
    print(f"  {seconds:.1f} s, against {one_call:.1f} s for one call that writes as much: {seconds / one_call:.2f}")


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
