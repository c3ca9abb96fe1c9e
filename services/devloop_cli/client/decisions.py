"""`devloop decide` on a server."""

from collections.abc import Iterator
from typing import Any

from devloop.client import decisions
from devloop.client.review_answers import EXAMPLE
from devloop.project.errors import Invalid, NotFound
from devloop_cli.client.costs import cost_lines, goes_ahead
from devloop_cli.client.options import Server
from devloop_cli.client.session import Session
from devloop_cli.exit_codes import NEEDS_A_PERSON
from devloop_cli.terminal.output import ask, can_ask, note


async def decide(
    server: Server, ids: str, answer: str | None, origin: str, *, relayed: bool, yes: bool, dry_run: bool
) -> int:
    async with server.open() as project:
        items, signature = await decisions.find_waiting(project.scope, ids), project.signature(origin, relayed)
        # An agent has shown the cost with the question.
        is_shown = "relayed" in signature and answer is not None and not dry_run
        if len(items) == 1 and items[0]["kind"] in decisions.INTERVENTIONS and not is_shown:
            return await _decide_intervention(project, items[0], answer, signature, yes, dry_run)
        if answer is None or dry_run:
            remedy = f"Give an answer and no --dry-run. `devloop next{server.flags}` shows what waits."
            raise Invalid("Options and their cost are shown for one conflict or question at a time.", remedy=remedy)
        if call_id := await decisions.decide(project.scope, items, answer, signature):
            if len(items) > 1:
                note(decisions.decided_text(items, answer))
            return await project.tell_next(call_id)
        await project.tell_with_next({"decided": [item["id"] for item in items]}, decisions.decided_text(items, answer))
        return 0


async def _decide_intervention(
    project: Session, item: decisions.Item, answer: str | None, signature: dict[str, Any], yes: bool, dry_run: bool
) -> int:
    priced = await project.get("interventions", item["id"], "cost")
    costs = {option["id"]: option for option in priced["options"]}
    if answer is None:
        project.tell(item | {"options": list(costs.values())}, "\n".join(_matter(item, costs, priced["lines"])))
        # They have just read each option's cost.
        yes = True
        if dry_run or project.server.as_json or not can_ask() or not (answer := ask(f"{_choices(item)}:")):
            placeholder = "OPTION_OR_ANSWER" if item["takes_text"] else "OPTION"
            note(f"To answer: devloop decide {item['id']} {placeholder}{project.server.flags}")
            return NEEDS_A_PERSON
    body = decisions.resolution(item, answer)
    # A person's own sentence takes the place of the new text, so it can reopen as much as `replace` does.
    cost = costs.get(body.get("option", "replace"))
    if cost and (dry_run or item["kind"] == "conflict"):
        if "option" not in body:
            note("At most, what `replace` does:")
        if not goes_ahead(project, cost, yes=yes, dry_run=dry_run):
            return 0
    elif dry_run:
        raise NotFound("Only an option has a cost that is known beforehand.", remedy=f"{_choices(item)}.")
    return await project.run("POST", "interventions", item["id"], "resolve", body=body | signature)


def _choices(item: dict[str, Any]) -> str:
    options = ", ".join(one["id"] for one in item["options"])
    if item["conflict"] and len(item["conflict"]["lines"]) > 1:
        return f"Answer {options}, or line by line, as in {EXAMPLE}"
    return f"Answer {options}, or in your own words" if item["takes_text"] else f"Answer {options}"


def _matter(item: dict[str, Any], costs: dict[str, Any], line_costs: list[Any]) -> Iterator[str]:
    if conflict := item["conflict"]:
        is_review = len(conflict["lines"]) > 1
        for line, cost in zip(conflict["lines"], line_costs, strict=False):
            yield f"{line['number']}. {line['operation']}. {line['why']}".rstrip() if is_review else line["why"]
            yield from _sides(line)
            if is_review:
                yield from (f"  {option['id']}: {option['label']}" for option in line["options"][2:])
                yield from (f"  {text}" for text in cost_lines(cost) if line["operation"] != "add")
    else:
        yield from filter(None, dict.fromkeys([item["title"], item["detail"], *item["questions"]]))
    for option in costs.values():
        yield f"\n{option['id']}: {option['label']}"
        if conflict:
            yield from (f"  {line}" for line in cost_lines(option))
    if conflict and len(conflict["lines"]) > 1:
        yield f"\nOr line by line: {EXAMPLE}"


def _sides(line: dict[str, Any]) -> Iterator[str]:
    for label, side in (("Now", "before"), ("Asked", "after")):
        for wording in line[side]:
            priority = f"({wording['priority']})" if line["operation"] == "reprioritise" else None
            yield f"  {label:<7}{' '.join(filter(None, [wording['id'], wording['text'], priority]))}"
