"""The PRD as a model is shown it: short lines, and findings in the form in which it would write them."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from devloop.agents.replies import filled
from devloop.contracts import prd as records
from devloop.contracts.prd import Feature, Finding, Requirement, Story
from devloop.contracts.statements import Statement
from devloop.project.prd import Prd

CHAPTERS: dict[type[Finding], str] = {
    Story: "stories",
    records.Passage: "passages",
    records.Persona: "personas",
    records.Term: "terms",
    records.Metric: "metrics",
    records.Flow: "flows",
    records.View: "views",
}
"""The kinds of finding that a model writes, each with its field of a reply."""

PARTS = ("needs", "steps", "elements")
_MARKS = {"heading": "# ", "item": "- ", "row": "(table row) ", "code": "(code) ", "image": "(image) "}
_NOT_SHOWN = {"rev", "status", "basis", "feature_id", "feature_ids", "needs_review", "slug"}
_NOT_SHOWN |= {"outdated", "drafted", "sequence"}
_NOT_TEXT = ("id", "cites", "kind", "role")


def statement_line(statement: Statement) -> str:
    return f"{statement.number} {_MARKS.get(statement.form, '')}{statement.text}"


def requirement_line(requirement: Requirement, *notes: str) -> str:
    kind, priority = requirement.kind, requirement.priority
    notes = (*notes, kind * (kind != "functional"), priority * (priority != "unset"))
    said = ", ".join(filter(None, notes))
    definition = f"\n{requirement.definition}" if requirement.definition else ""
    return f"{requirement.id} {f'({said}) ' if said else ''}{requirement.text}{definition}"


def by_feature(features: Iterable[Feature], lines: Iterable[tuple[str, str]]) -> list[dict[str, object]]:
    """`lines` are requirements, each after its feature's id."""
    own: dict[str, list[str]] = {}
    for key, line in lines:
        own.setdefault(key, []).append(line)
    return [
        filled(name=feature.name, area=feature.area, summary=feature.summary, requirements=own[feature.id])
        for feature in features
        if feature.id in own
    ]


def findings_of(prd: Prd) -> Iterator[Finding]:
    """The active ones that a model may write again."""
    for kind in CHAPTERS:
        for finding in prd.active(kind):
            if not isinstance(finding, records.Passage) or finding.role in ("background", "goal"):
                yield finding


def shown(finding: Finding) -> dict[str, Any]:
    fields = finding.model_dump(mode="json", exclude=_NOT_SHOWN)
    if isinstance(finding, Story):
        fields["criteria"] = [criterion.text for criterion in finding.criteria]
    for name in fields.keys() & PARTS:
        fields[name] = [_citing(part) for part in fields[name]]
        del fields["requirement_ids"]
    return _citing(fields)


def by_chapter(findings: Iterable[Finding], abridged: Collection[str] = ()) -> dict[str, list[dict[str, Any]]]:
    """An `abridged` story has only its id, citations and criteria."""
    chapters: dict[str, list[dict[str, Any]]] = {}
    for finding in findings:
        hidden = records.STORY_FIELDS if finding.id in abridged else ()
        fields = {name: value for name, value in shown(finding).items() if name not in hidden}
        chapters.setdefault(CHAPTERS[type(finding)], []).append(fields)
    return chapters


def texts_of(finding: Finding) -> list[str]:
    return list(texts_in(shown(finding)))


def _citing(fields: dict[str, Any]) -> dict[str, Any]:
    return filled(**{"cites" if name == "requirement_ids" else name: value for name, value in fields.items()})


def texts_in(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from texts_in([inner for name, inner in value.items() if name not in _NOT_TEXT])
    elif isinstance(value, list):
        yield from (text for inner in value for text in texts_in(inner))
    elif isinstance(value, str):
        yield value
