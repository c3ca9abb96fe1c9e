"""What a document says about itself and its writers: a cover page, a byline, a project's name."""

import re
from collections.abc import Sequence
from itertools import takewhile

from devloop.contracts.statements import Statement
from devloop.text.classifier import classify_heading
from devloop.text.language import width
from devloop.text.statements import CELL_BORDER
from devloop_pm.material import Brief
from devloop_pm.rules.scopes import section_of

_OPENING = 40
_ENTRY = re.compile(r"([^:：|]{1,30}+)[:：|]\s?(.*)")
_PADDING = re.compile(r"(?<=[\u3400-\u9fff]) | ?\d++ ?$")
_DATE = re.compile(r"\d{4}[-/.年]\s?\d\d?(?:[-/.月]\s?\d\d?)?[日月]?|(?:\d\d? )?[A-Z][a-z]{2,8} (?:\d\d?, )?\d{4}")
_SAYS_MORE = re.compile(r"^an? |^一[个款套]|\b(?:can|must|shall|should|shows?)\b|可以|必须|支持|显示")
_NAME_ALONE = re.compile(
    r"An?(?: (?!with|and|can|per)[a-z-]+(?<!s)(?<!ed)){1,3}(?: for(?: [a-z-]+){1,3})?\.?"
    r"|一[个款套][^，,和与能可]{2,12}。?"
)


def _is_label(label: str) -> bool:
    """Cover pages pad a label with spaces, and number it: "作 者1：…"."""
    return classify_heading(f"{_PADDING.sub('', label).strip()}:")["metadata"] > 0.6


def _is_metadata(text: str) -> bool:
    if (found := _ENTRY.fullmatch(text)) and _is_label(found[1]):
        # "Authors: can publish a post" is a requirement.
        return width(found[2]) <= 80 and not _SAYS_MORE.search(found[2])
    return bool(_DATE.fullmatch(text))


def only_names_product(statement: Statement, brief: Brief, title: Statement | None) -> bool:
    """Whether a first brief opens as "A tool library." does. Several such phrases in a row list what it has."""
    if statement.number > 1 + bool(title) or statement.form != "sentence" or brief.known:
        return False
    following = brief.statements[statement.number : statement.number + 1]
    return bool(following and _NAME_ALONE.fullmatch(statement.text) and not _NAME_ALONE.fullmatch(following[0].text))


def front_matter(statements: Sequence[Statement]) -> set[int]:
    """The metadata that a document opens with, and the banners of its cover page."""
    opening = list(takewhile(_may_be_on_cover, statements[:_OPENING]))
    while opening and not _is_metadata(opening[-1].text):
        opening.pop()
    # A lone heading over the byline is the title, and the rest of the document stands under it.
    titled = len(opening) > 1 and not _is_metadata(opening[0].text) and opening[1].parent == 1
    return {said.number for said in opening[titled:]}


def _may_be_on_cover(said: Statement) -> bool:
    if said.form == "heading" and (not section_of(said.text) or said.number == 1 or said.text.startswith("《")):
        return True
    # A backlog may well have columns called "Owner" and "Date".
    cells = said.text.split(CELL_BORDER) if said.form == "row" else []
    is_table = cells and (len(cells) not in (2, 4) or _is_label(cells[1]) or section_of(cells[1]) == "features")
    return _is_metadata(said.text) and not is_table
