"""`devloop code tests`."""

from collections.abc import Iterator
from pathlib import Path

from devloop.project.errors import Invalid
from devloop_cli.code.impact import impact_asked, listed_tests
from devloop_cli.code.inputs import Diff, GlossaryPath, Repo, Requirement
from devloop_cli.code.output import print_json, print_lines
from devloop_cli.options import Json
from devloop_indexer.code.project_files import read_criteria, read_glossary, read_unit
from devloop_indexer.code.testing import Plan, plan_tests


def select_tests(
    *,
    requirement: Requirement = None,
    diff: Diff = None,
    criteria: Path | None = None,
    project: Path | None = None,
    unit: str | None = None,
    repo: Repo = Path(),
    glossary: GlossaryPath = None,
    as_json: Json = False,
) -> None:
    """List the existing tests to run for a requirement or a diff, and the acceptance criteria that none covers.

    Parameters
    ----------
    criteria
        A file of acceptance criteria: one a line, or a JSON list.
    project
        A folder that `draft` made. Its glossary is used too.
    unit
        The unit of --project whose criteria to check. Its goal is the requirement, unless one or a diff is given.
    as_json
        Print the result as JSON.
    """
    if (project is None) != (unit is None):
        raise Invalid("--project and --unit go together.", remedy="Give both, as in --project out --unit U-001.")
    wanted = read_criteria(criteria) if criteria else []
    known = read_glossary(glossary) if glossary else {}
    goal = ""
    if project and unit:
        found = read_unit(project, unit)
        goal = f"{found.title}\n{found.contract.goal}"
        wanted += found.contract.acceptance_criteria
        known = (read_glossary(project) if (project / "prd").is_dir() else {}) | known
    if requirement is None and diff is None:
        requirement = goal or "\n".join(wanted) or None
    plan = plan_tests(*impact_asked(repo, requirement, diff, known), wanted, known)
    if as_json:
        print_json(plan)
    else:
        print_lines(_summary(plan))


def _summary(plan: Plan) -> Iterator[str]:
    yield from listed_tests(plan.tests)
    if plan.commands:
        yield from ("", "Run", *(f"  {command.line}" for command in plan.commands))
    for title, covered in (("Criteria with no test", False), ("Criteria with a test, judged by its words", True)):
        if chosen := [each for each in plan.criteria if each.covered == covered]:
            yield from ("", f"{title} ({len(chosen):,})")
        for each in chosen:
            yield f"  {each.criterion}"
            yield from [f"       {each.why}"] if not covered else ()
            yield from [f"       {each.path}:{each.line} {each.test}"] if each.path else ()
    yield from ("", f"Risk: {plan.risk}", *(f"  {reason}" for reason in plan.reasons))
    yield from ("", *plan.notes) if plan.notes else ()
