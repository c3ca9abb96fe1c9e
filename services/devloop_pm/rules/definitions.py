"""The roles and terms that a brief introduces."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from devloop.contracts.statements import Statement
from devloop.text.parsing.actors import as_person, opening_person, role_name
from devloop.text.parsing.lexicon import GRAMMAR, THINGS
from devloop.text.parsing.wording import bare, is_chinese, is_label, split_label
from devloop_pm.rules.tables import cells_of

_DEFINES = re.compile(
    r"(?:An? |The )?[\"“]?(.{1,40}?)[\"”]?"
    r"(?: (?:means|refers to|is defined as|stands for|is|[-–—]) |是指|指的是|定义为|——)(.+)"
)
_SPELLED_OUT = re.compile(r"((?:[A-Z][\w-]{1,20} ){1,5})\(([A-Z]{2,6})\)")
_ACRONYM = re.compile(r"[A-Z](?<![\w$/.-].)[A-Z]{1,5}(?![A-Za-z0-9_/-])", re.ASCII)


def defined(statement: Statement) -> tuple[str, str]:
    """The name that a statement introduces and what it says of it, or two empty strings."""
    if statement.form == "row":
        name, *rest = cells_of(statement.text)
        return (name, "; ".join(filter(None, rest))) if is_label(name) else ("", "")
    label, body = split_label(statement.text)
    if label:
        return label, body
    found = _DEFINES.match(statement.text[:600])
    return (found[1].strip(), found[2]) if found and is_label(found[1]) else ("", "")


def roles_in(statement: Statement) -> Iterator[tuple[str, str]]:
    """The roles in a statement about who the users are, each with its description."""
    name, description = defined(statement)
    if name and name not in ("姓名", "Name"):
        yield role_name(re.sub(r"[(（].*", "", name)) or name, description
    elif is_chinese(statement.text):
        opening = opening_person(statement.text)[0]
        named = [opening] if opening else [found[0] for found in GRAMMAR["people_zh"].find_all(statement.text[:200])]
        yield from ((role, "" if bare(statement.text) == role else statement.text) for role in named)
    else:
        for part in re.split(r",| and | who | that ", bare(statement.text[:200])):
            if role := as_person(part.strip(), guess=True):
                yield role, "" if part == bare(statement.text) else statement.text


def spelled_out(text: str) -> Iterator[tuple[str, str]]:
    """Gives ("CLI", "Command-Line Interface") for "a Command-Line Interface (CLI)"."""
    for found in _SPELLED_OUT.finditer(text[:600]):
        yield found[2], found[1].removeprefix("The ").strip()
    for found in re.finditer(r" \(([A-Z]{2,6})\)", text[:600]):
        words = list(re.finditer(r"[a-z]+", text[: found.start()]))[-len(found[1]) :]
        if "".join(word[0][0] for word in words) == found[1].lower():
            yield found[1], text[words[0].start() : found.start()]


def acronyms(texts: Iterable[str]) -> list[str]:
    """Those that a newcomer might not know, commonest first."""
    counts = Counter(word for text in texts if not text.isupper() for word in _ACRONYM.findall(text[:600]))
    return [word for word, times in counts.most_common() if times > 1 and word not in THINGS["common_acronyms"]]
