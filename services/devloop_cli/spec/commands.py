"""`devloop spec validate`, `archive` and `rebase`. Start-up is most of their cost, so this imports little."""

import json
from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

from devloop.openspec.contents import Change, Contents
from devloop.openspec.findings import Blocked, Finding, Place, passes
from devloop.openspec.folder import Folder, find_root, locked
from devloop.openspec.validation import validate_change, validate_spec
from devloop_cli.exit_codes import FAILED
from devloop_cli.options import Json
from devloop_cli.terminal.text import show_lines

NOT_FOUND, NEEDS_A_REBASE = 2, 3

Directory = Annotated[Path, Parameter(name="--dir")]
Result = tuple[int, dict[str, object], list[str]]
"""The exit code, the JSON and the lines of text."""

app = App(name="spec", default_parameter=Parameter(negative=()))
app.command("devloop_cli.spec.importing:import_specs", name="import", help="Make a PRD of an OpenSpec folder's specs.")


@app.command
def validate(
    item: str | None = None,
    /,
    *,
    everything: Annotated[bool, Parameter(name="--all")] = False,
    kind: Annotated[Literal["change", "spec"] | None, Parameter(name="--type")] = None,
    strict: bool = False,
    as_json: Json = False,
    directory: Directory = Path(),
) -> int:
    """Check specs and open changes. Exits 1 if one is invalid, and 2 if it is not found.

    Parameters
    ----------
    item
        A change or a capability. By default, all of them.
    everything
        Check all of them.
    kind
        Check only changes, or only specs.
    strict
        Fail on warnings too.
    as_json
        Print the result as JSON.
    directory
        The project, its openspec folder, or any folder under them.
    """

    def job(root: Path) -> Result:
        contents = Contents(Folder(root))
        items = [("change", name) for name in contents.changes] + [("spec", name) for name in contents.capabilities]
        items = [each for each in items if kind in (None, each[0])]
        if item is not None and not everything:
            names = [name for _, name in items]
            if not (items := [each for each in items if each[1] == item.rstrip("/")]):
                raise _not_found(kind or "change or spec", item, names)
        reports, lines = [], []
        for sort, name in items:
            change = contents.changes[name] if sort == "change" else None
            findings = validate_change(contents, change) if change else validate_spec(contents, name)
            valid = passes(findings, strict=strict)
            reports.append({"id": name, "type": sort, "valid": valid, "issues": _as_json(findings)})
            if findings:
                lines += [f"{sort} {name}: {'valid' if valid else 'invalid'}", *_as_lines(root, findings), ""]
        failed = sum(not report["valid"] for report in reports)
        totals = {"items": len(items), "passed": len(items) - failed, "failed": failed}
        lines.append(f"{len(items) - failed} valid, {failed} invalid.")
        return FAILED if failed else 0, {"items": reports, "summary": {"totals": totals}}, lines

    return _run(job, directory, as_json)


@app.command
def archive(
    change: str,
    /,
    *,
    dry_run: bool = False,
    skip_specs: bool = False,
    as_json: Json = False,
    directory: Directory = Path(),
) -> int:
    """Apply a change to the specs and move it to the archive. Exits 1 if it is refused, and 3 if it needs a rebase.

    Parameters
    ----------
    change
        Its folder's name.
    dry_run
        Say what would happen, and write nothing.
    skip_specs
        Only move it.
    as_json
        Print the result as JSON.
    directory
        The project, its openspec folder, or any folder under them.
    """
    from devloop.openspec.archiving import archived_as, plan_archive

    def job(root: Path) -> Result:
        name = change.rstrip("/")
        report: dict[str, object] = {"change": name, "dry_run": dry_run}
        with locked(root):
            contents = Contents(folder := Folder(root, archived=True))
            if name not in contents.changes and (earlier := archived_as(contents, name)):
                report |= {"archived_as": earlier, "already_archived": True, "specs": [], "issues": []}
                return 0, report, [f"{name} is archived already, in {earlier}."]
            today = datetime.now().astimezone().date()
            plan = plan_archive(contents, _open_change(contents, name), today, skip_specs=skip_specs)
            (folder.check if dry_run else folder.commit)(plan.writes, (plan.source, plan.destination))
        specs, lines = [], _as_lines(root, plan.findings)
        for update in plan.updates:
            action = "retired" if update.text is None else "created" if update.created else "updated"
            names = {verb: getattr(update, verb) for verb in ("added", "modified", "removed", "renamed")}
            specs.append({"capability": update.capability, "action": action, **names})
            lines.append(f"{update.capability}: {action}")
            names["renamed"] = [f"{old} → {new}" for old, new in update.renamed.items()]
            lines += [f"  {verb:9}{each}" for verb, named in names.items() for each in named]
        lines.append(f"{'Would move' if dry_run else 'Moved'} {name} to {plan.destination}.")
        report |= {"archived_as": plan.destination, "already_archived": False, "specs": specs}
        return 0, report | {"issues": _as_json(plan.findings)}, lines

    return _run(job, directory, as_json)


@app.command
def rebase(change: str, /, *, as_json: Json = False, directory: Directory = Path()) -> int:
    """Record that a change now takes account of the specs as they are. Edit its deltas first: this does not.

    Parameters
    ----------
    change
        Its folder's name.
    as_json
        Print the result as JSON.
    directory
        The project, its openspec folder, or any folder under them.
    """
    from devloop.openspec import archiving

    def job(root: Path) -> Result:
        with locked(root):
            contents = Contents(folder := Folder(root))
            opened = _open_change(contents, change.rstrip("/"))
            folder.commit(archiving.rebase(contents, opened))
        return 0, {"change": opened.name, "issues": []}, [f"{opened.name} is now based on the specs as they are."]

    return _run(job, directory, as_json)


def _run(job: Callable[[Path], Result], directory: Path, as_json: bool) -> int:
    root = find_root(directory)
    try:
        if root is None:
            message = "There is no openspec folder here or above."
            raise Blocked(Place(str(directory.absolute())).error("not-found", None, message, "Name one with --dir."))
        try:
            code, report, lines = job(root)
        except OSError as error:
            place = Place(str(error.filename2 or error.filename or root))
            raise Blocked(place.error("disk", None, f"{error.strerror}.", "Mend that, then try again.")) from None
    except Blocked as blocked:
        rules = {finding.rule for finding in blocked.findings}
        code = NOT_FOUND if "not-found" in rules else NEEDS_A_REBASE if "stale-base" in rules else FAILED
        report = {"issues": _as_json(blocked.findings)}
        lines = [*_as_lines(root or directory, blocked.findings), "Nothing was changed."]
    if as_json:
        print(json.dumps({"ok": code == 0, "root": root and str(root), **report}, indent=2))
    else:
        show_lines(lines)
    return code


def _open_change(contents: Contents, name: str) -> Change:
    if name not in contents.changes:
        raise _not_found("open change", name, list(contents.changes))
    return contents.changes[name]


def _not_found(what: str, name: str, known: list[str]) -> Blocked:
    from difflib import get_close_matches

    nearest = ", ".join(get_close_matches(name, known, 5, 0))
    remedy = f"The nearest: {nearest}." if known else "This folder has none."
    return Blocked(Place(".").error("not-found", None, f'There is no {what} named "{name}".', remedy))


def _as_json(findings: Iterable[Finding]) -> list[dict[str, object]]:
    return [finding._asdict() for finding in findings]


def _as_lines(root: Path, findings: Iterable[Finding]) -> list[str]:
    shown = root.relative_to(Path.cwd()) if root.is_relative_to(Path.cwd()) else root
    lines = []
    for each in findings:
        where = f"{shown / each.path}:{each.line}" if each.line else shown / each.path
        lines += [f"{where}: {each.level.lower()}: {each.message} [{each.rule}]", f"    {each.remedy}"]
    return lines
