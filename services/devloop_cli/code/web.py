"""`devloop code web`."""

from pathlib import Path
from typing import Literal

from devloop_cli.code.impact import impact_asked
from devloop_cli.code.inputs import Diff, Repo, Requirement, analysis_of
from devloop_cli.code.output import print_json, print_lines
from devloop_cli.options import Json
from devloop_indexer.code.cache import cache_home
from devloop_indexer.code.web.folder import write_site
from devloop_indexer.code.web.site import site_files


def web(
    *,
    out: Path | None = None,
    requirement: Requirement = None,
    diff: Diff = None,
    language: Literal["en", "zh"] = "en",
    repo: Repo = Path(),
    as_json: Json = False,
) -> None:
    """Write a site of a repository's modules, routes, components, architecture docs and impact.

    Parameters
    ----------
    out
        Where to put it. By default in DevLoop's cache, outside the working tree.
    language
        The language of the site.
    as_json
        Print the result as JSON.
    """
    if requirement is None and diff is None:
        analysis, asked = analysis_of(repo), None
    else:
        analysis, impact = impact_asked(repo, requirement, diff, None)
        asked = requirement or "".join(diff or ()), impact
    files = site_files(analysis, language, asked)
    # Where the cache cannot be written, `analysis.cache` is a folder that ends with this process.
    folder = out.absolute() if out else cache_home() / analysis.cache.name / "site"
    write_site(folder, files)
    pages, index = sum(path.endswith(".html") for path in files), folder / "index.html"
    if as_json:
        print_json({"index": str(index), "pages": pages})
    else:
        print_lines([f"Wrote {pages:,} pages. Open {index.as_uri()}"])
