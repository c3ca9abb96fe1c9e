"""Earlier revisions, assembled from the changes that made them."""

from collections.abc import Iterable
from functools import reduce

from devloop.contracts.prd import Change, Requirement, Story, T
from devloop.contracts.queries import Difference, Differences, DiffView, RevisionView
from devloop.project.errors import Invalid, NotFound
from devloop.project.site import Page, Publication, Site
from devloop.project.state import Project


def site_at(project: Project, rev: int) -> Site:
    if not 1 <= rev <= project.prd_rev:
        raise NotFound(f"There is no revision {rev}.", remedy=f"The latest is {project.prd_rev}.")
    return reduce(Site.after, (publication.revision for publication in project.publications[:rev]), Site())


def archived(publication: Publication) -> dict[str, Page]:
    """The pages that a revision replaced, by their paths in the project's folder."""
    return {
        f"history/prd/{path.rpartition('/')[2].removesuffix('.html')}-rev-{page.revs[-1]}.html": page
        for path, page in publication.replaced.items()
    }


def revision_view(publication: Publication) -> RevisionView:
    revision = publication.revision
    change = revision.change
    return RevisionView(
        rev=change.rev, ts=publication.ts, call_id=change.call_id, origin=change.origin, summary=revision.summary
    )


def diff(project: Project, start: int | None, end: int | None) -> DiffView:
    """By default, what the latest revision changed. Revision 0 is the empty PRD."""
    end = project.prd_rev if end is None else end
    start = max(end - 1, 0) if start is None else start
    if max(start, end) > project.prd_rev:
        raise NotFound(f"There is no revision {max(start, end)}.", remedy=f"The latest is {project.prd_rev}.")
    if start > end:
        raise Invalid(f"`from` ({start}) is after `to` ({end}).", remedy="Swap them.")
    before = [publication.revision.change for publication in project.publications[:start]]
    between = project.publications[start:end]
    revisions = [publication.revision for publication in between]
    return DiffView(
        from_rev=start,
        to_rev=end,
        revisions=[revision_view(publication) for publication in between],
        requirements=_differences(Requirement, before, [revision.change for revision in revisions]),
        stories=_differences(Story, before, [revision.change for revision in revisions]),
        sections_added=tuple(key for revision in revisions for key in revision.diff.sections_added),
    )


def _differences(kind: type[T], earlier: Iterable[Change], later: Iterable[Change]) -> Differences[T]:
    before, after = ({one.id: one for change in changes for one in change.of(kind)} for changes in (earlier, later))
    active = [one for one in after.values() if one.status == "active"]
    return Differences(
        added=[one for one in active if one.id not in before],
        changed=[Difference(before=before[one.id], after=one) for one in active if one.id in before],
        removed=[one for one in after.values() if one.status == "removed" and one.id in before],
    )
