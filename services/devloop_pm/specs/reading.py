"""Finds the requirements that a document marks as such: by a story's heading, by criteria, or by an id like FR-001."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from devloop.contracts.prd import Kind, Priority
from devloop_pm.specs import criteria, labels
from devloop_pm.specs.paragraphs import CRITERIA_LABEL, Paragraph


@dataclass
class Written:
    """A requirement as its document has it. An engine may choose what is left empty: its kind and its feature."""

    body: list[Paragraph]
    """Those that give its text."""
    text: str
    own_id: str = ""
    title: str = ""
    kind: Kind | None = None
    priority: Priority = "unset"
    feature: str = ""
    criteria: tuple[str, ...] = ()
    parts: list[Paragraph] = field(default_factory=list)
    """Its heading, its criteria and its details."""
    has_details: bool = False
    """Whether its parts hold a code block for whoever implements it."""


class Structure:
    def __init__(self, paragraphs: Sequence[Paragraph]) -> None:
        self._paragraphs = paragraphs
        self._taken: set[Paragraph] = set()
        self._highest = int(not any(re.search(r"\bP0\b", paragraph.text) for paragraph in paragraphs))
        self.requirements: list[Written] = []
        self.notes: list[Paragraph] = []
        """What the format keeps beside its requirements, such as a status or an index."""
        self.summaries: dict[str, str] = {}
        """By feature."""
        # The innermost first, since a story may stand under "Requirement 2: Loans".
        for place in reversed(range(len(paragraphs))):
            if paragraphs[place].form == "heading" and (named := labels.STORY_HEADING.match(paragraphs[place].text)):
                self._story(place, named)
        for read in (self._labelled, self._numbered, self._note):
            for place, paragraph in enumerate(paragraphs):
                if paragraph not in self._taken:
                    read(place)
        self.requirements.sort(key=lambda written: written.body[0].numbers)

    def _story(self, start: int, named: re.Match[str]) -> None:
        heading, place, end = self._paragraphs[start], start + 1, self._section_end(start)
        section = self._paragraphs[place:end]
        if criteria.CAPTION.match(heading.text) or not self._taken.isdisjoint(section):
            return
        parts, rest, notes, found = [heading], list[Paragraph](), list[Paragraph](), tuple[str, ...]()
        while place < end:
            paragraph = self._paragraphs[place]
            stop, own = self._criteria(place, in_story=True)
            if own:
                parts, found = parts + list(self._paragraphs[place:stop]), found + own
            elif any(
                above and above in section and labels.NOTE.match(above.text) for above in (paragraph, paragraph.parent)
            ):
                notes.append(paragraph)
            else:
                (notes if paragraph.parent in notes else rest).append(paragraph)
            place = stop if own else place + 1
        told = [paragraph for paragraph in rest if labels.STORY_PART.match(_unlabelled(paragraph))]
        is_named = named["word"] and named["word"].lower() not in ("requirement", "需求", "rule", "任务")
        stories = sum(bool(labels.STORY.match(_unlabelled(paragraph))) for paragraph in told)
        if stories > 1 or not (found or told or (is_named and (named["number"] or notes))):
            return
        body = told or [paragraph for paragraph in rest if paragraph.form == "sentence" and _unlabelled(paragraph)][:1]
        ranked, title = labels.RANKED.search(named["title"]), labels.RANKED.sub("", named["title"])
        if not (text := " ".join(map(_unlabelled, body)) or title):
            return
        said = {match[1].lower(): note.text[match.end() :] for note in notes if (match := labels.NOTE.match(note.text))}
        written = Written(body or [heading], text, title=title, kind="functional", criteria=found)
        written.own_id = named["key"] or named["tag"] or ""
        if named["number"]:
            written.own_id = heading.text[named.start("word") : named.end("number")]
        written.priority = labels.priority_of(said.get("priority") or said.get("优先级", ""))
        if ranked:
            written.priority = labels.priority_of(ranked[1] or ranked[2], highest=self._highest)
        if labels.EXCLUDED.match(said.get("status") or said.get("状态", "")):
            written.kind = "out_of_scope"
        elif written.own_id.startswith("NFR"):
            written.kind = "non_functional"
        if "details" in said and (code := [note for note in notes if note.form == "code"]):
            parts, written.has_details = parts + code, True
        written.parts = parts + [paragraph for paragraph in rest if not _unlabelled(paragraph)]
        self._add(written)
        self._keep_as_notes(notes)

    def _labelled(self, place: int) -> None:
        """Criteria under no story's heading belong to the story or the requirement before them."""
        label = self._paragraphs[place]
        stop, found = self._criteria(place, in_story=False)
        if not found:
            return
        start = place
        while start and self._paragraphs[start - 1] not in self._taken:
            start -= 1
            if self._paragraphs[start].form == "heading" or self._paragraphs[start] is label.parent:
                break
        before = [paragraph for paragraph in self._paragraphs[start:place] if not labels.NOTE.match(paragraph.text)]
        if body := _owner(label, before):
            text = " ".join(map(_unlabelled, body))
            self._add(_identified(body, text, criteria=found, parts=list(self._paragraphs[place:stop])))

    def _numbered(self, place: int) -> None:
        paragraph = self._paragraphs[place]
        is_indexed = any(labels.INDEX.match(above.text) for above in paragraph.ancestors())
        if paragraph.form in ("sentence", "item") and labels.NUMBERED.match(paragraph.text) and not is_indexed:
            under = self._paragraphs[place + 1 : self._section_end(place)]
            items = [item for item in under if item.form == "item" and item not in self._taken]
            gap = "" if not items else " " if paragraph.text.endswith(tuple(":：.。")) else ": "
            text = paragraph.text + gap + "; ".join(item.text for item in items)
            self._add(_identified([paragraph], text, parts=items))

    def _note(self, place: int) -> None:
        """A spec's head, its clarifications, BMAD's indexes, and the goal under an epic's heading."""
        paragraph = self._paragraphs[place]
        if not (self.requirements and paragraph.parent):
            return
        feature = labels.FEATURE_HEADING.match(paragraph.parent.text) if paragraph.parent.is_section else None
        is_indexed = any(labels.INDEX.match(above.text) for above in paragraph.ancestors())
        if is_indexed or (feature and labels.NOTE.match(paragraph.text) and paragraph.form != "heading"):
            self._keep_as_notes([paragraph])
        elif feature and feature["epic"] and paragraph.form == "sentence" and feature["name"] not in self.summaries:
            name = feature["name"]
            if any(written.feature == name for written in self.requirements):
                self.summaries[name] = paragraph.text
                self._keep_as_notes([paragraph])

    def _criteria(self, place: int, *, in_story: bool) -> tuple[int, tuple[str, ...]]:
        """Those that begin at a label or with a scenario, and where they end."""
        paragraph = self._paragraphs[place]
        if label := CRITERIA_LABEL.match(paragraph.text):
            if inline := criteria.listed(paragraph.text[label.end() :]):
                return place + 1, inline
            stop = criteria.extent(self._paragraphs, place + 1, paragraph, in_story=in_story)
            return stop, criteria.joined(self._paragraphs[place + 1 : stop])
        if criteria.GIVEN.match(paragraph.text) or criteria.CAPTION.match(paragraph.text):
            stop = criteria.extent(self._paragraphs, place, Paragraph("sentence", "", []), in_story=in_story)
            found = criteria.joined(self._paragraphs[place:stop])
            return stop, found if found and criteria.THEN.search(found[0]) else ()
        return place, ()

    def _section_end(self, start: int) -> int:
        """A label may stand beside the heading that it belongs to, as one bold line does after another."""
        tops = [self._paragraphs[start]]
        for place in range(start + 1, len(self._paragraphs)):
            paragraph = self._paragraphs[place]
            if not any(above in tops for above in paragraph.ancestors()):
                is_beside = paragraph.form == tops[0].form == "heading" and paragraph.parent is tops[0].parent
                if not (is_beside and _is_label(paragraph)):
                    return place
                tops.append(paragraph)
        return len(self._paragraphs)

    def _add(self, written: Written) -> None:
        above = list(written.body[0].ancestors())
        features = (labels.FEATURE_HEADING.match(heading.text) for heading in above if heading.form == "heading")
        written.feature = next((feature["name"] for feature in features if feature), "")
        if any(labels.EXCLUDED.match(heading.text) for heading in above):
            written.kind = "out_of_scope"
        self.requirements.append(written)
        self._taken.update(written.body, written.parts)

    def _keep_as_notes(self, paragraphs: Sequence[Paragraph]) -> None:
        self.notes += (paragraph for paragraph in paragraphs if paragraph not in self._taken)
        self._taken.update(paragraphs)


def _is_label(heading: Paragraph) -> bool:
    """As "Acceptance criteria" and "Story: As a cook…" are. "Story: Print a menu" opens a story of its own."""
    named = labels.STORY_HEADING.match(heading.text)
    is_story = named and not labels.STORY.match(named["title"])
    return bool(CRITERIA_LABEL.match(heading.text) or (labels.TEXT_LABEL.match(heading.text) and not is_story))


def _unlabelled(paragraph: Paragraph) -> str:
    label = labels.TEXT_LABEL.match(paragraph.text)
    return paragraph.text[label.end() :] if label else paragraph.text


def _owner(label: Paragraph, before: Sequence[Paragraph]) -> list[Paragraph]:
    """`before` is all since the last heading. Criteria after a list, or in a chapter of their own, have no owner."""
    told = [paragraph for paragraph in before if labels.STORY_PART.match(_unlabelled(paragraph))]
    openings = [place for place, paragraph in enumerate(told) if re.match("(?i)as |作为", _unlabelled(paragraph))]
    if openings and (len(openings) == 1 or not label.is_section) and (told[-1] is before[-1] or len(openings) == 1):
        return told[openings[-1] * (len(openings) > 1) :]
    if not (before and CRITERIA_LABEL.match(label.text)) or (label.is_section and label.parent is not before[0]):
        return []
    if label.parent is before[0] and before[0].form == "item":
        return [before[0]]
    last, is_lone = before[-1], sum(paragraph.form == "item" for paragraph in before) == 1
    is_subject = last is label.parent and last.parent is not None
    return [last] if last.form == "sentence" or (last.form == "item" and is_lone) or is_subject else []


def _identified(body: list[Paragraph], text: str, parts: list[Paragraph], criteria: tuple[str, ...] = ()) -> Written:
    written = Written(body, text, criteria=criteria, parts=parts)
    if numbered := labels.NUMBERED.match(text):
        written.kind = "non_functional" if numbered[2] else "functional"
        written.priority = labels.priority_of(keyword[0]) if (keyword := labels.KEYWORD.search(text)) else "unset"
    if (key := numbered or labels.OWN_ID.match(text)) and text[key.end() :]:
        written.own_id, written.text = key[1], text[key.end() :]
    return written
