"""Rules about a site as a whole."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from devloop.contracts.prd import Prd
from devloop.contracts.runs import Issue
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


def check_site(prd: Prd, files: Mapping[str, str]) -> Iterator[Issue]:
    for path in files:
        if not _PATH.fullmatch(path):
            yield Issue(rule="safe_path", message=f"{path[:120]!r} is not a path that a site may have.")
    for path in REQUIRED:
        if path not in files:
            yield Issue(rule="required_files", message=f"{path} is missing.")
    if not any(path.startswith("prototype/proto-") for path in files):
        yield Issue(rule="required_files", message="There is no prototype/proto-*.html.")
    pages = {path: read_page(path, html, prd.rev) for path, html in files.items() if path.endswith(".html")}
    for path, page in pages.items():
        yield from (Issue(rule=rule, message=f"{path}: {fault}.") for rule, fault in page.faults)
        for file, anchor in sorted(page.links):
            if file not in files or (anchor and file in pages and anchor not in pages[file].ids):
                yield Issue(rule="no_broken_link", message=f"{path}: the link to {file}#{anchor} leads nowhere.")
    yield from _everything_shown(prd, pages)


def _everything_shown(prd: Prd, pages: Mapping[str, PageFacts]) -> Iterator[Issue]:
    shown: dict[str, list[str]] = defaultdict(list)
    for page in pages.values():
        for key, text in page.defined:
            shown[key].append(text)
    wanted = {one.id: one.text for one in prd.requirements} | {one.id: one.title for one in prd.stories}
    for key, text in wanted.items():
        if len(shown[key]) != 1:
            yield Issue(rule="everything_shown", message=f"{key} is defined {len(shown[key])} times on the site.")
        elif "".join(text.split()) not in "".join(shown[key][0].split()):
            yield Issue(rule="everything_shown", message=f"The site does not show the text of {key}.")
