"""One requirement of the PRD as OpenSpec holds it: a name, a text and scenarios."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from devloop.contracts.prd import Requirement, Story
from devloop.openspec import model
from devloop.openspec.checks import check_spec
from devloop.openspec.findings import Place
from devloop.openspec.parsing import Block, SpecFile
from devloop.openspec.prose import escape, tidy
from devloop.openspec.writing import SHALL_LEADS, write_requirement
from devloop.project.markdown import fenced
from devloop.text.clauses import title_of
from devloop.text.phrases import Words
from devloop.tree.openspec.imports import as_spec, imported

_NUMBER = re.compile(r"(?<![A-Za-z\d])\d+(?:[.,]\d+)*")
_KEYWORD = re.compile(r"\b(GIVEN|WHEN|THEN|AND) ")
_NAMED = re.compile(r"(.+?): ((?:GIVEN|WHEN|THEN) .+)")
_TOLD = re.compile(
    r"(?:(?:given |假如)(.{1,400}?)(?:, |，))?(?:when |当)(.{1,400}?)(?:, then |，那么)(.+)", re.IGNORECASE
)
_KEYWORDS: tuple[model.Keyword, ...] = ("GIVEN", "WHEN", "THEN")


class Entry(NamedTuple):
    """As it is written in a spec file."""

    name: str
    body: str
    scenarios: tuple[str, ...]
    """Their names."""

    @property
    def statement(self) -> str:
        return self.body.partition("\n\n#### Scenario:")[0]

    @property
    def block(self) -> str:
        return f"### Requirement: {self.name}\n{self.body}"


def entry_of(say: Words, requirement: Requirement, stories: Sequence[Story]) -> Entry:
    titled = [one for one in stories if one.basis == "confirmed" and one.requirement_ids == (requirement.id,)]
    titled = [story for story in titled if not _has_old_number(story, requirement)]
    name = tidy(titled[0].title) if titled else f"{requirement.title or _title(requirement.text)} ({requirement.id})"
    name = name if requirement.own_id in name else f"{tidy(requirement.own_id)}: {name}"
    told = imported(requirement.text, requirement.source.quote)
    if told and told.criteria == tuple(one.text for story in stories for one in story.criteria):
        (block,) = SpecFile(as_spec(requirement.source.quote)).blocks
        if (body := _as_typed(say, block)) and requirement.definition in body:
            written = tidy(block.name) if name == told.title else escape(name)
            return Entry(written, body, tuple(name for name, _ in block.scenarios))
    criteria = dict.fromkeys(tidy(one.text) for story in stories for one in story.criteria)
    scenarios = tuple(_scenarios(say, [*filter(None, criteria)] or [requirement.text]))
    body = write_requirement(model.Requirement(name, requirement.text, scenarios)).partition("\n")[2]
    if requirement.definition:
        statement, mark, rest = body.partition("\n\n#### Scenario:")
        body = f"{statement}\n\n{fenced(requirement.definition)}{mark}{rest}"
    return Entry(escape(tidy(name)), body, tuple(escape(one.name) for one in scenarios))


def _has_old_number(story: Story, requirement: Requirement) -> bool:
    return story.needs_review and not set(_NUMBER.findall(story.title)) <= set(_NUMBER.findall(requirement.text))


def _as_typed(say: Words, block: Block) -> str | None:
    """An imported requirement goes out with its own Markdown, unless OpenSpec's strict rules would refuse that."""
    if any(one.level <= 3 for one in block.headings):
        # A merge takes such a heading for the start of something else.
        return None
    body = "\n".join(block.lines[1:])
    for tried in (body, f"{SHALL_LEADS[say.language == 'zh']}\n\n{body}"):
        faults = check_spec(Place(""), SpecFile(as_spec(f"### Requirement: Any\n{tried}")))
        if all(one.rule == "purpose" for one in faults):
            return tried
    return None


def _title(text: str) -> str:
    """Without its numbers, so that a changed limit leaves it alone, and it never tells of an old one."""
    return title_of(_NUMBER.sub("N", tidy(text)[:400]), 60)


def _scenarios(say: Words, criteria: Sequence[str]) -> Iterator[model.Scenario]:
    """One with no name of its own is named by its place, since MODIFIED may change a scenario but not its name."""
    place = 0
    for text in criteria:
        if named := _NAMED.fullmatch(text):
            _, *parts = _KEYWORD.split(named[2])
            steps = map(model.Step, cast("list[model.Keyword]", parts[::2]), parts[1::2])
            yield model.Scenario(named[1], tuple(steps))
        else:
            place += 1
            said = told.groups() if (told := _TOLD.fullmatch(text)) else ("", "", text)
            own = tuple(model.Step(keyword, part) for keyword, part in zip(_KEYWORDS, said, strict=True) if part)
            yield model.Scenario(say("scenario", number=place), own)
