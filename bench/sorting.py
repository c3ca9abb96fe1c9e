"""How the rules engine sorts labelled briefs. Run: python -m bench.sorting [FOLDER]"""

import sys
from collections import Counter
from pathlib import Path

from devloop.text.language import detect_language
from devloop.text.statements import split_statements
from devloop_pm.material import Brief
from devloop_pm.rules.sorting import Sorter
from training.documents import as_typed, documents

HELD_OUT = Path(__file__).parent / "data/briefs"


def outcomes(document):
    """For each statement: its label, and `work`, `unsure` with its guess, or `other`."""
    text, labels = as_typed(document), [line[:1] for line in document.splitlines()]
    sorter = Sorter(Brief(text, statements := split_statements(text), detect_language(text)))
    work = {number for ask in sorter.asks if ask.kind != "out_of_scope" for number in ask.statements}
    for statement in statements:
        label, guess = labels[text.count("\n", 0, statement.start)], sorter.guesses.get(statement.number)
        is_lead_in = label == "C" and statement.text.endswith((":", "："))
        if label != "H" and not is_lead_in:
            outcome = "work" if statement.number in work else "unsure" if guess else "other"
            yield "need" if label in "FNKR" else label, outcome, guess == "requirement"


def report(title, found):
    def count(label=None, outcome=None, guessed=None):
        wanted = (label, outcome, guessed)
        return sum(n for key, n in found.items() if all(a in (None, b) for a, b in zip(wanted, key, strict=True)))

    needs, right = count("need"), count("need", "work")
    rows = {
        "precision of requirements": (right, count(outcome="work")),
        "recall": (right, needs),
        "… with the unsure that it guesses to be": (right + count("need", "unsure", True), needs),
        "unsure": (count(outcome="unsure"), count()),
        "needs dropped without asking": (count("need", "other"), needs),
        "exclusions ordered as work": (count("X", "work"), count("X")),
    }
    print(f"\nSorting: {title}")
    for name, (part, whole) in rows.items():
        print(f"  {name:<40} {part}/{whole} = {part / max(whole, 1):.3f}")


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else HELD_OUT
    briefs = [document for file in sorted(folder.glob("*.txt")) for document in documents(file)]
    report(f"{len(briefs)} briefs in {folder.name}", Counter(found for brief in briefs for found in outcomes(brief)))
