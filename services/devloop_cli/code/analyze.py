"""`devloop code analyze`."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from devloop_cli.code.inputs import Repo, analysis_of
from devloop_cli.code.output import first, print_json, print_lines
from devloop_cli.options import Json
from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.model import Import, plain

SHOWN = 8


def analyze(
    *, repo: Repo = Path(), as_json: Json = False, full: Annotated[bool, Parameter(negative=())] = False
) -> None:
    """Read a repository: its packages, frameworks, symbols, imports, components, routes, tests and docs.

    Parameters
    ----------
    as_json
        Print the result as JSON.
    full
        Shorten no list. With --json, add every file's symbols, imports, components and routes.
    """
    analysis = analysis_of(repo)
    if as_json:
        print_json(_report(analysis) | ({"details": list(analysis.files.values())} if full else {}))
    else:
        print_lines(_summary(analysis, None if full else SHOWN))


def _resolutions(analysis: Analysis) -> dict[str, int]:
    counts = Counter(each.resolution for file in analysis.files.values() for each in file.imports)
    return {name: counts[name] for name in ("resolved", "external", "skipped", "unresolved")}


def _unresolved(analysis: Analysis) -> list[tuple[str, Import]]:
    files = analysis.files.values()
    return [(file.path, each) for file in files for each in file.imports if each.resolution == "unresolved"]


def _report(analysis: Analysis) -> dict[str, object]:
    return {
        "root": str(analysis.root),
        "files": len(analysis.files),
        "refreshed": len(analysis.refreshed),
        "languages": analysis.languages,
        "frameworks": analysis.frameworks,
        "packages": plain(analysis.packages),
        **analysis.counts,
        "imports": _resolutions(analysis),
        "unresolved": [{"path": path, "line": each.line, "text": each.text} for path, each in _unresolved(analysis)],
        "syntax_errors": [path for path, file in analysis.files.items() if file.has_syntax_errors],
        "docs": [
            {"path": doc.path, "title": doc.title, "diagrams": len(doc.diagrams)}
            for doc in analysis.docs
            if doc.is_architecture
        ],
        "skipped": analysis.skipped,
        "warnings": analysis.warnings,
    }


def _summary(analysis: Analysis, shown: int | None) -> Iterator[str]:
    yield f"{analysis.root}: {len(analysis.files):,} read, {len(analysis.skipped):,} skipped."
    if analysis.files:
        yield ""
        yield f"Languages   {_tally(analysis.languages)}"
        yield f"Frameworks  {', '.join(analysis.frameworks) or 'none recognised'}"
        yield f"Found       {_tally(analysis.counts)}"
        yield f"Imports     {_tally(_resolutions(analysis))}"
    else:
        yield "It holds no text file that .gitignore lets through. Name another folder with --repo."
    lists = {
        "Packages": [f"{package.name} ({package.manifest})" for package in analysis.packages],
        "Architecture docs": [f"{doc.path}: {doc.title}" for doc in analysis.docs if doc.is_architecture],
        "Unresolved imports": [f"{path}:{each.line} {each.text}" for path, each in _unresolved(analysis)],
        "Parsed in part": [path for path, file in analysis.files.items() if file.has_syntax_errors],
    }
    reasons = defaultdict(list)
    for each in analysis.skipped:
        reasons[f"Skipped: {each.why}"].append(each.path)
    for title, items in (lists | reasons).items():
        if items:
            yield from ("", f"{title} ({len(items):,})", *(f"  {item}" for item in first(items, shown, "--full")))


def _tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())
