"""Acceptance criteria: where they end, and which lines make one."""

import re
from collections.abc import Iterator, Sequence

from devloop.text.language import HAN
from devloop_pm.specs.labels import NOTE, NUMBERED, STORY, STORY_HEADING
from devloop_pm.specs.paragraphs import CRITERIA_LABEL, CRITERIA_WORDS, Paragraph

GIVEN = re.compile(r"(?i)given\b|假[如设定]|给定")
CAPTION = re.compile(r"(?i)(?:scenario(?: outline)?|场景)[ \d]*+[:：]|AC[- #]*+\d")
THEN = re.compile(r"(?i)\bthen\b|那么|则")
_WHEN = re.compile(r"(?i)when\b|当")
_AND = re.compile(r"(?i)(?:and|but)\b|examples:|并且|而且|但是")
_INLINE = re.compile(rf"(?i)[\s,，;；]*+(?:{CRITERIA_WORDS})\s*+[:：]\s*+")


def split_inline(text: str) -> tuple[str, tuple[str, ...]]:
    """Gives the requirement and the criteria of "… Acceptance criteria: a; b"."""
    main, *written = _INLINE.split(text, maxsplit=1) if ":" in text or "：" in text else [text]
    return (main, listed(written[0])) if main and written else (text, ())


def listed(text: str) -> tuple[str, ...]:
    parts = filter(None, map(str.strip, re.split(r";\s|；", text)))
    return joined([Paragraph("item", part, []) for part in parts])


def extent(paragraphs: Sequence[Paragraph], start: int, label: Paragraph, *, in_story: bool) -> int:
    """Where the criteria end that begin at `start`. `label` is what stands before them."""
    nested = any(paragraph.form == "item" for paragraph in (label, *label.ancestors()))
    has_items = has_captions = False
    for place in range(start, len(paragraphs)):
        paragraph, following = paragraphs[place], paragraphs[place + 1 : place + 2]
        text, inside = paragraph.text, label in paragraph.ancestors()
        if CRITERIA_LABEL.match(text) or (NOTE.match(text) and paragraph.form != "item"):
            belongs = False
        elif inside and (nested or label.is_section) and not STORY.match(text):
            belongs = CAPTION.match(text) is not None or not STORY_HEADING.match(text) or paragraph.form != "heading"
        elif nested or paragraph.is_section or STORY.match(text) or NUMBERED.match(text):
            belongs = False
        elif _is_step(text):
            belongs = True
        elif not in_story and any(CRITERIA_LABEL.match(later.text) for later in following):
            belongs = False
        elif paragraph.form == "heading":
            has_captions = has_captions or place == start
            belongs = has_captions or any(GIVEN.match(later.text) for later in following)
        elif paragraph.form == "sentence":
            belongs = place == start or not (has_items or paragraph.spaced)
        else:
            belongs = True
        if not belongs:
            return place
        has_items = has_items or paragraph.form == "item"
    return len(paragraphs)


def joined(paragraphs: Sequence[Paragraph]) -> tuple[str, ...]:
    """The steps of a scenario are one criterion, and so is an item with the list under it."""
    criteria: list[str] = []
    held: list[Paragraph] = []
    for paragraph in _lines(paragraphs):
        text, last = paragraph.text, criteria[-1] if criteria else ""
        is_caption = len(held) == 1 and (held[0].form == "heading" or bool(CAPTION.match(last) and _is_step(text)))
        is_open = is_caption or bool(GIVEN.match(last) or (held[1:] and _is_step(held[1].text)))
        if CAPTION.match(text) or paragraph.form == "heading" or not last:
            continues = False
        elif GIVEN.match(text) or _WHEN.match(text):
            continues = is_open and not THEN.search(last)
        else:
            continues = bool(_AND.match(text) or THEN.match(text)) or paragraph.parent in held
        if continues:
            mark = ":" if is_caption else "," if _is_step(text) else ";"
            gap = "，" if mark == "," and HAN.match(text) else f"{mark} "
            criteria[-1] += (" " if last[-1] in ":：;；,，.。" else gap) + text
            held.append(paragraph)
        else:
            criteria.append(text)
            held = [paragraph]
    return tuple(dict.fromkeys(criteria))


def _is_step(text: str) -> bool:
    return any(words.match(text) for words in (GIVEN, _WHEN, THEN, _AND, CAPTION))


def _lines(paragraphs: Sequence[Paragraph]) -> Iterator[Paragraph]:
    """Without a table's header, and with a code block cut into its steps."""
    for paragraph in paragraphs:
        if paragraph.form == "code":
            pieces = (line.strip() for line in paragraph.text.splitlines())
            lines = [Paragraph("item", piece, []) for piece in pieces if piece and not piece.startswith("Feature:")]
            if any(GIVEN.match(line.text) for line in lines):
                yield from lines
            else:
                yield Paragraph("item", " ".join(paragraph.text.split()), [], paragraph.parent)
        elif paragraph.form != "row":
            yield paragraph
        elif paragraph.parent and paragraph.parent.form == "row":
            yield Paragraph("item", paragraph.text, [], paragraph.parent.parent)
