"""What a document says about itself and its writers: a cover page, a byline, a project's name."""

import re
from collections.abc import Iterator, Sequence

from devloop.contracts.statements import Statement
from devloop.text.language import width
from devloop.text.parsing.grammar import read
from devloop.text.parsing.lexicon import GRAMMAR
from devloop.text.parsing.things import CHINESE_VERB, opens_with_verb
from devloop.text.statements import CELL_BORDER
from devloop_pm.material import Brief
from devloop_pm.rules.lexicon import CUES
from devloop_pm.rules.scopes import section_of

_OPENING = 40
_ENTRY = re.compile(r"([^:：|]{1,30}+)[:：|]\s?(.*)")
_PADDING = re.compile(r"(?<=[\u3400-\u9fff]) | ?\d++ ?$")
_DATE = re.compile(r"\d{4}[-/.年]\s?\d\d?(?:[-/.月]\s?\d\d?)?[日月]?|(?:\d\d? )?[A-Z][a-z]{2,8} (?:\d\d?, )?\d{4}")


def _entry(text: str) -> tuple[str, str]:
    """Cover pages pad a label with spaces, and number it: "作 者1：…"."""
    found = _ENTRY.fullmatch(text) if width(text) <= 160 else None
    return (_PADDING.sub("", found[1]).strip(), found[2].strip(" #")) if found else ("", "")


def _is_metadata(text: str, *, on_cover: bool = True) -> bool:
    """Away from the cover, "Status: open or closed" is about the product."""
    label, value = _entry(text)
    if label in CUES["project_name"]:
        return _is_name(value)
    if not (label in CUES["metadata"] or (on_cover and label in CUES["cover"])):
        return bool(_DATE.fullmatch(text))
    # "Authors: can publish a post" and "Status: shows what is late" are requirements.
    asks = GRAMMAR["modal"].find(value.replace("May", "").replace("Will", "")) or len(value.split()) > 12
    acts = (opens_with_verb(value) and len(value.split()) > 3) or (len(value) > 8 and CHINESE_VERB.find(value))
    return not (asks or acts)


def _is_name(value: str) -> bool:
    return width(value) <= 60 and not (re.match("an? |一[个款套]", value) or GRAMMAR["modal"].find(value))


def asides(brief: Brief) -> Iterator[int]:
    """Bylines and remarks on the document, wherever they stand. A remark lasts to the end of its line."""
    until = -1
    for one in brief.statements:
        if one.start >= until and CUES["about_document"].find(one.text[:200]):
            until = max(brief.text.find("\n", one.end), one.end)
        remarks = one.start < until and not (CUES["demands"].find(one.text) or read(one.text).actor)
        if remarks or (one.form == "sentence" and _is_metadata(one.text, on_cover=False)):
            yield one.number


def stated_name(statements: Sequence[Statement]) -> str:
    entries = (_entry(one.text) for one in statements[:_OPENING])
    return next(
        (
            value.split(CELL_BORDER)[0]
            for label, value in entries
            if value and _is_name(value) and label in CUES["project_name"]
        ),
        "",
    )


def front_matter(statements: Sequence[Statement]) -> set[int]:
    """The metadata that a document opens with, and the banners of its cover page."""
    opening: list[Statement] = []
    for one in statements[:_OPENING]:
        # A backlog may well have columns called "Owner" and "Date".
        tabular = one.form == "row" and one.text.count(CELL_BORDER) not in (1, 3)
        if (_is_metadata(one.text) and not tabular and not _heads_backlog(one)) or _is_banner(one):
            opening.append(one)
        else:
            break
    while opening and not _is_metadata(opening[-1].text):
        opening.pop()
    # A lone heading over the byline is the title, and the rest of the document stands under it.
    titled = len(opening) > 1 and not _is_metadata(opening[0].text) and opening[1].parent == 1
    return {one.number for one in opening[titled:]}


def _is_banner(one: Statement) -> bool:
    return one.form == "heading" and (not section_of(one.text) or one.number == 1 or one.text.startswith("《"))


def _heads_backlog(one: Statement) -> bool:
    second = one.text.split(CELL_BORDER)[1] if one.form == "row" else ""
    return second in CUES["metadata"] or second in CUES["cover"] or section_of(second) == "features"
