"""SQL and API definitions in a brief's code blocks. Each is a constraint, kept exactly as it was typed."""

import re
from collections.abc import Iterator

from devloop.contracts.statements import Statement
from devloop.text.phrases import shorten
from devloop_pm.drafts import ContextDraft, FeatureDraft, PlanDraft, RequirementDraft
from devloop_pm.material import Brief
from devloop_pm.rules.lexicon import say

# The opening words of SQL, OpenAPI, Protocol Buffers, GraphQL, Prisma and a list of routes.
_OPENING = re.compile(
    r"(?m)^[ \t]*+((?i:(?:create|alter) (?:unique )?(?:table|index|view|type) (?:if not exists )?)[^\s(]+"
    r"|(?:openapi|swagger|asyncapi)(?=: )|(?:message|service|type|input|model) \w+(?= \{)"
    r"|(?:GET|POST|PUT|PATCH|DELETE) +/\S*)"
)
_NOT_IMPOSED = re.compile(
    r"(?i)\b(?:examples?|samples?|alternatives?|rejected|considered|legacy|old|current|later|future|not|never|non-goals?"
    r"|out of scope|excluded)\b|示例|例如|备选|废弃|现状|旧|不做|不要|范围之?外|暂不"
)


def with_definitions(brief: Brief, plan: PlanDraft) -> PlanDraft:
    """The plan, with a constraint for each definition that it took for context."""
    context = {number for group in plan.context for number in group.statements}
    found = [
        RequirementDraft(
            text=shorten("; ".join(dict.fromkeys(openings)), 300),
            kind="constraint",
            priority="unset",
            actor="",
            statements=[block.number],
            repeats=[],
            inferred=False,
            verbatim=True,
        )
        for block in brief.statements
        if block.form == "code" and block.number in context and (openings := _OPENING.findall(block.text))
        if not any(_NOT_IMPOSED.search(above.text) for above in _introductions(brief, block))
    ]
    if not found:
        return plan
    name, taken = say(brief.language, "constraint"), {draft.statements[0] for draft in found}
    features = list(plan.features)
    if name not in [feature.name for feature in features]:
        features.append(FeatureDraft(name=name, area=say(brief.language, "qualities"), summary="", requirements=[]))
    features = [
        feature.model_copy(update={"requirements": feature.requirements + found}) if feature.name == name else feature
        for feature in features
    ]
    rest = [
        ContextDraft(role=old.role, statements=[n for n in old.statements if n not in taken]) for old in plan.context
    ]
    guesses = {number: sort for number, sort in plan.guesses.items() if number not in taken}
    questions = plan.questions if plan.features else []
    return plan.model_copy(update={"features": features, "context": rest, "guesses": guesses, "questions": questions})


def _introductions(brief: Brief, statement: Statement) -> Iterator[Statement]:
    """The lead-ins and headings above it, bar the document's title."""
    while statement.parent:
        statement = brief.statements[statement.parent - 1]
        if statement.number > 1 or statement.form != "heading":
            yield statement
