"""How the names and ids in a study's reply are read."""

import re
from collections.abc import Iterable

NOTHING = frozenset(["", "none", "n/a", "null", "-", "[]", "无", "没有"])
_ID = re.compile(r"(?i)(?<![a-z])([a-z])-?0*(\d+)")


def key(name: str) -> str:
    return " ".join(name.split()).casefold()


def spelled(name: str, names: Iterable[str]) -> str:
    return next((one for one in names if key(one) == key(name)), " ".join(name.split()))


def said(lines: Iterable[str]) -> list[str]:
    return [line.strip() for line in lines if key(line).rstrip(".。") not in NOTHING]


def cited(written: Iterable[str], given: Iterable[str]) -> list[str]:
    """`r-4` and `R-004: Sign in` mean R-004. An id that was not given is dropped."""
    ids = {found: one for one in given for found in _ID.findall(one.upper())}
    return list(dict.fromkeys(ids[found] for text in written for found in _ID.findall(text.upper()) if found in ids))
