"""Wall times of the rules engine through each interface, at three sizes. Run: python -m bench.interfaces"""

import statistics
import tempfile
import time
from pathlib import Path

from bench.synthetic import backlog, contradiction
from bench.varied import Backlog
from tests.support.devloop import command, running, until

SIZES = (50, 500, 5000)
REPEATS = 5
ADDITIONS = list(Backlog(0).changes())


def seconds(job, repeats=1):
    times = []
    for number in range(repeats):
        began = time.perf_counter()
        job(number)
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def stored_bytes(server):
    return sum(path.stat().st_size for path in (server.data / ".devloop/jetstream").rglob("*.blk"))


def published(result):
    assert result["outcome"] == "published", result


def over_rest(server, size):
    project, text = server.project(), backlog(size)
    times = {"REST: first draft": seconds(lambda _: published(project.upload("backlog.md", text)))}
    before = stored_bytes(server)
    times["REST: one-line change"] = seconds(lambda n: published(project.say(ADDITIONS[n])), REPEATS)
    grown = (stored_bytes(server) - before) / REPEATS
    times["REST: edit"] = seconds(lambda n: published(project.edit(f"R-00{n + 1}", priority="must")), REPEATS)
    times["REST: conflict"] = seconds(lambda _: project.say(contradiction(text)[0]))
    revised = f"{text}\n- Clerks can weigh a crate."
    times["REST: revised document"] = seconds(lambda _: published(project.upload("backlog.md", revised)))
    times["REST: all requirements"] = seconds(lambda _: project.items("/requirements"), REPEATS)
    times["REST: first search"] = seconds(lambda _: project.get("/search", q="archive", limit=20))
    times["REST: search"] = seconds(lambda _: project.get("/search", q="export invoice", limit=20), REPEATS)
    times["REST: export"] = seconds(lambda _: project.request("GET", "/export"))
    times["Page: scope"] = seconds(lambda _: project.page("product/scope.html"), REPEATS)
    times["Page: search index"] = seconds(lambda _: project.page("assets/search-index.js"), REPEATS)

    def first_event(number):
        with project.events() as events:
            began = time.perf_counter()
            project.start(f"Drivers can log fuel stop {number}.")
            next(events)
            heard = time.perf_counter() - began
            until(events, "agent.done")
        return heard

    times["SSE: post to first event"] = statistics.median(map(first_event, range(REPEATS)))
    return times, grown


def over_cli(folder, size):
    folder.mkdir()
    (folder / "backlog.md").write_text(backlog(size))

    def draft(argument):
        command("draft", argument, "--out", folder / "out").check_returncode()

    return {
        "CLI: first draft": seconds(lambda _: draft(folder / "backlog.md")),
        "CLI: one-line change": seconds(lambda n: draft(ADDITIONS[n]), 3),
    }


def show(title, columns):
    print(f"\n{title:<34}{''.join(f'{size:>9,}' for size in SIZES)}   last/first")
    for name in columns[0]:
        row = [times[name] for times in columns]
        print(f"  {name:<32}{''.join(f'{1000 * one:>9,.0f}' for one in row)}   {row[-1] / row[0]:>8.1f}")


def interfaces(folder):
    with running(folder / "rest") as server:
        server.project("Clerks can warm the server up.")
        measured = [over_rest(server, size) for size in SIZES]
    columns = [times | over_cli(folder / f"cli-{size}", size) for (times, _), size in zip(measured, SIZES, strict=True)]
    show("Rules engine, ms, by requirements", columns)
    print(f"  {'KB stored by a one-line change':<32}{''.join(f'{grown / 1000:>9,.0f}' for _, grown in measured)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        interfaces(Path(scratch))
