"""Sound revisions for the validator to judge, and small ways to spoil them."""

from dataclasses import dataclass, field, replace

from devloop.bus.blobs import digest
from devloop.contracts.prd import Change
from devloop.project.prd import Prd
from devloop.project.site import Site
from devloop_pm.pages.render import render
from devloop_validator.verdict import find_issues

BRIEF = """# Gym

## Classes

- Members can search for classes by date.
- Members can book a class.
- Members can cancel a booking: open it → pick a reason → confirm.
- The timetable must load within 2 seconds.

## Out of scope

- Personal training

## Glossary

- **Class**: a lesson for a group.
"""


@dataclass(frozen=True)
class Proposal:
    change: Change
    before: Prd = field(default_factory=Prd)
    published: Site = field(default_factory=Site)
    earlier: tuple = ()
    stored: dict = field(default_factory=dict)

    def rendered(self):
        """The revision, the site that has it, and the pages that it changed."""
        revision, blobs = render(self.before, self.published, self.earlier, self.change, {})
        self.stored.update({digest(blob): blob.decode() for blob in blobs})
        site = self.published.after(revision)
        pages = {path: "".join(self.stored[part] for part in site.pages[path].parts) for path in revision.pages}
        return revision, site, pages

    def issues(self, site=None, pages=None, decided=(), text=BRIEF):
        if pages is None:
            _, site, pages = self.rendered()
        return find_issues(self.before, site, self.change, {"call-1": text}, pages, decided)

    def having(self, **fields):
        return replace(self, change=self.change.model_copy(update=fields))

    def with_first(self, records, /, **fields):
        first, *others = getattr(self.change, records)
        return self.having(**{records: (first.model_copy(update=fields), *others)})

    def then(self, **records):
        """The next revision, which has only these records."""
        revision, site, _ = self.rendered()
        heading = {name: value for name, value in self.change if not isinstance(value, tuple)}
        records = {
            name: [one.model_copy(update={"rev": self.change.rev + 1}) for one in own] for name, own in records.items()
        }
        change = Change(**heading | {"rev": self.change.rev + 1}, **records)
        return Proposal(change, self.before.after(self.change), site, (*self.earlier, revision), self.stored)


def rules(issues):
    return {issue.rule for issue in issues}
