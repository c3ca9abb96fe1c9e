"""What a requirement or a diff touches: files, tests and a risk, each with its evidence."""

from devloop_indexer.code.impact.diff import impact_of_diff
from devloop_indexer.code.impact.model import AffectedFile, AffectedTest, Change, Impact
from devloop_indexer.code.impact.requirement import impact_of_requirement

__all__ = ["AffectedFile", "AffectedTest", "Change", "Impact", "impact_of_diff", "impact_of_requirement"]
