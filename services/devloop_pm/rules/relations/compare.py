from collections.abc import Sequence

from devloop.contracts.base import Language
from devloop_pm.drafts import ComparisonDraft
from devloop_pm.engine import Case


def compare(language: Language, cases: Sequence[Case]) -> ComparisonDraft:
    return ComparisonDraft(relations=[])
