"""Wireframes, only of a page that the text names and fills, and of routes and commands as they were written."""

import re
from collections.abc import Iterator, Mapping, Sequence

from devloop.contracts.prd import Element, Requirement, ViewKind
from devloop.contracts.statements import LedgerEntry
from devloop.text.clauses import is_negated, split_label
from devloop.text.language import width
from devloop_pm.material import Outline
from devloop_pm.rules.chapters.lists import can_be_drawn, siblings

_PAGE = r"(?:[\w'’-]+ ){0,3}?(?:page|screen|form|dialog|dashboard)|[^\W的在]{0,10}?(?:页面?|界面|表单|弹窗)"
_HOLDS = re.compile(
    rf"(?i)(?:the |an? |each )?(?P<page>{_PAGE})"
    r"(?: (?:must |shall |should |will )?(?:shows?|displays?|lists?|contains?|includes?|has|have|asks? for)\b"
    r"(?: the following\b[\w ]*)?"
    r"|[中上]?(?:需要?|应该?|将)?(?:展示|显示|包括|包含)(?:的?(?:信息|内容))?(?:如下|以下\w*|包括|有)?)[:：]?\s*(?P<items>.*)"
)
_THIS_PAGE = re.compile(r"(?i)(?:this |该|这个|本|此)?(?:page|screen|form|dialog|页面?|界面|表单|弹窗)")
_BETWEEN = re.compile(r"[,;] (?:and )?| and |[、；]|以及")
_ROUTE = re.compile(r"\b(?:GET|POST|PUT|PATCH|DELETE) /(?:[\w/{}<>:?=&.-]*[\w/}>])?", re.ASCII)
_COMMAND = re.compile(
    r"(?m)^\$ (\w.{2,100})$|^(\./[\w.-]+ [ -~]{2,100})$|`((?:\./)?\w[\w.-]* (?:[^`\n]{0,60} )?\[?--?[a-z][^`\n]{0,60})`"
)


def screens(
    outline: Outline, ledger: Sequence[LedgerEntry], wanted: Mapping[str, Requirement]
) -> Iterator[tuple[str, Element]]:
    """Each with its page's name."""
    drawn: set[str] = set()
    for above, entries in siblings(outline.brief.statements, ledger):
        if above and (found := _HOLDS.fullmatch(above[0].text[:200])) and not found["items"]:
            heading = next((said.text for said in above if said.form == "heading"), "")
            name = heading if _THIS_PAGE.fullmatch(found["page"]) else found["page"]
            items = [entry for entry in entries if entry.statement.form == "item"]
            ids = tuple(dict.fromkeys(key for entry in items for key in entry.requirement_ids))
            if name and ids and can_be_drawn(items, wanted):
                drawn.update(ids)
                yield from _screen(name, [entry.statement.text for entry in items], ids, longest=80)
    for key, requirement in outline.requirements.items():
        found = _HOLDS.fullmatch(split_label(requirement.text[:600])[1]) if key in wanted and key not in drawn else None
        if found and not (_THIS_PAGE.fullmatch(found["page"]) or is_negated(found[0])):
            yield from _screen(found["page"], _BETWEEN.split(found["items"]), (key,), longest=30)


def _screen(name: str, listed: Sequence[str], ids: tuple[str, ...], longest: int) -> Iterator[tuple[str, Element]]:
    """Nothing, unless all that is listed is short enough to be a name."""
    items = tuple(item.strip(" .。;；:：") for item in listed)
    if len(items) > 1 and all(0 < width(item) <= longest for item in items):
        name, is_form = name[0].upper() + name[1:], name.lower().endswith(("form", "表单"))
        yield name, Element(kind="form" if is_form else "detail", label=name, items=items, requirement_ids=ids)


def operations(outline: Outline, wanted: Mapping[str, Requirement]) -> Iterator[tuple[ViewKind, Element]]:
    for key in filter(wanted.__contains__, outline.requirements):
        text, typed = wanted[key].text, wanted[key].source.quote
        written: list[tuple[ViewKind, str]] = [("api", route) for route in _ROUTE.findall(text)]
        written += (("cli", "".join(forms)) for forms in _COMMAND.findall(f"{text}\n{typed}"))
        for kind, label in dict.fromkeys(written):
            if label in text and not is_negated(text.partition(label)[0]):
                yield kind, Element(kind="operation", label=label, items=(), requirement_ids=(key,))
