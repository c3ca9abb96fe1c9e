"""`devloop code context`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from devloop_cli.code.frame import Repo
from devloop_cli.code.impact import Diff, Requirement, impact_asked
from devloop_cli.code.search import GlossaryPath
from devloop_cli.options import Json
from devloop_indexer.code.context.package import Form, rendered
from devloop_indexer.code.context.packing import BUDGET, context_for_diff, context_for_requirement
from devloop_indexer.code.project_files import read_glossary


def context(
    *,
    requirement: Requirement = None,
    diff: Diff = None,
    budget: int = BUDGET,
    form: Annotated[Form, Parameter(name="--format")] = "markdown",
    repo: Repo = Path(),
    glossary: GlossaryPath = None,
    as_json: Json = False,
) -> None:
    """Print what a coding agent should read for a requirement or a diff: code, neighbours, tests and docs.

    Parameters
    ----------
    budget
        The most tokens to print.
    form
        How to print it.
    as_json
        The same as --format json.
    """
    terms, form = read_glossary(glossary) if glossary else None, "json" if as_json else form
    analysis, impact = impact_asked(repo, requirement, diff, terms)
    if requirement is None:
        package = context_for_diff(analysis, diff[0] if diff else None, budget, form, impact=impact)
    else:
        package = context_for_requirement(analysis, requirement, budget, form, terms, impact=impact)
    sys.stdout.buffer.write(rendered(package, form).encode())
