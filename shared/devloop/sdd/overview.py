"""The first page: how far the work has come, and what needs a person."""

from collections.abc import Sequence

from devloop.contracts.design_views import Mismatch
from devloop.contracts.queries import DesignStatus
from devloop.contracts.runs import Intervention
from devloop.project.design_views import mismatches
from devloop.sdd.book import Book
from devloop.sdd.moment import Moment
from devloop.sdd.notes import STUDY_PAGES
from devloop.sdd.revisions import account
from devloop.sdd.sheet import Facts, Sheet, page_of

MOST_MISMATCHES, MOST_STUCK, MOST_MODULES = 50, 20, 12


def sheet(
    book: Book, waiting: Sequence[Intervention] = (), design_status: DesignStatus = "current", prd_rev: int = 0
) -> Sheet:
    """It alone tells of open decisions, and of a PRD that has gone ahead to `prd_rev`."""
    design = book.design
    shown = list(design.modules.values())[:MOST_MODULES]
    fixed = {
        "counts": {
            "module": len(design.modules),
            "unit": len(design.units),
            "adr": sum(not one.superseded for one in design.adrs.values()),
            "insight": len(design.insights),
        },
        "latest": account(book, book.editions[-1]),
        "modules": shown,
        "has_data_model": bool(design.entities),
        "has_conventions": bool(design.conventions),
        "prd_href": book.in_prd("index.html"),
    }

    def address(one: Mismatch) -> str:
        if one.code == "needs_model":
            return f"{STUDY_PAGES[one.about]}.html"
        return book.in_prd("index.html") if one.code == "disputed" else book.links([one.about]).get(one.about, "")

    def moving(moment: Moment) -> Facts:
        found = list(mismatches(design, moment.work, waiting))
        stuck = [(key, one) for key, one in moment.work.units.items() if one.status in ("failed", "blocked")]
        return {
            "tally": moment.tally(design.units),
            "tallies": [moment.tally(unit.id for unit in book.units_of[one.name]) for one in shown],
            "prd_rev": max(prd_rev, book.prd.rev),
            "behind": design_status if prd_rev > design.prd.rev else "",
            "mismatches": [(one, address(one)) for one in found[:MOST_MISMATCHES]],
            "mismatch_count": len(found),
            "stuck": [(key, design.units[key].title, one.status, one.detail) for key, one in stuck[:MOST_STUCK]],
            "stuck_count": len(stuck),
            "links": book.links(key for key, _ in stuck[:MOST_STUCK]),
        }

    return Sheet(page_of(book, "index"), fixed, moving)
