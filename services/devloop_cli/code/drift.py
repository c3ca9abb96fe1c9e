"""`devloop code drift`."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from devloop.project.errors import Invalid, NotFound, Refused
from devloop_cli.code.inputs import Repo, analysis_of, text_of
from devloop_cli.code.output import first, print_json, print_lines
from devloop_cli.options import Json
from devloop_indexer.code.modules import drift as drifting
from devloop_indexer.code.modules.existing import modules_of
from devloop_indexer.code.project_files import project_file

SHOWN = 10


def drift(
    *,
    module_map: Annotated[Path | None, Parameter(name="--map", allow_leading_hyphen=True)] = None,
    project: Path | None = None,
    write_map: Path | None = None,
    repo: Repo = Path(),
    as_json: Json = False,
) -> int:
    """List the imports that break a module map. The exit code is 1 if there are any.

    Parameters
    ----------
    module_map
        A JSON file with `modules`, each with `name`, `depends_on` and optionally `paths`; - is standard input.
    project
        A folder that `devloop draft` made, for its module map.
    write_map
        Start a map in this new file, from the modules that the repository has.
    as_json
        Print the result as JSON.
    """
    if [module_map, project, write_map].count(None) != 2:
        raise Invalid("drift needs one module map.", remedy="Give --map FILE, --project DIR or --write-map FILE.")
    if write_map:
        _write(write_map, repo, as_json)
        return 0
    source = module_map or project_file(project or Path(), "module-map.json")
    modules = drifting.read_map(text_of(source), str(source))
    found = drifting.drift(analysis_of(repo), modules)
    if as_json:
        print_json(found)
    else:
        print_lines(_described(found))
    return 0 if found.ok else 1


def _write(path: Path, repo: Path, as_json: bool) -> None:
    found = modules_of(analysis_of(repo))
    if not found.modules:
        raise NotFound(f"{repo} holds no source file.", remedy="Name the repository's folder with --repo.")
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(json.dumps(drifting.starting_map(found), indent=2, ensure_ascii=False) + "\n")
    except FileExistsError:
        raise Refused(f"{path} exists.", remedy="Name a new file, or check this one with --map.") from None
    if as_json:
        print_json(found)
        return
    width = max(len(each.name) for each in found.modules)
    lines = [f"Wrote {path}.", "", *(f"  {each.name:<{width}}  {each.description}" for each in found.modules)]
    if found.dropped:
        lines += ["", "These dependencies close cycles. The map leaves them out, so --map reports their imports:"]
        lines += [f"  {each.module} → {each.on} ({each.imports})" for each in found.dropped]
    print_lines(lines)


def _described(found: drifting.Drift) -> Iterator[str]:
    pairs = defaultdict(list)
    for each in found.breaches:
        pairs[each.module, each.target_module].append(f"  {each.path}:{each.line} imports {each.imported}")
    for (module, target), lines in pairs.items():
        yield from (f"{module} may not depend on {target}", *lines, "")
    lists = {
        "Modules that match no file": found.unmatched_modules,
        "Paths that match no file": found.unmatched_paths,
        "Files in no module": found.unmatched_files,
        "Files in a language whose imports are not read": found.unchecked_files,
    }
    for title, items in lists.items():
        if items:
            yield from (f"{title} ({len(items):,})", *(f"  {item}" for item in first(items, SHOWN, "--json")), "")
    files = sum(each.files for each in found.modules)
    yield (
        f"Breaches: {len(found.breaches):,}. Imports between modules: {found.checked:,}."
        f" Modules matched: {len(found.modules):,}. Files checked: {files - len(found.unchecked_files):,}."
    )
