"""The tests of an impact, joined by those that cover its criteria."""

from collections.abc import Sequence

from msgspec import Struct

from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.impact import AffectedTest, Impact
from devloop_indexer.code.impact.model import Risk
from devloop_indexer.code.impact.risk import listed
from devloop_indexer.code.search import Glossary
from devloop_indexer.code.testing.criteria import Coverage, coverage_of
from devloop_indexer.code.testing.runners import Command, commands_for


class Plan(Struct, frozen=True):
    tests: tuple[AffectedTest, ...]
    commands: tuple[Command, ...]
    criteria: tuple[Coverage, ...]
    uncovered: tuple[str, ...]
    risk: Risk
    reasons: tuple[str, ...]
    notes: tuple[str, ...]


def plan_tests(
    analysis: Analysis, impact: Impact, criteria: Sequence[str] = (), glossary: Glossary | None = None
) -> Plan:
    coverage = coverage_of(analysis, criteria, glossary)
    tests = {each.path: AffectedTest(each.path, "P0", f"covers: {each.criterion}") for each in coverage if each.covered}
    tests |= {test.path: test for test in impact.tests if test.path not in tests}
    commands = commands_for(analysis, list(tests))
    run = {path for command in commands for path in command.tests}
    unclear = [path for path in tests if path not in run]
    notes = (*impact.notes, *([f"No runner is clear for {listed(unclear)}."] if unclear else []))
    uncovered = tuple(each.criterion for each in coverage if not each.covered)
    return Plan(tuple(tests.values()), commands, coverage, uncovered, impact.risk, impact.reasons, notes)
