"""When two contracts ask for the same work, and how they differ when they do not."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence

from devloop.contracts.design import Contract, Held
from devloop.contracts.design_views import Redo
from devloop.contracts.prd import Requirement, Story

_NARROW = {**{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}, ord("。"): ord("."), 0xFEFF: None, 0x200B: None}
_IDLE_SPACE = re.compile(r"(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")


def held(requirements: Iterable[Requirement]) -> tuple[Held, ...]:
    return tuple(Held.model_validate(requirement, from_attributes=True) for requirement in requirements)


def criteria(requirements: Iterable[Requirement], stories_of: Mapping[str, Sequence[Story]]) -> tuple[str, ...]:
    """Those of the requirements' stories. One that has no story is its own criterion."""
    found: dict[str, None] = {}
    for one in requirements:
        told = [criterion.text for story in stories_of.get(one.id, ()) for criterion in story.criteria]
        found |= dict.fromkeys(told or [one.text])
    return tuple(found)


def contract_hash(contract: Contract) -> str:
    """Order, white space, line ends and the width of punctuation do not count; nor do a requirement's id and kind."""
    canonical = {
        "goal": plain(contract.goal),
        "requirements": _set(one.text for one in contract.requirements),
        "acceptance_criteria": _set(contract.acceptance_criteria),
        "interfaces": sorted({(plain(one.signature), plain(one.purpose)) for one in contract.interfaces}),
        "data": sorted({(plain(one.name), *_set(one.fields)) for one in contract.data}),
        "checks": _set(contract.checks),
        "notes": plain(contract.notes),
    }
    if definitions := _set(one.definition for one in contract.requirements if one.definition):
        canonical["definitions"] = definitions
    return hashlib.sha256(json.dumps(canonical, ensure_ascii=False, separators=(",", ":")).encode()).hexdigest()


def plain(text: str) -> str:
    narrow = text if text.isascii() else unicodedata.normalize("NFC", text).translate(_NARROW)
    return _IDLE_SPACE.sub("", " ".join(narrow.split()))


def redo(built: Contract, wanted: Contract) -> Redo | None:
    old, new = ({plain(line): line for line in lines(one)} for one in (built, wanted))
    added, dropped = (tuple(line for key, line in a.items() if key not in b) for a, b in ((new, old), (old, new)))
    return Redo(added=added, dropped=dropped) if added or dropped else None


def lines(contract: Contract) -> Iterator[str]:
    yield from (one.text for one in contract.requirements)
    yield from (one.definition for one in contract.requirements if one.definition)
    yield from contract.acceptance_criteria
    yield from (f"{one.signature}: {one.purpose}" if one.purpose else one.signature for one in contract.interfaces)
    yield from (f"{one.name} ({', '.join(one.fields)})" if one.fields else one.name for one in contract.data)
    yield from contract.checks
    yield from filter(None, [contract.goal, contract.notes])


def _set(texts: Iterable[str]) -> list[str]:
    return sorted(set(map(plain, texts)))
