"""One plan for a whole text. Feedback gets its chapters in the same reply. A very long text goes piece by piece."""

import asyncio
import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from devloop.agents.journal import LANGUAGES, Journal
from devloop.agents.prompt import Material
from devloop.agents.replies import filled, unknown
from devloop.contracts.assessment import Comparison, Prepared
from devloop.contracts.prd import Passage, Requirement, Term
from devloop.contracts.statements import Statement
from devloop.project.assumptions import open_questions
from devloop.project.prd import Prd
from devloop.text.amounts import amounts_in, lost_details, written_in
from devloop.text.shortlist import Shortlist, canonical
from devloop.text.words import search_terms
from devloop_pm import drafts
from devloop_pm.material import Brief, Claim, Known, Redraft
from devloop_pm.model import replies
from devloop_pm.model.nearby import MOST_LISTED, Nearby
from devloop_pm.model.partial import completed, unread_stories
from devloop_pm.model.plan_checks import PlanChecks
from devloop_pm.model.shared_plan import FEWEST_STATEMENTS, shared_plan
from devloop_pm.model.showing import requirement_line, statement_line
from devloop_pm.model.sizes import size_faults
from devloop_pm.model.upkeep import Target, chapter_faults, omissions, summary_faults, untold
from devloop_prompts import instructions

PIECE_STATEMENTS, PIECE_CHARACTERS = 200, 30_000
LONGEST_CHANGE = 60
"""In statements. Past it, the chapters are drafted by themselves."""

_DEFINES = re.compile(r"[`{(|/_]|SQL|API")
"""A statement with none of these holds no definition."""


class Planner:
    def __init__(self, journal: Journal, brief: Brief) -> None:
        self._journal, self._brief = journal, brief
        self._prd = brief.known.prd if brief.known else Prd()
        self._existing = {key: Claim(key, one.text, one.kind) for key, one in self._prd.standing(Requirement).items()}
        self._inferred = {key for key, requirement in self._prd.standing(Requirement).items() if requirement.inferred}
        self._plans: list[replies.Plan] = []
        self._edits: list[drafts.EditDraft] = []
        self._planned = Shortlist()

    async def plan(self) -> drafts.PlanDraft:
        brief, prepared = self._brief, None
        new = [statement for statement in brief.statements if statement.number not in brief.settled]
        if brief.known and not brief.redraft and len(new) <= LONGEST_CHANGE:
            prepared = await self._change(brief.known, new)
        else:
            for piece in _pieces(new):
                await self._piece(piece)
        return self._as_draft(prepared)

    async def _change(self, known: Known, piece: Sequence[Statement]) -> Prepared:
        nearby = await asyncio.to_thread(Nearby, self._brief, known, piece)
        findings = await asyncio.to_thread(nearby.findings)
        seen, abridged = tuple(finding.id for finding in findings), nearby.distant_stories(findings)
        material = self._material(piece, nearby.requirements(findings) | nearby.chapters(findings, abridged))
        check = partial(self._change_faults, self._checks(piece), seen, abridged)
        applying = {
            "not_shown": "not_shown" in material,
            "requirements": True,
            "verbatim": any(statement.form == "code" or _DEFINES.search(statement.text) for statement in piece),
            "stories": True,
            "sorted": self._sorted(piece),
            "answered": "open_questions" in material,
            "blocked": "unit_builds" in material,
        }
        asked = instructions("pm", "change", *(name for name, applies in applying.items() if applies))
        reply, reply_hash = await self._journal.draft("change", asked, material, replies.Change, check)
        self._plans.append(reply)
        self._edits = list(self._other_edits(reply, [statement.number for statement in piece]))
        return Prepared(
            engine=self._journal.engine,
            prd_rev=self._prd.rev,
            reply_hash=reply_hash,
            shown=seen,
            has_chapters=reply.summary not in ("", self._prd.summary)
            or any(getattr(reply, name) for name in (*replies.Chapters.model_fields, "parts") if name != "still_true"),
            reviewed_terms=tuple(self._redefined(reply)),
        )

    def _redefined(self, reply: replies.Change) -> dict[str, drafts.EditDraft]:
        """By name, the terms that the person defines anew. One that only follows its requirement is not among them."""
        known = {term.name.casefold(): term for term in self._prd.active(Term)} if reply.context.term else {}
        pairs = ((new, known.get(new.name.casefold())) for new in reply.terms)
        return {
            new.name: drafts.EditDraft(
                operation="redefine", target=old.id, statements=list(reply.context.term), text=new.definition
            )
            for new, old in pairs
            if old and old.definition != new.definition
        }

    def _other_edits(self, reply: replies.Change, numbers: list[int]) -> Iterator[drafts.EditDraft]:
        yield from self._redefined(reply).values()
        yield from (drafts.EditDraft(operation="answer", target=key, statements=numbers) for key in reply.answered)

    def _change_faults(
        self, checks: PlanChecks, seen: Collection[str], abridged: Collection[str], reply: replies.Change
    ) -> Iterator[str]:
        yield from checks.faults(reply)
        yield from unknown("`answered`", reply.answered, [asked.id for asked in open_questions(self._prd)], "open")
        if reply.context.question and not (reply.questions or reply.unclear):
            yield "What was left open needs one of `questions`, or nobody hears of it again. Else it is a `note`."
        claims = {requirement.id: self._claim(requirement) for requirement in reply.requirements}
        # A new definition changes a requirement although its text may stay.
        defined = {requirement.id for requirement in reply.requirements if self._is_verbatim(reply, requirement)}
        changed = {key: claim for key, claim in claims.items() if claim != self._existing.get(key) or key in defined}
        gone = {key for conflict in reply.conflicts for key in conflict.against if key not in claims}
        target = Target(self._prd, changed, gone)
        chapters, faults = completed(target, reply, seen)
        yield from faults
        if not faults:
            yield from chapter_faults(target, chapters, seen)
            yield from omissions(target, chapters, untold(target, chapters), seen)
        yield from unread_stories(target, reply, set(seen).difference(abridged))
        yield from summary_faults(target, reply)
        sizes = [statement.text for statement in checks.piece if statement.number in reply.context.background]
        yield from size_faults(sizes, self._holders_of_sizes(reply) if sizes else ())

    def _holders_of_sizes(self, reply: replies.Change) -> Iterator[str]:
        """An old passage counts only for a size that is repeated, since it may have the size as it was."""
        yield from (written.text for written in reply.passages)
        yield from (requirement.text for requirement in reply.requirements)
        yield from (persona.description for persona in reply.personas)
        standing = (passage.text for passage in self._prd.active(Passage) if passage.id not in reply.remove)
        yield " , ".join(amounts_in(*standing).values())

    async def _piece(self, piece: Sequence[Statement]) -> None:
        brief = self._brief
        step = "redraft" if brief.redraft else "plan"
        material = self._material(piece, await asyncio.to_thread(self._so_far, piece))
        checks, is_addition = self._checks(piece), bool(brief.known or self._plans)
        if self._journal.at_once > 1 and not is_addition and len(piece) >= FEWEST_STATEMENTS:
            plans = await shared_plan(self._journal, material, checks)
        else:
            more = ["redraft"] if brief.redraft else ["addition"] * is_addition
            more += ["sorted"] * bool(self._sorted(piece))
            asked = instructions("pm", "plan", "features", "requirements", "verbatim", "questions", "conflicts", *more)
            plans = [(await self._journal.draft(step, asked, material, replies.Plan, checks.faults)).reply]
        self._plans += plans
        for requirement in (requirement for plan in plans for requirement in plan.requirements):
            if requirement.id not in self._existing:
                self._existing[requirement.id] = self._claim(requirement)
                self._planned.add(requirement.id, requirement.text)

    def _checks(self, piece: Sequence[Statement]) -> PlanChecks:
        is_first = not self._plans and (self._brief.known is None or self._brief.redraft is not None)
        redraft, settled = self._brief.redraft, []
        if redraft:
            placed = {requirement.id for plan in self._plans for requirement in plan.requirements}
            shown = (key for key in self._origins(redraft, piece) if key in self._existing)
            settled = [key for key in shown if key in redraft.settled and key not in placed]
        return PlanChecks(self._brief, piece, self._existing, self._inferred, is_first, settled)

    def _material(self, piece: Sequence[Statement], known: Material) -> Material:
        brief = self._brief
        return filled(
            language=LANGUAGES[brief.language],
            name=not brief.known and brief.name,
            **known,
            requirements_already_taken_from_this_text=brief.written[:MOST_LISTED],
            company_conventions=brief.conventions,
            no_longer_in_the_document=brief.lost,
            it_answers=brief.question,
            unit_builds=list(brief.asked.requirement_ids) if brief.asked and brief.asked.kind == "unit" else [],
            it_is_the_new_text_of=brief.edits,
            a_person_sorted=self._sorted(piece),
            statements=[statement_line(statement) for statement in _with_headings(piece, brief)],
        )

    def _sorted(self, piece: Sequence[Statement]) -> list[str]:
        roles = self._brief.sorted_as
        return [f"{statement.number} {roles[statement.number]}" for statement in piece if statement.number in roles]

    def _so_far(self, piece: Sequence[Statement]) -> Material:
        brief = self._brief
        known: dict[str, object] = {}
        if brief.redraft:
            known = {"drafted_before": self._drafted_before(brief.redraft, piece)}
        elif brief.known:
            known = Nearby(brief, brief.known, piece).requirements()
        if not self._plans:
            return known
        near = list(dict.fromkeys(key for statement in piece for key in self._planned.nearest(statement.text, 2)))
        features = dict.fromkeys(feature.name for plan in self._plans for feature in plan.features)
        taken = (int(key[1:]) for key in self._existing if key.startswith("N"))
        return known | {
            "features_so_far": list(features)[-MOST_LISTED:],
            "requirements_so_far": [f"{key} {self._existing[key].text}" for key in near[:MOST_LISTED]],
            "first_free_id": f"N{max(taken, default=0) + 1}",
        }

    def _origins(self, redraft: Redraft, piece: Sequence[Statement]) -> dict[str, list[str]]:
        """Requirement id → its statements in the piece. The first piece also has those that came from none."""
        origins: dict[str, list[str]] = {}
        for statement in piece:
            for key in redraft.cited.get(statement.number, ()):
                origins.setdefault(key, []).append(str(statement.number))
        if not self._plans:
            cited = {key for keys in redraft.cited.values() for key in keys}
            origins |= {key: [] for key in self._prd.standing(Requirement) if key not in cited}
        return origins

    def _drafted_before(self, redraft: Redraft, piece: Sequence[Statement]) -> list[str]:
        def line(key: str, numbers: list[str]) -> str:
            requirement = self._prd.all(Requirement)[key]
            state = "retired" if requirement.status == "removed" else "settled" * (key in redraft.settled)
            source = f"from {' '.join(numbers)}" if numbers else "assumed" * requirement.inferred
            return requirement_line(requirement, source, state, "built" * (key in redraft.built))

        return [line(key, numbers) for key, numbers in self._origins(redraft, piece).items()]

    def _claim(self, requirement: replies.Requirement) -> Claim:
        key, old = requirement.id, self._existing.get(requirement.id)
        text = " ".join(self._brief.text.split()) if key == self._brief.edits else requirement.text
        if key not in self._prd.all(Requirement):
            text = self._own_words(requirement) or text
        return Claim(key, text or (old.text if old else ""), requirement.kind)

    def _own_words(self, requirement: replies.Requirement) -> str:
        """Of the one sentence that it cites, if a person sorted that as a requirement or as an exclusion."""
        chosen = {number for number in requirement.statements if number in self._brief.sorted_as} - self._brief.settled
        if len(chosen) != 1 or self._brief.sorted_as[number := chosen.pop()] not in ("requirement", "exclusion"):
            return ""
        said = self._brief.statements[number - 1]
        is_kept = said.form in ("row", "code") or canonical(said.text) in canonical(requirement.text)
        return "" if is_kept else said.text

    def _is_verbatim(self, plan: replies.Plan, requirement: replies.Requirement) -> bool:
        """Code that the reply gave to no requirement as `verbatim` is kept by each one that cites it."""
        statements = self._brief.statements
        kept = {number for other in plan.requirements if other.id in plan.verbatim for number in other.statements}
        cited = (
            statements[number - 1] for number in set(requirement.statements) - kept if 0 < number <= len(statements)
        )
        return requirement.id in plan.verbatim or any(statement.form == "code" for statement in cited)

    def _as_draft(self, prepared: Prepared | None) -> drafts.PlanDraft:
        features: dict[tuple[str, str], drafts.FeatureDraft] = {}
        by_id: dict[str, drafts.RequirementDraft] = {}
        for plan in self._plans:
            for feature in plan.features:
                new = drafts.FeatureDraft(**feature.model_dump(exclude={"requirements"}), requirements=[])
                name = feature.name.casefold()
                area = feature.area.casefold() or next((area for area, known in features if known == name), "")
                own = features.setdefault((area, name), new).requirements
                for requirement in feature.requirements:
                    if earlier := by_id.get(requirement.id):
                        earlier.statements.extend(requirement.statements)
                    else:
                        own.append(by_id.setdefault(requirement.id, self._requirement(plan, requirement)))
        first = self._plans[0] if self._plans else replies.Plan()
        return drafts.PlanDraft(
            title=first.title,
            summary=first.summary,
            features=list(features.values()),
            context=[context for plan in self._plans for context in _context(plan)],
            actors=[],
            terms=[],
            views=[],
            conventions=[drafts.ConventionDraft(**vars(one)) for plan in self._plans for one in plan.conventions],
            questions=[question for plan in self._plans for question in plan.unclear] * (not by_id),
            edits=self._edits,
            prepared=prepared,
        )

    def _requirement(self, plan: replies.Plan, requirement: replies.Requirement) -> drafts.RequirementDraft:
        key, old = requirement.id, self._prd.standing(Requirement).get(requirement.id)
        conflicts = [conflict for conflict in plan.conflicts if conflict.id == key]
        against = [*[key] * bool(old), *(other for conflict in conflicts for other in conflict.against if other != key)]
        question = next((question.text for question in plan.questions if question.proposed == key), "")
        text = self._claim(requirement).text
        keeps_priority = requirement.priority == "unset" and requirement.kind != "out_of_scope"
        return drafts.RequirementDraft(
            text=text,
            title=requirement.title or (old.title if old and _title_holds(old, text) else ""),
            kind=requirement.kind,
            priority=old.priority if old and keeps_priority else requirement.priority,
            actor=requirement.actor or (old.actor if old else ""),
            statements=list(requirement.statements),
            repeats=[],
            inferred=bool(question),
            verbatim=self._is_verbatim(plan, requirement),
            question=question,
            compared=Comparison(
                prd_rev=self._prd.rev, label=key, against=against, why=" ".join(one.why for one in conflicts)
            ),
        )


def _title_holds(old: Requirement, text: str) -> bool:
    """Whether its title has no amount and no word that the new text has lost."""
    lost = set(search_terms(old.text)) - set(search_terms(text))
    return lost.isdisjoint(search_terms(old.title)) and not written_in([old.title], lost_details([old.text], [text]))


def _context(plan: replies.Plan) -> Iterator[drafts.ContextDraft]:
    proposed = {question.proposed for question in plan.questions}
    open_ = [number for one in plan.requirements if one.id in proposed for number in one.statements]
    # First, so that any role which the model gave them stands.
    yield drafts.ContextDraft(role="question", statements=open_)
    for role, numbers in plan.context:
        yield drafts.ContextDraft.model_validate({"role": role, "statements": numbers})


def _pieces(statements: Sequence[Statement]) -> Iterator[Sequence[Statement]]:
    """Cuts before a heading once a piece is three quarters full, and anywhere once it is full."""
    start = characters = 0
    for index, statement in enumerate(statements):
        fullness = max(characters / PIECE_CHARACTERS, (index - start) / PIECE_STATEMENTS)
        if fullness >= (0.75 if statement.form == "heading" else 1):
            yield statements[start:index]
            start, characters = index, 0
        characters += len(statement.text)
    yield statements[start:]


def _with_headings(piece: Sequence[Statement], brief: Brief) -> list[Statement]:
    """Adds the headings and lead-ins that its statements stand under."""
    numbers = {statement.number for statement in piece}
    for statement in () if brief.redraft else piece:
        parent = statement.parent
        while parent and parent not in numbers:
            numbers.add(parent)
            parent = brief.statements[parent - 1].parent
    return [brief.statements[number - 1] for number in sorted(numbers)]
