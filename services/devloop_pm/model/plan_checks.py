"""The faults of a model's plan."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from devloop.agents.replies import repeated, unknown
from devloop.contracts.statements import Statement
from devloop.text.blocks import without_speaker
from devloop.text.quantities import find_quantities
from devloop_pm.material import Brief, Claim
from devloop_pm.model import replies

MOST_QUESTIONS = 8
_NEW_ID = re.compile(r"N\d+")


@dataclass(frozen=True)
class PlanChecks:
    brief: Brief
    piece: Sequence[Statement]
    """The statements that the reply must account for."""

    existing: Mapping[str, Claim]
    """The PRD's requirements, and those of the earlier pieces."""

    inferred: Collection[str]
    """Those of them that nobody said."""

    is_first: bool
    """The reply is the one that names the product."""

    settled: Sequence[str]
    """In a redraft: the requirements that a person wrote, which the reply must give a feature."""

    def faults(self, reply: replies.Plan) -> Iterator[str]:
        yield from self._statement_faults(reply)
        yield from repeated("id", (requirement.id for requirement in reply.requirements))
        yield from self._requirement_faults(reply)
        yield from self._conflict_faults(reply)
        yield from self._sorting_faults(reply)
        own = {requirement.id: requirement for requirement in reply.requirements}
        yield from unknown("`verbatim`", reply.verbatim, own, "a requirement of this reply")
        yield from unknown("`proposed`", (question.proposed for question in reply.questions), own, "a new id")
        yield from repeated("proposed answer", (question.proposed for question in reply.questions))
        if len(reply.questions) > MOST_QUESTIONS:
            yield f"Ask at most {MOST_QUESTIONS} questions: those that matter most."
        if reply.unclear and own:
            yield "`unclear` is for a text that gives no requirement. Propose an answer in `questions` instead."
        if self.is_first and own and not (reply.title and reply.summary):
            yield "Give the product's `title` and `summary`."
        if homeless := [key for key in self.settled if key not in own]:
            yield f"A person settled {', '.join(homeless)}. Put each in a feature, with its id and kind."
        if self.brief.edits and [(key, one.text) for key, one in own.items()] != [(self.brief.edits, "")]:
            yield f"A person wrote this text. Give {self.brief.edits} alone, with its statements and no `text`."

    def unaccounted(
        self, placed: Iterable[int], context: replies.Context, conventions: Iterable[replies.Convention]
    ) -> Iterator[str]:
        cited = {*placed, *_numbers(context)}
        named = {*cited, *(convention.statement for convention in conventions)}
        if strange := sorted(number for number in named if not 1 <= number <= len(self.brief.statements)):
            yield f"There is no statement {', '.join(map(str, strange))}."
        missing = [one.number for one in self.piece if one.number not in cited and one.form not in ("heading", "image")]
        if missing:
            yield f"These statements are in no feature and not in `context`: {', '.join(map(str, missing))}."

    def _statement_faults(self, reply: replies.Plan) -> Iterator[str]:
        gave: dict[int, list[replies.Requirement]] = defaultdict(list)
        for requirement in reply.requirements:
            for number in requirement.statements:
                gave[number].append(requirement)
        yield from self.unaccounted(gave, reply.context, reply.conventions)
        context = _numbers(reply.context)
        rest = (statement for statement in self.piece if statement.number not in context)
        for statement in (statement for statement in rest if statement.form in ("sentence", "item")):
            own, said = gave.get(statement.number, ()), without_speaker(statement.text)
            found = (one for one in find_quantities(said) if one.dimension not in ("number", "count"))
            amounts = [text for one in found if any(map(str.isdigit, text := said[one.start : one.end]))]
            if own and amounts and not any(self._keeps_amounts(requirement, reply) for requirement in own):
                yield (
                    f"Statement {statement.number} says {amounts[0]}, and none "
                    "of its requirements has an amount. Keep it; or, if it does not bind, also list the statement "
                    "in `context`."
                )

    def _sorting_faults(self, reply: replies.Plan) -> Iterator[str]:
        proposed = {question.proposed for question in reply.questions}
        stated = [requirement for requirement in reply.requirements if requirement.id not in proposed]
        for statement in (statement for statement in self.piece if statement.number in self.brief.sorted_as):
            role = self.brief.sorted_as[statement.number]
            own = [requirement for requirement in stated if statement.number in requirement.statements]
            lead = f"A person sorted statement {statement.number} as {role}."
            if role in ("question", "context"):
                yield from [f"{lead} No requirement may cite it."] * bool(own)
            elif not any((requirement.kind == "out_of_scope") == (role == "exclusion") for requirement in own):
                yield f"{lead} Give it a requirement whose kind is {'not ' * (role != 'exclusion')}out_of_scope."

    def _keeps_amounts(self, requirement: replies.Requirement, reply: replies.Plan) -> bool:
        is_exempt = not requirement.text or requirement.kind == "out_of_scope" or requirement.id in reply.verbatim
        return is_exempt or bool(find_quantities(requirement.text))

    def _requirement_faults(self, reply: replies.Plan) -> Iterator[str]:
        proposed = {question.proposed for question in reply.questions}
        redraft = self.brief.redraft
        for requirement in reply.requirements:
            key, old = requirement.id, self.existing.get(requirement.id)
            if not old and not _NEW_ID.fullmatch(key):
                yield f"{key} is no active requirement. A new one has an id such as N1."
            elif not (old or requirement.text):
                yield f"{key} is new, so it needs a `text`."
            elif old and _NEW_ID.fullmatch(key) and requirement.text not in ("", old.text):
                yield f"{key} is the id of an earlier requirement. Give a new one the next free id."
            elif old and key in proposed and key not in self.inferred:
                yield f"{key} is what a person asked for, so it cannot be a proposed answer."
            elif redraft and key in redraft.settled:
                if old and (requirement.text not in ("", old.text) or requirement.kind != old.kind):
                    yield f"A person settled {key}. Give its id and kind, and no `text`."
            elif not (requirement.statements or key in proposed or (redraft and key in self.inferred)):
                yield f"{key} cites no statement. Cite what it comes from, or make it the answer to a question."

    def _conflict_faults(self, reply: replies.Plan) -> Iterator[str]:
        own = {requirement.id for requirement in reply.requirements}
        proposed = {question.proposed for question in reply.questions}
        for conflict in reply.conflicts:
            yield from unknown("A conflict", [conflict.id], own, "a requirement of this reply")
            known = {*own, *self.existing, *self.brief.conventions}
            yield from unknown(f"The conflict of {conflict.id}", conflict.against, known, "a requirement")
            if conflict.id in proposed:
                yield f"{conflict.id} is a proposed answer, which may not go against anything."
            if self.brief.redraft:
                yield "A redraft has no `conflicts`. The later statement holds."


def _numbers(context: replies.Context) -> set[int]:
    return set(chain.from_iterable(numbers for _, numbers in context))
