"""Backlogs of any size, the same every time."""

import random
from itertools import product

ACTORS = ("Clerks", "Drivers", "Managers", "Auditors", "Planners")
VERBS = ("create", "print", "share", "archive", "approve", "export", "search", "comment on", "duplicate", "schedule")
KINDS = (
    *("customs", "rail", "harbour", "night", "seasonal", "regional", "express", "bulk", "chilled", "return"),
    *("partner", "internal", "draft", "weekly", "island", "overseas", "hazardous", "insured", "prepaid", "charter"),
    *("inland", "coastal", "urgent", "annual", "quarterly"),
)
THINGS = (
    *("invoice", "manifest", "route", "contract", "tariff", "claim", "permit", "shift", "parcel", "booking"),
    *("inspection", "quote", "pallet", "voucher", "licence", "roster", "survey", "budget", "complaint", "forecast"),
)


def backlog(size):
    """`size` requirements, ten to a feature. The last of each ten is a limit."""
    dice = random.Random(1)
    subjects = [" ".join(pair) for pair in product(KINDS, THINGS)]
    dice.shuffle(subjects)
    lines = ["# Freight desk"]
    for number in range(size // 10):
        subject = subjects[number % len(subjects)] + (f" {number // len(subjects)}" if number >= len(subjects) else "")
        lines.append(f"\n## {subject.capitalize()}\n")
        lines += [f"- {dice.choice(ACTORS)} can {verb} the {subject}." for verb in dice.sample(VERBS, 9)]
        lines.append(f"- The {subject} is kept for {dice.randint(2, 400)} days.")
    return "\n".join(lines)


def contradiction(text):
    """Feedback that changes a limit in the middle of a backlog, and that limit."""
    limits = [line[2:] for line in text.splitlines() if "is kept for" in line]
    limit = limits[len(limits) // 2]
    return f"Keep {limit.partition(' is kept')[0].lower()} for 900 days.", limit
