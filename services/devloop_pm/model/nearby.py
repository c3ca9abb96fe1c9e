"""The part of the PRD that a model is shown beside a text. Every list has a limit, so no prompt grows with the PRD."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice

from devloop.agents.prompt import compact
from devloop.agents.replies import filled
from devloop.agents.shares import sample
from devloop.contracts.prd import Feature, Finding, Named, Requirement, Story
from devloop.contracts.statements import Statement
from devloop.project.assumptions import open_questions
from devloop.text.amounts import details_in, written_in
from devloop.text.quantities import find_quantities
from devloop.text.shortlist import Shortlist
from devloop_pm.material import Brief, Known
from devloop_pm.model.showing import CHAPTERS, by_chapter, by_feature, findings_of, requirement_line, shown, texts_of

MOST_LISTED = 120
MOST_NEAR, FEWEST_NEAR = 24, 6
FEWEST_BYTES, BYTES_A_STATEMENT, MOST_BYTES = 12_000, 600, 22_000
MOST_NAMES = 30
FEWEST_WHOLE = 3
"""Of the nearest requirements, how many have their stories shown whole."""


class Nearby:
    def __init__(self, brief: Brief, known: Known, piece: Sequence[Statement]) -> None:
        self._prd = prd = known.prd
        self._room = min(FEWEST_BYTES + BYTES_A_STATEMENT * len(piece), MOST_BYTES)
        ranked = [known.nearest(text) for text in (brief.question, *(statement.text for statement in piece)) if text]
        named = [key for key in (brief.edits, *brief.lost) if key]
        asked_about = brief.asked.requirement_ids if brief.asked else ()
        named += (key for key in asked_about if key in prd.standing(Requirement))
        ids = chain(named, (requirement.id for requirement in sample(ranked, MOST_LISTED)), prd.standing(Requirement))
        self._listed = [prd.all(Requirement)[key] for key in _first(ids, MOST_LISTED)]
        # "Make it ten instead of seven" shares nothing but a number with what it changes.
        said = {amount for statement in piece for amount in _numbers(statement.text)}
        counted = (requirement.id for requirement in self._listed if not said.isdisjoint(_numbers(requirement.text)))
        alike = (requirement.id for requirement in sample(ranked, MOST_LISTED))
        self._near = _first(chain(named, islice(counted, FEWEST_NEAR), alike), min(FEWEST_NEAR + len(piece), MOST_NEAR))
        self._whole = FEWEST_WHOLE + len(piece) // 2
        # The example of a rule that builds on a changed one may share no word with the feedback.
        related = sample((known.nearest(prd.wordings[key]) for key in self._near[:FEWEST_NEAR]), MOST_LISTED)
        # "599 at most" may share nothing with its requirement but that both have an amount.
        with_amounts = [requirement for requirement in self._listed if said and _numbers(requirement.text)]
        self._related = [requirement.id for requirement in sample((with_amounts, related), MOST_LISTED)]

    def requirements(self, findings: Sequence[Finding] | None = None) -> dict[str, object]:
        """Given the `findings` of a change, each requirement names those of its stories that are not among them."""
        prd, with_stories = self._prd, findings is not None
        seen = {finding.id for finding in findings or ()}

        def line(requirement: Requirement) -> tuple[str, str]:
            stories = (story.id for story in prd.stories_of.get(requirement.id, ()) if with_stories)
            notes = (*(key for key in stories if key not in seen), "assumed" * requirement.inferred)
            return requirement.feature_id, requirement_line(requirement, *notes)

        listed = sorted(self._listed, key=lambda requirement: (len(requirement.id), requirement.id))
        return filled(
            product=prd.title,
            summary=prd.summary,
            prd=by_feature(prd.all(Feature).values(), map(line, listed)),
            requirements_not_listed=len(prd.wordings) - len(listed),
            open_questions=[f"{asked.id} {asked.text}" for asked in open_questions(prd)[:MOST_NAMES] if with_stories],
        )

    def findings(self) -> list[Finding]:
        """As many as fit, nearest first. A longer text may change more, and has more room."""
        found, room = [], self._room
        for finding in self._nearest_findings():
            if (room := room - len(compact(shown(finding)).encode())) < 0:
                break
            found.append(finding)
        return found

    def _nearest_findings(self) -> Iterator[Finding]:
        """Those that cite the nearest requirements, share their details or words, or cite one like them; the rest."""
        further = _first(chain(self._related, (requirement.id for requirement in self._listed)), 2 * MOST_LISTED)
        places = {key: MOST_NEAR + 1 + place for place, key in enumerate(further)}
        places |= {key: place for place, key in enumerate(self._near)}
        nearest = [self._prd.wordings[key] for key in self._near[:FEWEST_NEAR]]
        amounts, far_stories = details_in(*nearest).keys(), Shortlist()
        ranked = []
        for finding in findings_of(self._prd):
            cited = [places[key] for key in finding.requirement_ids if key in places]
            if cited or not isinstance(finding, Story):
                place = min(cited, default=len(places) + MOST_NEAR)
                holds_amount = place > MOST_NEAR and written_in(texts_of(finding), amounts)
                ranked.append((MOST_NEAR if holds_amount else place, finding))
                if place > MOST_NEAR and isinstance(finding, Story):
                    far_stories.add(finding.id, " ".join(texts_of(finding)))
        alike = sample((far_stories.nearest(text, 2) for text in nearest), FEWEST_NEAR // 2)
        ranked.sort(key=lambda pair: MOST_NEAR - 0.5 if pair[1].id in alike else pair[0])
        return (finding for _, finding in ranked)

    def distant_stories(self, findings: Sequence[Finding]) -> set[str]:
        """Those whose criteria are enough: their other words have no number or name, and retell a requirement."""
        distant = {requirement.id for requirement in self._listed}.difference(self._near[: self._whole])
        return {
            story.id
            for story in findings
            if isinstance(story, Story) and story.basis != "confirmed" and distant.issuperset(story.requirement_ids)
            if not details_in(story.title, story.want, story.benefit)
        }

    def chapters(self, findings: Sequence[Finding], abridged: Collection[str]) -> dict[str, object]:
        seen = {finding.id for finding in findings}
        others = (finding for finding in findings_of(self._prd) if finding.id not in seen)
        names = (f"{CHAPTERS[type(other)]}: {other.name}" for other in others if isinstance(other, Named))
        return filled(**by_chapter(findings, abridged), not_shown=list(islice(names, MOST_NAMES)))


def _numbers(text: str) -> set[float]:
    """Each amount's value, and the number that it was written with: "7 days" also answers to "seven"."""
    quantities = find_quantities(text)
    words = (text[quantity.start : quantity.end].split()[0].rstrip("天日周个小时分钟元%") for quantity in quantities)
    return {quantity.value for quantity in (*quantities, *find_quantities(" , ".join(words)))} - {0, 1}


def _first(ids: Iterable[str], limit: int) -> list[str]:
    found: dict[str, None] = {}
    for key in ids:
        if len(found) == limit:
            break
        found[key] = None
    return list(found)
