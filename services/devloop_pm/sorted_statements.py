"""What a person's sorting of statements asks of a run. The role is theirs; an engine only places a new requirement."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from devloop.contracts.assessment import Heading, Intake, Proposal
from devloop.contracts.events import SortingReceived
from devloop.contracts.prd import Input, Requirement
from devloop.contracts.statements import Sort, Statement
from devloop.project.prd import Prd
from devloop.project.statements import Said, changes_of, stated_by, statements
from devloop.text.shortlist import canonical
from devloop_pm.agenda import Agenda, Motion, Sorted, cite, heading_of
from devloop_pm.drafts import PlanDraft, RequirementDraft
from devloop_pm.engine import Engine
from devloop_pm.intake import propose
from devloop_pm.material import Brief, Known
from devloop_pm.reporter import Reporter


async def sorting_agenda(reporter: Reporter, engine: Engine, request: SortingReceived, blank: Brief) -> Agenda:
    project, prd, roles = reporter.project, reporter.project.prd, request.roles
    changed = changes_of(prd, roles)
    excluded = {
        said.id: stated for said in changed if roles[said.id] == "exclusion" and (stated := stated_by(prd, said.entry))
    }
    leaving = [said for said in changed if said.id not in excluded]
    unstated = await asyncio.to_thread(_unstated, prd, leaving)
    # To put a requirement out of scope contradicts nothing.
    ruled_out = {old.id: old for stated in excluded.values() for old in stated if old.kind != "out_of_scope"}
    agenda = Agenda(
        motions=[Motion(_excluded(prd, old, -place), harmless=True) for place, old in enumerate(ruled_out.values(), 1)],
        sorted=tuple(
            Sorted(said.sent.call_id, said.entry, roles[said.id], tuple(old.id for old in excluded.get(said.id, ())))
            for said in changed
        ),
    )
    unstated -= ruled_out.keys()
    if new := [said for said in leaving if roles[said.id] in ("requirement", "exclusion")]:
        calls = {said.sent.call_id for said in new}
        texts = {call_id: await reporter.text_of(project.runs[call_id].request) for call_id in calls}
        brief, numbered = _excerpt(blank, new, roles, texts)
        plan = await engine.plan(brief)
        placed = await asyncio.to_thread(lambda: list(_placed(plan, brief)))
        for number, (draft, heading) in enumerate(placed, 1):
            cited = [numbered[place] for place in draft.statements]
            call_id = cited[0].sent.call_id if cited else request.call_id
            own = [said.entry.statement for said in cited if said.sent.call_id == call_id]
            proposal = propose(project.runs[call_id].request, texts.get(call_id, ""), own, draft, heading, number)
            lifted = (key for said in cited for key in said.entry.requirement_ids if key in unstated)
            agenda.motions.append(Motion(proposal, retires=tuple(dict.fromkeys(lifted))))
        # A model's chapters came with its plan.
        proposals = tuple(motion.proposal for motion in agenda.motions[len(ruled_out) :])
        sent = Input(**request.model_dump(include={"call_id", "origin", "iso_ts"}))
        agenda.held = (Intake(input=sent, statements=(), proposals=proposals, prepared=plan.prepared),)
    replaced = {key for motion in agenda.motions for key in motion.retires}
    # One statement may take over a requirement that another leaves.
    wordings = {canonical(motion.proposal.text) for motion in agenda.motions if motion.proposal.kind != "out_of_scope"}
    retired = (key for key in prd.wordings if key in unstated and key not in replaced)
    agenda.retires = tuple(key for key in retired if canonical(prd.wordings[key]) not in wordings)
    return agenda


def _excluded(prd: Prd, old: Requirement, number: int) -> Proposal:
    kept = {name: getattr(old, name) for name in Proposal.model_fields.keys() & Requirement.model_fields.keys()}
    return Proposal(**kept | {"kind": "out_of_scope"}, number=number, feature=heading_of(prd, old), edits=cite(old))


def _unstated(prd: Prd, leaving: Sequence[Said]) -> set[str]:
    """The requirements that no statement states once these have left."""
    leavers: dict[str, list[Said]] = defaultdict(list)
    for said in leaving:
        for requirement in stated_by(prd, said.entry):
            leavers[requirement.id].append(said)
    gone = {said.id for said in leaving}
    places = {call_id: place for place, call_id in enumerate(prd.inputs)}
    for other in (said for said in statements(prd) if said.id not in gone) if leavers else ():
        for requirement in stated_by(prd, other.entry):
            # An earlier text may have given a wording that has since been replaced.
            is_current = places[other.sent.call_id] >= places.get(requirement.source.call_id, 0)
            is_current = is_current or canonical(other.entry.statement.text) == canonical(requirement.text)
            if is_current and not any(_goes_with(other, said) for said in leavers.get(requirement.id, ())):
                leavers.pop(requirement.id, None)
    return set(leavers)


def _goes_with(other: Said, leaver: Said) -> bool:
    """A lead-in states nothing without its item, nor does a story's criterion without the story."""
    if other.sent is not leaver.sent:
        return False
    is_lead_in = leaver.entry.statement.text.endswith((":", "：")) or len(leaver.entry.requirement_ids) > 1
    return other.entry in leaver.above or (not is_lead_in and leaver.entry in other.above)


def _excerpt(
    blank: Brief, new: Sequence[Said], roles: Mapping[str, Sort], texts: Mapping[str, str]
) -> tuple[Brief, dict[int, Said]]:
    """One brief of those statements and what they stand under, and by its numbers, the statements themselves."""
    wanted: dict[str, dict[int, Statement]] = defaultdict(dict)
    for said in new:
        wanted[said.sent.call_id] |= {entry.statement.number: entry.statement for entry in (*said.above, said.entry)}
    numbers: dict[tuple[str, int | None], int] = {}
    shown, typed, start = [], [], 0
    for call_id, own in wanted.items():
        for number, statement in sorted(own.items()):
            numbers[call_id, number] = len(numbers) + 1
            typed.append(texts[call_id][statement.start : statement.end])
            parent, end = numbers.get((call_id, statement.parent)), start + len(typed[-1])
            shown.append(
                statement.model_copy(update={"number": len(numbers), "parent": parent, "start": start, "end": end})
            )
            start = end + len("\n\n")
    numbered = {numbers[said.sent.call_id, said.entry.statement.number]: said for said in new}
    brief = replace(
        blank,
        text="\n\n".join(typed),
        statements=shown,
        settled=frozenset(numbers.values()).difference(numbered),
        sorted_as={number: roles[said.id] for number, said in numbered.items()},
    )
    return brief, numbered


def _placed(plan: PlanDraft, brief: Brief) -> Iterator[tuple[RequirementDraft, Heading]]:
    """A draft for each sorted statement, on the side that the person chose, whatever the plan made of it."""
    assert brief.known
    left = dict(brief.sorted_as)
    for feature in plan.features:
        heading = Heading(name=feature.name.strip() or brief.known.title, area=feature.area, summary=feature.summary)
        for draft in feature.requirements:
            own = sorted({*draft.statements} & brief.sorted_as.keys())
            if draft.inferred:
                yield draft.model_copy(update={"statements": []}), heading
            elif own and draft.text.strip():
                role = brief.sorted_as[own[-1]]
                own = [number for number in own if brief.sorted_as[number] == role]
                yield _as_sorted(draft, role, own), heading
                for number in own:
                    left.pop(number, None)
    for number, role in left.items():
        text = brief.statements[number - 1].text
        draft = RequirementDraft(
            text=text, kind="functional", priority="unset", actor="", statements=[], repeats=[], inferred=False
        )
        yield _as_sorted(draft, role, [number]), _nearest_feature(brief.known, text)


def _as_sorted(draft: RequirementDraft, role: Sort, own: Collection[int]) -> RequirementDraft:
    # "No adverts", sorted as a requirement, is a limit on the product.
    kind = "out_of_scope" if role == "exclusion" else "constraint" if draft.kind == "out_of_scope" else draft.kind
    return draft.model_copy(update={"kind": kind, "statements": list(own), "repeats": []})


def _nearest_feature(known: Known, text: str) -> Heading:
    if nearest := known.nearest(text):
        feature = known.features[nearest[0].feature_id]
        return Heading(name=feature.name, area=feature.area)
    return Heading(name=known.title)
