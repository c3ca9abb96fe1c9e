"""Rules about a site as a whole."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

from devloop.contracts.prd import Change
from devloop.contracts.runs import Issue
from devloop.project.site import Site
from devloop_validator.markup import PageFacts, read_page

REQUIRED = (
    "index.html",
    "reading-guide.html",
    "product/background.html",
    "product/personas.html",
    "product/original-req.html",
    "product/scope.html",
    "product/success-metrics.html",
    "product/glossary.html",
    "feature/feature-tree.html",
    "flow/user-flows.html",
    "assets/shell.css",
    "assets/shell.js",
)
_PATH = re.compile(r"([a-z0-9][a-z0-9-]*/)*[a-z0-9][a-z0-9-]*\.(html|css|js|json|svg)", re.IGNORECASE | re.ASCII)


def check_site(site: Site, change: Change, pages: Mapping[str, str]) -> Iterator[Issue]:
    """`site` already has the revision. `pages` are those that it changed; the others were checked in their time."""
    paths = {*site.pages, *site.assets}
    for path in paths:
        if not _PATH.fullmatch(path):
            yield Issue(rule="safe_path", message=f"{path[:120]!r} is not a path that a site may have.")
    for path in REQUIRED:
        if path not in paths:
            yield Issue(rule="required_files", message=f"{path} is missing.")
    if not any(path.startswith("prototype/proto-") for path in paths):
        yield Issue(rule="required_files", message="There is no prototype/proto-*.html.")
    facts = {path: read_page(path, html, change.rev) for path, html in pages.items()}

    @cache
    def anchors(path: str) -> set[str]:
        return facts[path].ids if path in facts else set(site.pages[path].items)

    for path, page in facts.items():
        yield from (Issue(rule=rule, message=f"{path}: {fault}.") for rule, fault in page.faults)
        for file, wanted in sorted(page.links.items()):
            broken = wanted - anchors(file) - {""} if file in site.pages else () if file in paths else wanted
            for anchor in sorted(broken):
                yield Issue(rule="no_broken_link", message=f"{path}: the link to {file}#{anchor} leads nowhere.")
    yield from _everything_shown(change, facts)


def _everything_shown(change: Change, pages: Mapping[str, PageFacts]) -> Iterator[Issue]:
    shown: dict[str, list[str]] = defaultdict(list)
    for page in pages.values():
        for key, text in page.defined:
            shown[key].append(text)
    wanted = {one.id: one.text for one in change.requirements} | {one.id: one.title for one in change.stories}
    for key, text in wanted.items():
        if len(shown[key]) != 1:
            yield Issue(
                rule="everything_shown", message=f"{key} is defined {len(shown[key])} times in the new sections."
            )
        elif text not in shown[key][0] and "".join(text.split()) not in "".join(shown[key][0].split()):
            yield Issue(rule="everything_shown", message=f"The site does not show the text of {key}.")
