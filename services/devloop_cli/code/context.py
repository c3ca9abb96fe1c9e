"""`devloop code context`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from devloop_cli.code.inputs import Diff, GlossaryPath, Repo, Requirement, analysis_of, span_asked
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
    span, analysis = span_asked(requirement, diff), analysis_of(repo)
    if requirement is None:
        package = context_for_diff(analysis, span, budget, form)
    else:
        package = context_for_requirement(analysis, requirement, budget, form, terms)
    sys.stdout.buffer.write(rendered(package, form).encode())
