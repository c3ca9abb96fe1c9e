from collections.abc import Sequence

import pytest

from devloop.contracts.base import Language
from devloop.text.shortlist import Shortlist
from devloop_pm.drafts import RelationDraft
from devloop_pm.material import Case, Claim
from devloop_pm.rules.relations.compare import compare


class Judge:
    """Shortlists and compares, as a run does. A text's id is the text; a leading "~" marks it out of scope."""

    def feedback(self, text: str, *prd: str, language: Language = "en") -> list[RelationDraft]:
        return compare(language, self._cases([*prd, text])[-1:]).relations

    def brief(self, *texts: str) -> list[RelationDraft]:
        return compare("en", self._cases(texts, "brief")).relations

    def verdicts(self, text: str, *prd: str) -> dict[str, set[str]]:
        return {found.relation: set(found.earlier) for found in self.feedback(text, *prd)}

    def _cases(self, texts: Sequence[str], document: str = "") -> list[Case]:
        claims = {
            t: Claim(t, t.removeprefix("~"), "out_of_scope" if t.startswith("~") else "functional", document)
            for t in texts
        }
        shortlist = Shortlist()
        cases = []
        for claim in claims.values():
            cases.append(Case(claim, [claims[key] for key in shortlist.nearest(claim.text, 40)]))
            shortlist.add(claim.id, claim.text)
        return cases


@pytest.fixture(scope="session")
def judge() -> Judge:
    return Judge()
