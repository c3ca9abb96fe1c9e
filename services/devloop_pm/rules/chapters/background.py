"""Background, goals, personas and terms: the brief's own context, put where a reader looks for it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from devloop.contracts.prd import Need
from devloop.contracts.statements import Role, Statement
from devloop.text.clauses import actor_of, is_role, split_label, title_of
from devloop.text.language import HAN, width
from devloop.text.statements import CELL_BORDER
from devloop.text.words import stem
from devloop_pm import drafts
from devloop_pm.material import Outline

_MOST_PASSAGES, _MOST_PERSONAS, _MOST_NEEDS, _MOST_LINKED_TERMS = 12, 40, 6, 200
_DEFINES = re.compile(
    r"(?:An? |The )?[\"“]?([^,，]{1,40}?)[\"”]?(?: (?:means|refers to|stands for|is|-) |是指|指的是|——)"
)
_ACRONYM = re.compile(r" \(([A-Z]{2,6})\)")


def context(outline: Outline, role: Role) -> list[Statement]:
    """Without what the engine is unsure of, and what only leads in to a list."""
    sure = (entry.statement for entry in outline.ledger if entry.role == role and not entry.guess)
    return [said for said in sure if said.form in ("sentence", "item", "row") and not said.text.endswith((":", "："))]


def background(outline: Outline) -> Iterator[drafts.PassageDraft]:
    """A paragraph or a list is one passage. An item keeps the words that lead in to it, which may negate it."""
    runs: list[list[Statement]] = []
    for said in context(outline, "background")[:200]:
        last = runs[-1][-1] if runs else None
        adjoins = last and last.number == said.number - 1 and last.parent == said.parent and len(runs[-1]) < 8
        if last and adjoins and (said.form == "item" or outline.brief.text.count("\n", last.end, said.start) < 2):
            runs[-1].append(said)
        else:
            runs.append([*_lead_in(outline, said), said])
    return map(_passage, runs[:_MOST_PASSAGES])


def goals(outline: Outline) -> Iterator[drafts.PassageDraft]:
    return (_passage([*_lead_in(outline, said), said]) for said in context(outline, "goal")[:_MOST_PASSAGES])


def _lead_in(outline: Outline, said: Statement) -> list[Statement]:
    above = outline.brief.statements[said.parent - 1] if said.parent else None
    return [above] if above and above.form != "heading" and above.text.endswith((":", "：")) else []


def _passage(run: Sequence[Statement]) -> drafts.PassageDraft:
    gap, stop = ("", "；") if HAN.search(run[0].text) else (" ", ";")
    closed = (said.text + stop * said.text[-1].isalnum() for said in run[:-1])
    return drafts.PassageDraft(text=gap.join([*closed, run[-1].text]), statements=[said.number for said in run])


def _defined(statement: Statement) -> tuple[str, str]:
    """The name that a statement introduces and what it says of it, or two empty strings."""
    if statement.form == "row":
        name, *rest = statement.text.split(CELL_BORDER)
        return (name, "; ".join(filter(None, rest))) if width(name) <= 40 else ("", "")
    label, body = split_label(statement.text)
    if label:
        return label, body
    return (found[1].strip(), statement.text) if (found := _DEFINES.match(statement.text)) else ("", "")


def role_key(name: str) -> str:
    """The same for "Patients" and "patient"."""
    return " ".join(map(stem, re.split("[(（]", name)[0].split()))


def personas(outline: Outline) -> Iterator[drafts.PersonaDraft]:
    """The roles that the brief describes, and those that its requirements open with."""
    names: dict[str, str] = {}
    needs: dict[str, list[Need]] = defaultdict(list)
    openings: set[str] = set()
    for requirement in (wanted for wanted in outline.requirements.values() if wanted.kind == "functional"):
        openings.update(map(stem, requirement.text.split(" ", 2)[:2]))
        if actor := requirement.actor or actor_of(requirement.text):
            names.setdefault(key := role_key(actor), actor)
            if len(needs[key]) < _MOST_NEEDS:
                needs[key].append(Need(text=title_of(requirement.text), requirement_ids=(requirement.id,)))
    described: dict[str, drafts.PersonaDraft] = {}
    for said in context(outline, "persona"):
        name, description = _defined(said) if not is_role(said.text) else (said.text, "")
        # A persona's card has labels too: "Age", "Pain points".
        if name and ((key := role_key(name)) in names or key in openings or is_role(re.split(" ?[(（]", name)[0])):
            draft = drafts.PersonaDraft(name=name, description=description, needs=needs[key], statements=[said.number])
            described.setdefault(key, draft)
    yield from islice(described.values(), _MOST_PERSONAS)
    for key in islice((key for key in names if key not in described), _MOST_PERSONAS):
        yield drafts.PersonaDraft(name=names[key], description="", needs=needs[key], statements=[])


def terms(outline: Outline) -> Iterator[drafts.TermDraft]:
    """Those that the brief defines, and the acronyms that it spells out."""
    sure = (entry.statement for entry in outline.ledger[:200] if not entry.guess and entry.became != "declined")
    meanings = {short: (long, said.number) for said in sure for short, long in _spelled_out(said.text[:600])}
    meanings |= {
        name: (text, said.number) for said in context(outline, "term") for name, text in [_defined(said)] if text
    }
    searched = islice(outline.requirements.values(), 2000) if meanings else ()
    texts = [(requirement.id, requirement.text[:300].casefold()) for requirement in searched]
    for place, (name, (definition, number)) in enumerate(meanings.items()):
        using = [key for key, text in texts if name.casefold() in text] if place < _MOST_LINKED_TERMS else []
        if name:
            yield drafts.TermDraft(name=name, definition=definition, statements=[number], requirement_ids=using[:3])


def _spelled_out(text: str) -> Iterator[tuple[str, str]]:
    """Gives ("CLI", "command-line interface") for "a command-line interface (CLI)"."""
    for found in _ACRONYM.finditer(text):
        words = list(re.finditer(r"[A-Za-z]+", text[: found.start()]))[-len(found[1]) :]
        if "".join(word[0][0] for word in words).upper() == found[1]:
            yield found[1], text[words[0].start() : found.start()]
