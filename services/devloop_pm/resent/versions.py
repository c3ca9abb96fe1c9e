"""Finds the earlier version of a text among all that was sent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from devloop.contracts.patterns import STANDARD_INPUT
from devloop.contracts.prd import Input
from devloop.project.prd import Prd
from devloop_pm.resent.lines import Line, read_lines
from devloop_pm.resent.pairing import pair_lines

# What a new version must share: of the shorter document under the same name, and of the earlier one under another.
SHARED_UNDER_ITS_NAME, SHARED_UNDER_ANOTHER = 0.3, 0.6
SHARED_BY_AN_EXCERPT = 0.5
UNCHANGED_UNDER_ANOTHER = 1 / 3
"""Of the shared lines. Two documents may follow one pattern, line by line, and be about different things."""

FEWEST_IN_A_BRIEF = 3
"""A later text with no name and fewer requirements is feedback. Whoever sends that again means it again."""


@dataclass(frozen=True)
class Version:
    sent: Input
    lines: Sequence[Line]
    pairs: dict[int, int]
    """The number of a line of the new text → its number here."""

    shared: int
    """How many of those are no headings."""

    is_whole: bool
    """False if the new text is only an excerpt."""


def lines_of(sent: Input) -> Sequence[Line]:
    return read_lines([entry.statement for entry in sent.ledger])


def earlier_version(prd: Prd, arrivals: Sequence[str], filename: str | None, new: Sequence[Line]) -> Version | None:
    """The latest one, unless an older text has far more of the new one. `arrivals` are call ids, oldest first."""
    best: Version | None = None
    said = {line.gist for line in new if line.form != "heading"}
    for sent in _documents(prd, arrivals):
        same_name = filename is not None and sent.filename == filename != STANDARD_INPUT
        old = lines_of(sent)
        if not same_name and said.isdisjoint([line.gist for line in old]):
            continue
        found = _as_version(sent, old, new, same_name=same_name)
        if found and (best is None or found.shared > 2 * best.shared):
            best = found
        if best and 2 * best.shared >= len(said):
            break
    return best


def _documents(prd: Prd, arrivals: Sequence[str]) -> Iterator[Input]:
    """Newest first. An excerpt changes a document as feedback does, and is no version of it."""
    first = next(iter(prd.inputs.values()), None)
    for sent in (prd.inputs[key] for key in reversed(arrivals) if key in prd.inputs):
        is_brief = sent is first or sent.filename or sent.resent
        if sent.resent != "excerpt" and (is_brief or _stated(sent) >= FEWEST_IN_A_BRIEF):
            yield sent


def _stated(sent: Input) -> int:
    return sum(entry.became == "requirement" for entry in sent.ledger)


def _as_version(sent: Input, old: Sequence[Line], new: Sequence[Line], *, same_name: bool) -> Version | None:
    pairs = pair_lines(old, new)
    had, said = ([line for line in lines if line.form != "heading"] for lines in (old, new))
    shared = [(line, old[pairs[line.number] - 1]) for line in said if line.number in pairs]
    # Two messages that both end in "Thanks." are not one document.
    entries = (sent.ledger[was.number - 1] for _, was in shared)
    if not any(entry.became != "context" or entry.guess or entry.sorted_as for entry in entries):
        return None
    if same_name:
        if len(shared) < SHARED_UNDER_ITS_NAME * min(len(had), len(said)):
            return None
        is_whole = len(said) >= SHARED_BY_AN_EXCERPT * len(had) and not _is_cut_out(old, new, pairs)
        return Version(sent, old, pairs, len(shared), is_whole)
    if sum(line.gist == was.gist for line, was in shared) < UNCHANGED_UNDER_ANOTHER * len(shared):
        return None
    if len(shared) >= SHARED_UNDER_ANOTHER * len(had):
        return Version(sent, old, pairs, len(shared), is_whole=not _is_cut_out(old, new, pairs))
    is_excerpt = len(pairs) > 1 and len(shared) >= SHARED_BY_AN_EXCERPT * len(said)
    return Version(sent, old, pairs, len(shared), is_whole=False) if is_excerpt else None


def _is_cut_out(old: Sequence[Line], new: Sequence[Line], pairs: dict[int, int]) -> bool:
    """Whether the new text lacks the document's title, and every other line that it lacks is before or after it."""
    kept = set(pairs.values())
    is_titled = 1 in kept or (new[0].form == "heading" and 1 not in pairs)
    missing = [line.number for line in old if line.number not in kept and line.form != "heading"]
    if old[0].form != "heading" or is_titled or not missing:
        return False
    first, last = min(kept), max(kept)
    return not any(first < number < last for number in missing)
