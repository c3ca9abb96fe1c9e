"""Which tests to run for a change, how, and which acceptance criteria have no test."""

from devloop_indexer.code.testing.criteria import Coverage, coverage_of
from devloop_indexer.code.testing.plan import Plan, plan_tests
from devloop_indexer.code.testing.runners import Command, commands_for

__all__ = ["Command", "Coverage", "Plan", "commands_for", "coverage_of", "plan_tests"]
