"""Random sequences of feedback, edits and decisions, against a real server."""

import random
import re

import pytest

from tests.support.site_rules import site_faults

ACTORS = ("Clerks", "Drivers", "Managers")
VERBS = ("print", "share", "archive")
THINGS = ("invoice", "parcel", "voucher", "route")
SECTION = re.compile(r"<section\b.*?</section>", re.DOTALL)


def sentence(dice):
    actor, verb, thing = dice.choice(ACTORS), dice.choice(VERBS), dice.choice(THINGS)
    return dice.choice(
        [
            f"{actor} can {verb} a {thing}.",
            f"{actor} can {verb} a {thing}.",
            f"Only {actor.lower()} can {verb} a {thing}.",
            f"A {thing} is kept for {dice.choice([7, 30, 90])} days.",
            f"The {thing} page must load within {dice.randint(1, 3)} seconds.",
            f"Drop the {thing}.",
            f"{thing.capitalize()} tracking is out of scope.",
            f"Add {thing} tracking.",
        ]
    )


class Team:
    def __init__(self, project, dice):
        self.project, self.dice = project, dice
        self.document = [sentence(dice) for _ in range(5)]
        self.said = []

    def act(self):
        """The result of one thing that a person might do, and the requirements that they allowed it to change."""
        project, dice = self.project, self.dice
        waiting, active = project.items("/interventions"), list(project.texts)
        choice = dice.random()
        if waiting and choice < 0.4:
            return self.decide(dice.choice(waiting))
        if active and choice > 0.75:
            key = dice.choice(active)
            fields = dice.choice([None, {"text": sentence(dice)}, {"kind": "functional"}, {"priority": "must"}])
            self.said += [fields["text"]] if fields and "text" in fields else []
            return (project.edit(key, **fields) if fields else project.remove(key)), {key}
        if choice > 0.6:
            self.document[dice.randrange(len(self.document))] = sentence(dice)
            self.said += self.document
            return project.upload("brief.md", "\n".join(f"- {line}" for line in self.document)), set()
        lines = [sentence(dice) for _ in range(dice.randint(1, 3))]
        self.said += lines
        return project.say(" ".join(lines)), set()

    def decide(self, asked):
        options = [one["id"] for one in asked["options"]]
        option = self.dice.choice(options if "retire-first" in options else [*options, None])
        text = None if option else sentence(self.dice)
        self.said += [text] if text else []
        run = self.project.get("/timeline", limit=5000)["items"]
        # A doubt holds no run.
        held = next((entry["call_id"] for entry in run if entry["ref"] == asked["id"]), None)
        edited = {entry["ref"] for entry in run if entry["kind"] == "edit_received" and entry["call_id"] == held}
        allowed = set() if option == "keep" else {*asked["requirement_ids"], *edited}
        return self.project.decide(asked, option, text), allowed


def sections(project):
    folder = project.folder / "prd"
    return {path.relative_to(folder): SECTION.findall(path.read_text()) for path in folder.rglob("*.html")}


def check_step(project, before, pages, result, allowed):
    assert result["ok"] or result["error"]["code"] == "unclear_answer", result
    after = {one["id"]: one for one in project.items("/requirements")}
    for key, old in before.items():
        lifted = old["kind"] == "out_of_scope" and after[key]["superseded_by"]
        assert after[key] == old or (old["status"] == "active" and (key in allowed or lifted)), (old, after[key])
    now = sections(project)
    for path, published in pages.items():
        assert now[path][: len(published)] == published
    return after, now


@pytest.mark.parametrize("seed", range(6))
def test_sections_never_change_ids_are_never_reused_and_no_statement_is_lost(server, seed):
    project = server.project()
    team = Team(project, random.Random(seed))
    requirements, pages, as_published = {}, {}, {}

    for _ in range(20):
        requirements, pages = check_step(project, requirements, pages, *team.act())
        as_published.setdefault(project.rev, project.page("product/scope.html"))
    while waiting := project.items("/interventions"):
        requirements, pages = check_step(project, requirements, pages, *team.decide(waiting[0]))

    assert list(requirements) == [f"R-{number:03}" for number in range(1, len(requirements) + 1)]
    assert {rev: project.page("product/scope.html", rev=rev) for rev in as_published} == as_published
    kept = "\n".join(path.read_text() for path in (project.folder / "inputs").iterdir())
    assert [line for line in team.said if line not in kept] == []
    assert site_faults(project.folder / "prd") == []


@pytest.mark.parametrize("seed", range(3))
def test_what_is_said_and_wins_its_decisions_is_in_the_prd(server, seed):
    project, dice = server.project("Clerks can sign in."), random.Random(seed)

    for _ in range(15):
        line = sentence(dice)
        before, result = project.texts, project.say(line)
        while result["outcome"] == "conflict":
            result = project.decide(result, "replace")
        active = {one["id"]: one for one in project.items("/requirements", status="active")}
        quoted = any(one["source"]["quote"] == line for one in active.values())
        # A removal leaves no requirement of its own, and one that finds nothing to remove is asked about.
        is_removal = line.startswith(("Drop", "Remove", "去掉", "砍掉"))
        removed = is_removal and (before.keys() > active.keys() or result["outcome"] == "clarification")
        assert quoted or removed or (result["duplicates"] and active.keys() >= set(result["duplicates"])), (
            line,
            result,
        )
