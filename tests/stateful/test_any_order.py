"""Whatever people and executors do, in any order, nothing is lost, untrue or stranded.

For a longer search: STATEFUL_EXAMPLES=100 pytest tests/stateful
"""

import os
import re

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from selectolax.lexbor import LexborHTMLParser

from tests.changes.exports import exported, main_specs
from tests.stateful.library import APPROVED, DROPPED, IN_THE_DOCUMENT, SENTENCES, Library, amounts

PLACES = st.integers(0, 11)
OPTIONS = st.sampled_from(["replace", "keep"])
REPORTS = st.sampled_from(["passed", "failed", "blocked", "pending", "running"])
RECORDS_OF_THE_PAST = ("changelog", "original-req", "revisions")


def pick(things, place):
    """As a list, which is empty if there is nothing to pick."""
    things = list(things)
    return [things[place % len(things)]] if things else []


def shown_as_current(page):
    """The page as its script folds it: the last record of each item, unless that says it is retired."""
    tree = LexborHTMLParser(page.read_text())
    for past in tree.css("del, .was, .source, #panel-recent, [data-changelog]"):
        past.decompose()
    latest = {}
    for section in tree.css("section[data-rev]"):
        is_retired = section.attributes.get("data-group") in ("retired", "lapsed")
        latest |= {
            item.attributes["data-item"]: "" if is_retired else item.text() for item in section.css("[data-item]")
        }
        section.decompose()
    return " ".join([tree.text(), *latest.values()])


class AnyOrder(RuleBasedStateMachine):
    def __init__(self, server):
        super().__init__()
        self.library = Library(server)
        self.project, self.checked_revs = self.library.project, None
        self.library.move_change(self.library.changes[0], "approve")

    @rule(sentence=st.sampled_from(SENTENCES), option=st.none() | OPTIONS)
    def give_feedback(self, sentence, option):
        if (conflict := self.library.say(sentence)) and option:
            self.library.decide(conflict, option)

    @rule(line=st.none() | st.integers(0, IN_THE_DOCUMENT - 1), name=st.sampled_from(["library.md", "copy.md"]))
    def send_the_document_again(self, line, name):
        self.library.send_document(line, name)

    @rule(place=PLACES, option=OPTIONS)
    def decide(self, place, option):
        for conflict in pick(self.library.conflicts, place):
            self.library.decide(conflict, option)

    @rule(place=PLACES, edit=st.sampled_from([Library.change_amount, Library.take_back, Library.write_criterion]))
    def edit_a_requirement(self, place, edit):
        for key in pick(self.library.requirements, place):
            edit(self.library, key)

    @rule(place=PLACES, priority=st.sampled_from(["must", "could", None]))
    def prioritise_or_remove(self, place, priority):
        for key in pick(self.library.requirements, place):
            self.library.edit(key, priority=priority) if priority else self.library.remove(key)

    @rule(place=PLACES)
    def edit_a_unit(self, place):
        for unit in pick(self.library.units.values(), place):
            self.library.write_unit_note(unit)

    @rule(place=PLACES)
    def rewrite_a_design(self, place):
        for change in pick(self.library.open_changes, place):
            self.library.add_to_design(change)

    @rule(place=PLACES, step=st.sampled_from(["approve", "validate", "implement", "verify", "sync", "archive"]))
    def move_a_change_on(self, place, step):
        for change in pick(self.library.open_changes, place):
            self.library.move_change(change, step)

    @rule(place=PLACES, step=st.sampled_from(["cancel", "fail"]))
    def call_a_change_off(self, place, step):
        for change in pick(self.library.open_changes, place):
            self.library.move_change(change, step)

    @rule(step=st.sampled_from(["verify", "sync"]))
    def build_all_that_is_designed(self, step):
        self.library.approve_and_build()
        for change in self.library.open_changes:
            self.library.move_change(change, step)

    @rule(status=st.none() | REPORTS)
    def claim(self, status):
        if (claimed := self.library.claim()) and status:
            self.library.report(claimed, status)

    @rule(place=PLACES, status=REPORTS)
    def report_on_any_earlier_claim(self, place, status):
        for claimed in pick(reversed(self.library.claims), place):
            self.library.report(claimed, status)

    @rule(place=PLACES, status=REPORTS)
    def report_by_hand(self, place, status):
        for unit in pick(self.library.units.values(), place):
            self.library.report({"unit": unit, "lease": None}, status)

    @rule(place=PLACES, step=st.sampled_from(["cancel", "retry"]))
    def cancel_or_retry(self, place, step):
        for unit in pick(self.library.units.values(), place):
            self.library.release(unit, step)

    @invariant()
    def all_is_well(self):
        self.library.look()
        self.no_edit_is_lost()
        self.no_status_claims_what_did_not_happen()
        if self.checked_revs != (revs := [self.library.architecture["design_rev"], self.project.rev]):
            self.checked_revs = revs
            self.no_page_cites_what_is_retired()

    def no_edit_is_lost(self):
        library = self.library
        for key, fields in library.edits.items():
            assert {name: library.requirements.get(key, {}).get(name) for name in fields} == fields, key
        assert library.removed.isdisjoint(found["text"] for found in library.requirements.values())
        for key in library.criteria.keys() & library.requirements.keys():
            assert library.criteria[key] in [criterion["text"] for criterion in self.project.story_of(key)["criteria"]]
        for key in library.unit_notes.keys() & library.units.keys():
            assert library.units[key]["contract"]["notes"] == library.unit_notes[key]
        if library.design_notes:
            designs = " ".join(library.design_of(change) for change in library.changes if not change["taken_in_by"])
            assert {note for note in library.design_notes if note not in designs} == set()

    def no_page_cites_what_is_retired(self):
        library, folder = self.library, self.project.folder
        assert self.project.get("/folder") == {"current": True, "notes": []}
        ever = amounts(" ".join(text for texts in library.wordings.values() for text in texts))
        retired = ever - amounts(" ".join(found["text"] for found in library.requirements.values()))
        disputed = amounts(str(library.conflicts))
        for page in folder.glob("prd/**/*.html"):
            if not page.stem.startswith(RECORDS_OF_THE_PAST):
                assert amounts(shown_as_current(page)) & retired <= disputed, page
        if library.architecture["prd_rev"] == self.project.rev:
            contracts = [unit["contract"] for unit in library.units.values() if not unit["removes"]]
            assert amounts(str(contracts)).isdisjoint(retired)
            for proposal in folder.glob(f"openspec/changes/{library.changes[-1]['id']}/proposal.md"):
                assert amounts(proposal.read_text().partition("## What Changes")[0]).isdisjoint(retired), proposal

    def no_status_claims_what_did_not_happen(self):
        library = self.library
        ever_passed = {key for key, _ in library.passes}
        for key, unit in library.units.items():
            assert unit["status"] != "passed" or (key, unit["contract_hash"]) in library.passes, unit
            assert unit["status"] != "running" or library.holder_of(unit), unit
            assert unit["status"] == "failed" or (key, unit["rev"]) not in library.cancelled, unit
        for change in library.open_changes:
            tasks = self.project.request("GET", f"/changes/{change['id']}/files/tasks.md").text
            assert set(re.findall(r"\[x\] \S+ (U-\d+)", tasks)) <= ever_passed, tasks
            assert bool(change["approved_by"]) == (change["status"] in APPROVED), change
            if change["status"] == "verified":
                assert "[ ]" not in tasks, tasks
                assert library.units.keys() & change["unit_ids"] <= ever_passed, change

    def teardown(self):
        """No unit is stranded: once people have answered what waits for them, executors can finish everything."""
        library, project = self.library, self.project
        library.look()
        while library.conflicts:
            library.decide(library.conflicts[0], "keep")
            library.look()
        for unit in library.units.values():
            if unit["status"] in ("failed", "blocked"):
                library.release(unit, "retry")
            elif unit["status"] == "running":
                library.report(library.holder_of(unit), "passed")
        library.approve_and_build()
        assert {unit["status"] for unit in project.units.values()} <= {"passed"}, project.get("/queue")
        for change in (change for change in library.changes if change["status"] not in DROPPED):
            for step in ("verify", "sync", "archive"):
                project.post(f"/changes/{change['id']}/{step}")
        assert amounts(str(main_specs(exported(project)))) == amounts(str(project.texts))


def test_in_any_order_nothing_is_lost_untrue_or_stranded(server):
    search = settings(
        max_examples=int(os.environ.get("STATEFUL_EXAMPLES", 3)),
        stateful_step_count=25,
        # To shrink a failure would take minutes of runs.
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: AnyOrder(server), settings=search)
