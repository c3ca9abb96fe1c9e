"""What a document says about itself and its writers: a cover page, a byline, a project's name."""

import re
from collections.abc import Sequence

from devloop.contracts.statements import Statement
from devloop.text.language import width
from devloop.text.statements import CELL_BORDER
from devloop_pm.material import Brief
from devloop_pm.rules.lexicon import CUES
from devloop_pm.rules.scopes import section_of

_OPENING = 40
_ENTRY = re.compile(r"([^:：|]{1,30}+)[:：|]\s?(.*)")
_PADDING = re.compile(r"(?<=[\u3400-\u9fff]) | ?\d++ ?$")
_DATE = re.compile(r"\d{4}[-/.年]\s?\d\d?(?:[-/.月]\s?\d\d?)?[日月]?|(?:\d\d? )?[A-Z][a-z]{2,8} (?:\d\d?, )?\d{4}")
_SAYS_MORE = re.compile(r"\b(?:can|must|shall|should|shows?)\b|可以|必须|支持|显示")
_NAME_ALONE = re.compile(
    r"An?(?: (?!with|and|can|per)[a-z-]+(?<!s)(?<!ed)){1,3}(?: for(?: [a-z-]+){1,3})?\.?"
    r"|一[个款套][^，,和与能可]{2,12}。?"
)


def _entry(text: str) -> tuple[str, str]:
    """Cover pages pad a label with spaces, and number it: "作 者1：…"."""
    found = _ENTRY.fullmatch(text) if width(text) <= 160 else None
    return (_PADDING.sub("", found[1]).strip(), found[2].strip(" #")) if found else ("", "")


def _is_metadata(text: str) -> bool:
    label, value = _entry(text)
    if label in CUES["project_name"]:
        return _is_name(value)
    if not (label in CUES["metadata"] or label in CUES["cover"]):
        return bool(_DATE.fullmatch(text))
    # "Authors: can publish a post" is a requirement.
    return width(value) <= 80 and not _SAYS_MORE.search(value)


def _is_name(value: str) -> bool:
    return width(value) <= 60 and not (re.match("an? |一[个款套]", value) or _SAYS_MORE.search(value))


def only_names_product(statement: Statement, brief: Brief, title: Statement | None) -> bool:
    """Whether a first brief opens as "A tool library." does. Several such phrases in a row list what it has."""
    if statement.number > 1 + bool(title) or statement.form != "sentence" or brief.known:
        return False
    following = brief.statements[statement.number : statement.number + 1]
    return bool(following and _NAME_ALONE.fullmatch(statement.text) and not _NAME_ALONE.fullmatch(following[0].text))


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
