"""A project that people and executors work on through REST, with a record of what each of them really did."""

import re
from itertools import count

from tests.support.executors import beat, claim, finish

SENTENCES = (
    "Members can borrow up to {} books.",
    "Lock an account after {} failed logins.",
    "Guests can reserve a desk for {} minutes.",
    "Managers can export {} monthly reports.",
    "Librarians can extend a loan by {} days.",
)
IN_THE_DOCUMENT = 3
APPROVED = ("ready", "implementing", "verified", "synced", "archived")
DROPPED = ("cancelled", "superseded")


def amounts(text):
    """Each text gets an amount of its own, so an amount on a page tells which text it came from."""
    return set(re.findall(r"(?<![\w.#-])7\d{3}(?= [a-z])", text))


def accepted(response):
    """A step may be refused, or find its unit removed, but not fail."""
    assert response.status_code in (200, 404, 409), f"{response.status_code} {response.text}"
    return response.status_code == 200


class Library:
    def __init__(self, server):
        self.project, self._amounts = server.project(), count(7001)
        self.document = [sentence.format(next(self._amounts)) for sentence in SENTENCES[:IN_THE_DOCUMENT]]
        self.edits = {}
        """Requirement id → the fields that a person set, and has not given up since."""
        self.removed = set()
        self.criteria, self.unit_notes = {}, {}
        self.design_notes = set()
        self.wordings = {}
        """Requirement id → every text that it has had."""
        self.claims, self.passes, self.cancelled = [], set(), set()
        self.send_document()
        self.project.accept()
        self.look()

    def look(self):
        project = self.project
        self.architecture = project.settled()
        self.requirements = {found["id"]: found for found in project.items("/requirements", status="active")}
        self.units, self.changes = project.units, project.items("/changes")
        self.conflicts = [asked for asked in project.items("/interventions") if asked["reason"] == "prd_conflict"]
        for key, requirement in self.requirements.items():
            self.wordings.setdefault(key, {})[requirement["text"]] = None

    @property
    def open_changes(self):
        return [change for change in self.changes if change["status"] not in (*DROPPED, "archived")]

    def say(self, sentence):
        """Gives the conflict that it raised, if any."""
        result = self.project.say(sentence.format(next(self._amounts)))
        assert result["ok"], result
        return result["intervention"] if result["outcome"] == "conflict" else None

    def send_document(self, revised_line=None, name="library.md"):
        if revised_line is not None:
            self.document[revised_line] = SENTENCES[revised_line].format(next(self._amounts))
        assert self.project.upload(name, "\n".join(["# Library", *(f"- {line}" for line in self.document)]))["ok"]

    def decide(self, conflict, option):
        assert self.project.decide(conflict, option)["ok"]
        if option == "replace":
            for key in conflict["requirement_ids"]:
                self.edits.get(key, {}).pop("text", None)

    def edit(self, key, **fields):
        assert self.project.edit(key, **fields)["ok"]
        self.edits.setdefault(key, {}).update(fields)

    def change_amount(self, key):
        self.edit(key, text=re.sub(r"\d+", str(next(self._amounts)), self.requirements[key]["text"]))

    def take_back(self, key):
        self.edit(key, text=next(iter(self.wordings[key])))

    def remove(self, key):
        assert self.project.remove(key)["ok"]
        self.edits.pop(key, None)
        self.removed.add(self.requirements[key]["text"])

    def write_criterion(self, key):
        self.criteria[key] = f"It is logged as event E{next(self._amounts)}."
        assert self.project.edit(self.project.story_of(key)["id"], criteria=[self.criteria[key]])["ok"]

    def write_unit_note(self, unit):
        edit = {"contract_hash": unit["contract_hash"], "notes": f"See ticket T{next(self._amounts)}."}
        if accepted(self.project.request("PATCH", f"/units/{unit['id']}", json=edit)):
            self.unit_notes[unit["id"]] = edit["notes"]

    def design_of(self, change):
        return self.project.request("GET", f"/changes/{change['id']}/files/design.md").text

    def add_to_design(self, change):
        note = f"Use plan P{next(self._amounts)}."
        text = f"{self.design_of(change)}\n{note}"
        if accepted(self.project.request("PUT", f"/changes/{change['id']}/files/design.md", json={"text": text})):
            self.design_notes.add(note)

    def move_change(self, change, step):
        if step == "approve":
            accepted(self.project.request("POST", f"/changes/{change['id']}/validate"))
        accepted(self.project.request("POST", f"/changes/{change['id']}/{step}"))

    def claim(self):
        call_id = f"claim-{next(self._amounts)}"
        if claimed := claim(self.project, call_id=call_id):
            assert claim(self.project, call_id=call_id)["lease"] == claimed["lease"]
            self._check_allowed(claimed["unit"])
            self.claims.append(claimed)
        return claimed

    def report(self, claimed, status):
        """By hand, if its lease is None."""
        unit = claimed["unit"]
        if accepted(finish(self.project, claimed, status, detail="Which?")) and status == "passed":
            if self.units.get(unit["id"], unit)["status"] != "passed":
                self._check_allowed(unit)
            self.passes.add((unit["id"], unit["contract_hash"]))

    def approve_and_build(self):
        self.project.post("/changes")
        self.project.approve_changes()
        self.look()
        while claimed := self.claim():
            self.report(claimed, "passed")

    def release(self, unit, step):
        if accepted(self.project.request("POST", f"/units/{unit['id']}/{step}")):
            (self.cancelled.add if step == "cancel" else self.cancelled.discard)((unit["id"], unit["rev"]))

    def holder_of(self, unit):
        claims = [claimed for claimed in self.claims if claimed["unit"]["id"] == unit["id"]]
        return claims[-1] if claims and accepted(beat(self.project, claims[-1])) else None

    def _check_allowed(self, unit):
        (change,) = (
            change
            for change in self.changes
            if change["base_rev"] < unit["rev"] <= change["design_rev"] and change["status"] != "superseded"
            if not change["taken_in_by"]
        )
        assert change["status"] in APPROVED, f"{unit['id']} went ahead under {change}"
        assert (unit["id"], unit["rev"]) not in self.cancelled, f"{unit['id']} went ahead though it was cancelled"
