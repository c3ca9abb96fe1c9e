"""Flows, only where the text spells out steps: a numbered list of steps, "first… then…", or a chain of arrows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from devloop.contracts.prd import FlowStep, Requirement
from devloop.contracts.statements import LedgerEntry, Statement
from devloop.text.clauses import is_negated, split_label, title_of, without_brackets
from devloop.text.statements import CELL_BORDER
from devloop_pm.drafts import FlowDraft
from devloop_pm.material import Outline
from devloop_pm.rules.chapters.background import context
from devloop_pm.rules.chapters.lists import can_be_drawn, siblings

_MOST_STEPS = 24
_NAMES_STEPS = re.compile(r"(?i)\b(?:flow|workflow|(?<!next )steps|journey|process|procedure|how it works)\b|流程|步骤")
_NUMBERED = re.compile(r"\s*[(（]?(\d+)[.)）、]")
_FIRST = re.compile(r"(?i)first,|first (?=the |an? )|step 1\b|首先|第一步")
_NEXT = re.compile(r"(?i)(?:then|next,|after that|finally|step \d+)(?!\w)|然后|接着|随后|最后|第.步")
_ARROW = re.compile(r"\s*(?:-{1,2}>|=>|[→⇒➔➜]|—+>)\s*")
_THEN = re.compile(r"(?i)[,;] (?:and )?(?=then |finally )| and (?=then )|[，,；](?=然后|接着|随后|最后|再)")
_OPENS_SEQUENCE = re.compile(r"(?i)(?!if |when |如果|若)(?:.{0,30}(?<!the )\bfirst\b|.{0,12}(?<!优)先)")
_SYSTEM = re.compile(
    r"(?i)(?:^|, |，)(?:(?:first|then|next|finally),? |step \d+\W+|首先|然后|接着|随后|最后|再|第.步\W?)?(?:the |由)?"
    r"(?:(?:system|app|application|server|service|platform|backend|site|page|it)\b(?! admin)"
    r"|(?:系统|平台|后台|后端|服务[器端]|小程序)(?!管理员))"
)
_UNATTENDED = re.compile(
    r"(?i)^(?:\S+ ){1,4}(?:is|are) (?:sent|shown|\w+ed)\b(?! by| in\b)|\bautomatically\b|^.{0,6}自动"
)


def flows(outline: Outline, ledger: Sequence[LedgerEntry], wanted: Mapping[str, Requirement]) -> Iterator[FlowDraft]:
    """`ledger` has the statements of an earlier copy too, so that a list with one new step is drawn whole."""
    taken: set[str] = set()
    drawn: set[int] = set()

    def flow(names: Sequence[str], steps: list[FlowStep]) -> FlowDraft:
        name = next((name for name in names if name and name not in taken), steps[0].label)
        taken.add(name)
        return FlowDraft(name=name, actor="", steps=steps)

    for above, entries in siblings(outline.brief.statements, ledger):
        for run in _runs(outline.brief.text, above, entries):
            if 1 < len(run) <= _MOST_STEPS and can_be_drawn(run, wanted):
                drawn.update(entry.statement.number for entry in run)
                names = [title_of(said.text, 60) for said in above[:2]]
                steps = [step(entry.statement.text, entry.requirement_ids) for entry in run]
                yield flow([*names[:1], " / ".join(reversed(names))], steps)
    told = [(wanted[key].text, (key,), said) for key, said in outline.statements_of.items() if key in wanted]
    for text, ids, said in told + [(said.text, (), [said]) for said in context(outline, "scenario")]:
        if (parts := _chain(text[:1200])) and drawn.isdisjoint(statement.number for statement in said):
            label = split_label(text)[0]
            yield flow([label, title_of(text, 60)], [step(part, ids) for part in parts])


def step(text: str, ids: tuple[str, ...]) -> FlowStep:
    body = split_label(text)[1]
    by_system = _SYSTEM.match(text) or _SYSTEM.match(body) or _UNATTENDED.search(body)
    by_system = by_system or (re.match("(?i)if |when |如果|若", body) and _SYSTEM.search(body))
    return FlowStep(
        kind="system" if by_system else "action", label=title_of(text, 120), otherwise="", requirement_ids=ids
    )


def _runs(text: str, above: Sequence[Statement], entries: Sequence[LedgerEntry]) -> Iterator[list[LedgerEntry]]:
    """A numbered list is one of steps only if it is called so. Most are lists of requirements."""
    is_called_so = bool(above and _NAMES_STEPS.search(above[0].text) and not is_negated(above[0].text))

    def number(entry: LedgerEntry) -> int:
        found = _NUMBERED.match(text, entry.statement.start) if entry.statement.form == "item" else None
        return int(found[1]) if found and not _chain(entry.statement.text[:1200]) else 0

    for place, entry in enumerate(entries):
        if is_called_so and number(entry) == 1:
            yield [entry, *takewhile(lambda later: number(later) > 1, entries[place + 1 :])]
        elif _FIRST.match(entry.statement.text):
            yield [entry, *takewhile(lambda later: _NEXT.match(later.statement.text), entries[place + 1 :])]


def _chain(text: str) -> list[str]:
    """The steps of one sentence, if it has any."""
    if len(_ARROW.findall(without_brackets(text))) > 1:
        body = split_label(max(text.split(CELL_BORDER), key=lambda cell: len(_ARROW.findall(cell))))[1]
        parts = _ARROW.split(body)
        # Several pairs, as in "a → b, c → d", are a mapping.
        is_chain = len(parts) > 2 and not any(re.search("[,;，；。]", part) for part in parts[1:-1])
    else:
        parts = _THEN.split(body := split_label(text)[1])
        is_chain = len(parts) > 1 and bool(_OPENS_SEQUENCE.match(body))
    return parts if is_chain and all(parts) and len(parts) <= _MOST_STEPS and not is_negated(parts[0]) else []
