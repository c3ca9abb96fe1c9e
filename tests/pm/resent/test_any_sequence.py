"""Random versions of a backlog, between random edits, against a plain model of what the PRD must then say."""

import random
import re
from dataclasses import dataclass, replace

import pytest

from devloop.contracts.prd import Requirement
from tests.support.offline import OfflineProject

WISHES = [
    "borrow a {} ladder from the shed",
    "archive a {} invoice in the ledger",
    "park a {} trailer near the gate",
    "freeze a {} sample at the clinic",
    "display a {} poster on the wall",
    "hold a {} ticket for the concert",
    "store a {} canoe by the lake",
    "quarantine a {} parcel during customs",
]
ADJECTIVES, PRIORITIES = ["small", "heavy", "spare", "shared", "damaged"], ["must", "should", "could"]


@dataclass(frozen=True)
class Row:
    adjective: str
    days: int
    priority: str

    def text(self, wish):
        return f"Members can {wish.format(self.adjective)} for {self.days} days"


class Team:
    """Accepts or refuses each version whole. `expected` has the requirements that must stand, by wish."""

    def __init__(self, engine, dice):
        self.project, self.dice = OfflineProject(), dice
        self.document = {wish: Row("small", 7, "could") for wish in WISHES[:6]}
        self.project.send(self.written(), "wishes.md")
        self.project.choose(engine)
        self.project.journal.reword = lambda statement: re.sub(r" .*(Members.*days).*", r" \1.", statement)
        self.expected, self.excluded, self.edited = dict(self.document), set(), set()
        self.ids = {wish: self.project.requirement(row.text(wish)).id for wish, row in self.document.items()}

    def written(self):
        """With other labels, another order and other filing each time."""
        dice, rows = self.dice, list(self.document.items())
        dice.shuffle(rows)
        if dice.random() < 0.5:
            return "# Wishes\n\n" + "\n".join(
                f"## {row.priority.title()} have\n\n- W-{place}: {row.text(wish)}.\n"
                for place, (wish, row) in enumerate(rows, 1)
            )
        cells = (
            f"| {place} | {row.text(wish)} | {row.priority} | {dice.choice(['Open', 'Done'])} |"
            for place, (wish, row) in enumerate(rows, 1)
        )
        return "| No | Requirement | Priority | Status |\n|---|---|---|---|\n" + "\n".join(cells)

    def changed(self, row):
        field, values = self.dice.choice([("adjective", ADJECTIVES), ("days", range(2, 30)), ("priority", PRIORITIES)])
        return field, self.dice.choice([value for value in values if value != getattr(row, field)])

    def edit(self):
        wish, choice = self.dice.choice(sorted(self.expected)), self.dice.random()
        key, (field, value) = self.ids[wish], self.changed(self.expected[wish])
        if choice < 0.15 and len(self.expected) > 3:
            self.project.remove(key)
            del self.expected[wish]
        elif choice < 0.3:
            self.project.edit(key, kind="out_of_scope")
            self.excluded.add(wish)
        elif wish not in self.excluded:
            row = self.expected[wish] = replace(self.expected[wish], **{field: value})
            self.project.edit(key, **({"priority": value} if field == "priority" else {"text": row.text(wish)}))
            self.edited.add((wish, field))

    def send(self, changes):
        before, document = self.project.texts, dict(self.document)
        wishes = self.dice.sample(sorted(document), changes)
        news = {wish: self.changed(document[wish]) for wish in wishes}
        news = {wish: new for wish, new in news.items() if self.is_news(wish, *new)}
        self.document |= {wish: replace(document[wish], **{field: value}) for wish, (field, value) in news.items()}
        waiting = self.project.send(self.written(), self.dice.choice(["wishes.md", "v2.md", None]))

        assert self.project.texts == before
        asked = [wish for wish, (field, _) in news.items() if self.is_asked(wish, field, document[wish])]
        assert sum(len(change.proposals) for change in waiting) >= len(asked)
        assert news or not waiting
        is_accepted = self.dice.random() < 0.6
        shown = {cited.id for change in waiting for cited in change.against}
        assert shown <= {self.ids[wish] for wish in news}
        self.project.decide("replace" if is_accepted else "keep")
        for wish, (field, value) in news.items():
            if wish in self.expected and (is_accepted or self.ids[wish] not in shown):
                assert is_accepted or wish not in asked
                self.take(wish, field, value, document[wish])
            elif wish not in self.expected and is_accepted:
                self.take_back(wish)

    def is_news(self, wish, field, value):
        """A version that only catches up with people is not recorded, which this model leaves out."""
        return wish not in self.expected or getattr(self.expected[wish], field) != value

    def is_asked(self, wish, field, was):
        if wish not in self.expected or wish in self.excluded or field != "priority":
            return True
        return self.expected[wish].priority != was.priority and (wish, field) in self.edited

    def take(self, wish, field, value, was):
        """Where both changed the same words, the person has chosen the document's line."""
        ours = self.expected[wish]
        if field != "priority" and getattr(ours, field) != getattr(was, field):
            self.expected[wish] = replace(self.document[wish], priority=ours.priority)
        else:
            self.expected[wish] = replace(ours, **{field: value})

    def take_back(self, wish):
        back = self.project.requirement(wish.partition("{}")[2])
        words = back.text.rstrip(".").split()
        adjective = next(word for word in words if word in ADJECTIVES)
        self.expected[wish], self.ids[wish] = Row(adjective, int(words[-2]), back.priority), back.id
        self.excluded.discard(wish)

    def check(self):
        standing = {
            key: (
                found.text.rstrip("."),
                found.priority,
                found.kind == "out_of_scope",
            )
            for key, found in self.project.prd.standing(Requirement).items()
        }
        assert standing == {
            self.ids[wish]: (row.text(wish), row.priority, wish in self.excluded) for wish, row in self.expected.items()
        }


@pytest.mark.parametrize("engine", ["rules", "model"])
@pytest.mark.parametrize("seed", range(6))
def test_the_prd_holds_peoples_changes_and_those_of_the_document_that_were_accepted(engine, seed):
    team = Team(engine, random.Random(seed))

    for _ in range(16):
        if team.dice.random() < 0.45:
            team.edit()
        else:
            team.send(changes=team.dice.randint(0, 2))
        team.check()
