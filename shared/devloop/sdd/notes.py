"""ADRs, insights and studies."""

from collections.abc import Iterator, Sequence

from devloop.contracts.design import Adr
from devloop.contracts.studies import Concept, Pattern, Study
from devloop.project.actions import action_id, adr_view
from devloop.sdd.book import Book
from devloop.sdd.moment import Moment
from devloop.sdd.sheet import Facts, Page, Sheet, page_of

STUDY_PAGES = {"ddd": "domain", "patterns": "patterns"}


def sheets(book: Book) -> Iterator[Sheet]:
    for number, (path, adrs) in enumerate(book.adr_pages.items(), 1):
        yield _decisions(book, page_of(book, "decisions", path, number), adrs)
    for number, (path, insights) in enumerate(book.insight_pages.items(), 1):
        fixed = {
            "insights": insights,
            "known": [name for one in insights for name in one.modules if name in book.design.modules],
            "links": book.links(*(one.requirement_ids for one in insights)),
        }
        yield Sheet(page_of(book, "insights", path, number), fixed)
    yield from (_study(book, one) for one in shown_studies(book))


def shown_studies(book: Book) -> list[Study]:
    found = (book.design.studies.get(method) for method in ("ddd", "patterns"))
    return [one for one in found if one and one.verdict != "disabled"]


def _decisions(book: Book, page: Page, adrs: Sequence[Adr]) -> Sheet:
    cited = (key for one in adrs for key in (*one.requirement_ids, *one.supersedes, one.superseded_by or ""))

    def moving(moment: Moment) -> Facts:
        work = moment.work
        # An action's error is left out: a forge's words may hold its address.
        return {
            "adrs": [adr_view(work, one) for one in adrs],
            "actions": {one.id: action.status for one in adrs if (action := work.actions.get(action_id(one)))},
        }

    return Sheet(page, {"links": book.links(cited)}, moving)


def _study(book: Book, study: Study) -> Sheet:
    parts: list[Study | Concept | Pattern] = [study, *study.concepts, *study.patterns]
    fixed = {
        "study": study,
        "known": [one.module for one in study.patterns if one.module in book.design.modules],
        "links": book.links(*(one.requirement_ids for one in parts)),
    }
    return Sheet(page_of(book, STUDY_PAGES[study.method]), fixed)
