"""Wall times of the Architect and the queue on the rules engine, by the size of the PRD."""

from bench.interfaces import REPEATS, SIZES, published, seconds, show
from bench.synthetic import backlog, contradiction
from tests.support.devloop import checked, running, until
from tests.support.executors import claim, finish


def measure(server, size):
    project, text = server.project(), backlog(size)
    published(project.upload("backlog.md", text))
    times = {"REST: first design": seconds(lambda _: published(project.accept()))}

    def to_design(change):
        with project.events() as events:
            change()
            until(events, "design.updated")

    def add(number):
        to_design(lambda: project.start(f"Drivers can scan badge {number}."))

    def relimit(number):
        to_design(lambda: project.edit(limit, text=f"{said.partition(' for ')[0]} for {900 + number} days."))

    said = contradiction(text)[1]
    limit = project.requirement(said)["id"]
    times["SSE: addition to its design"] = seconds(add, REPEATS)
    times["SSE: new limit to its design"] = seconds(relimit, REPEATS)
    times["REST: architecture"] = seconds(lambda _: project.get("/architecture"), REPEATS)
    times["REST: all units"] = seconds(lambda _: project.items("/units"), REPEATS)
    times["REST: whole trace"] = seconds(lambda _: project.items("/trace"), REPEATS)
    times["REST: validate and approve"] = seconds(lambda _: project.approve_change())
    times["REST: claim and report"] = seconds(lambda _: checked(finish(project, claim(project))), REPEATS)
    times["Page: SDD overview"] = seconds(lambda _: checked(project.request("GET", "/sdd/index.html")), REPEATS)
    times["REST: export"] = seconds(lambda _: checked(project.request("GET", "/export")))
    return times


def designs(folder):
    with running(folder) as server:
        server.project("Clerks can warm the server up.").accept()
        show("Designs, ms, by requirements", [measure(server, size) for size in SIZES])
