"""What the headings and lead-ins above a statement say about it."""

import re

from msgspec import Struct
from msgspec.structs import replace

from devloop.contracts.prd import Priority
from devloop.contracts.statements import Statement
from devloop.text.classifier import classify_heading
from devloop.text.clauses import split_label, title_of, without_brackets
from devloop.text.language import width
from devloop_pm.material import Brief
from devloop_pm.rules.lexicon import CUES
from devloop_pm.rules.priorities import priority_in, priority_named

CONTEXT = ("background", "goal", "persona", "term", "scenario", "example", "reference", "note")
_CLEAR, _CERTAIN = 0.75, 0.93
_NO_SECTIONS = ("subject", "talk", "metadata")
_NOT_FEATURES = ("out_of_scope", "non_functional", "constraint", "acceptance")
_LISTS = ("features", *_NOT_FEATURES)
_NUMBERING = re.compile(
    r"(?i)^(?:/+\s|(?:feature|epic|module|story|功能|模块)\s?\d*+\s?[:：.]\s?|[\d.]++\s|[a-z]{1,4}-\d++[:：]\s?|\([a-z]\)\s)"
    r"|\s?[(（\[【]P\d[)）\]】]"
)
_PICTURES = re.compile("[\u2600-\u27bf\u2b50\ufe0f\u200d\U0001f300-\U0001faff]++")
_WHOSE = re.compile(r"(?i)for (\w+s)|(\w{1,4}[员户者家生师客])(?:端|侧|功能|角度|视角)")


class Scope(Struct, frozen=True, gc=False):
    section: str = ""
    """A role of `training/headings`; empty outside any."""
    is_guess: bool = False
    """Whether the section may be misread, so that a need under it is put to a person."""
    feature: str = ""
    area: str = ""
    actor: str = ""
    priority: Priority = "unset"
    functional: bool = False
    """A table's own column says so, however the text reads."""
    subject: str = ""
    """What a fragment here is about."""
    nested: bool = False
    """Whether `subject` is a list item or a lead-in, which fragments lean on more than on a heading."""
    lead: str = ""
    """The opening of a sentence that each statement here completes."""
    cites: tuple[int, ...] = ()
    """The statement that `lead` or `subject` came from, unless it is a heading."""
    criteria: tuple[str, ...] = ()
    """From a row's own cell."""
    own_id: str = ""
    """What a row calls itself, such as a Jira key."""
    verbatim: bool = False
    """Whether the statement is a definition, to be kept exactly as it was typed."""


def section_of(title: str, least: float = _CERTAIN) -> str:
    """Empty for a title that names a subject of its own, such as "User management", and for one that says nothing."""
    chances = classify_heading(without_brackets(title).strip(" :：") or title) if 0 < len(title) <= 80 else {}
    return next((role for role, chance in chances.items() if chance >= least and role not in _NO_SECTIONS), "")


def is_subject(title: str, least: float = 0.3) -> bool:
    """As "Bookings" is, and "The idea" and "Items" are not."""
    return classify_heading(without_brackets(title).strip() or title)["subject"] > least


def under(scope: Scope, title: str, *, names_feature: bool = True) -> Scope:
    """The scope below a heading, or below a label that acts as one."""
    stated = priority_named(title) if section_of(title) else priority_in(title)
    scope = replace(scope, lead="", cites=(), nested=False, priority=scope.priority if stated == "unset" else stated)
    name = title_of(_NUMBERING.sub("", _PICTURES.sub("", title).strip()).strip() or title, 60)
    known = section_of(name) or section_of(split_label(name)[0])
    # A guess does not overrule the section that it stands in.
    section = known or section_of(name, _CLEAR) * (scope.is_guess or scope.section in ("", "features"))
    if scope.section == "features" and (name in CUES["also_features"] or (not known and section != "features")):
        # Among features, "Users" and "Notes" are things that the product manages, and so is whatever is in doubt.
        if not known and classify_heading(name)["talk"] > _CLEAR:
            return scope
    elif section == "features" and scope.section in _NOT_FEATURES:
        return scope
    elif section == "features" and scope.section == "note":
        # A roadmap and a checklist speak of features too.
        return replace(scope, is_guess=True)
    elif section:
        # The purpose of one feature is no goal of the product, and a guess rules nothing out.
        is_note = (section == "goal" and scope.feature) or (section == "out_of_scope" and not known)
        return replace(scope, section="note" if is_note else section, is_guess=not known)
    elif scope.is_guess and scope.section in CONTEXT and is_subject(name, _CERTAIN):
        scope = replace(scope, section="", is_guess=False)
    elif scope.section in CONTEXT or not is_subject(name):
        return scope
    is_part = scope.section not in _NOT_FEATURES or (scope.section == "constraint" and is_subject(name, _CERTAIN))
    if not (names_feature and is_part):
        return replace(scope, subject=name)
    actor = found[1] or found[2] if (found := _WHOSE.fullmatch(name)) else ""
    subject = "" if actor else without_brackets(split_label(name)[0] or name).strip()
    return replace(scope, feature=name, area=scope.area or scope.feature, actor=actor or scope.actor, subject=subject)


def title_heading(brief: Brief) -> Statement | None:
    """The opening heading, if it names the document rather than the first of its parts."""
    tops = [said for said in brief.statements if said.form == "heading" and said.parent is None]
    if not tops or tops[0].number > (3 if len(tops) == 1 else 1):
        return None
    # A lone heading of several words, such as "Marketing plan builder", is a name whatever its words suggest.
    if section_of(tops[0].text) in (CONTEXT if len(tops) > 1 or width(tops[0].text) < 20 else ()) + _LISTS:
        return None
    if brief.known is not None:
        return tops[0] if brief.known.title.casefold() in tops[0].text.casefold() else None
    names_document = re.search(r"(?i)\b(?:prd|requirements|brief|spec)\b|需求", tops[0].text)
    return tops[0] if len(tops) == 1 or names_document or section_of(tops[1].text, _CLEAR) else None
