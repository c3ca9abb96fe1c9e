"""A context package as Markdown. Its own words are English, which every coding agent reads."""

from collections.abc import Iterable, Iterator

from devloop.contracts.context import Answer, ContextPackage, Decision, Neighbour
from devloop.contracts.design import Entity, Held, Operation
from devloop.contracts.repository import RelevantFile
from devloop.project.markdown import code, inline

MOST_PATHS = 8
_HEADINGS = {
    "requirements": "Requirements",
    "acceptance_criteria": "Acceptance criteria",
    "interfaces": "Interfaces to offer",
    "data": "Data",
    "checks": "Further checks",
    "added": "New since this unit last passed",
    "dropped": "No longer wanted, though the code has it",
    "answers": "What people have answered",
    "last_report": "The last report on this unit",
    "constraints": "Constraints on the whole product",
    "dependencies": "Units to build on",
    "files": "Files to start from, named as in the repository",
    "decisions": "Architecture decisions",
    "conventions": "The company's conventions, where the above is silent",
    "terms": "Terms",
    "dependents": "Units that will build on this one",
    "out_of_scope": "Not to be built",
}


def heading(name: str) -> str:
    return f"## {_HEADINGS[name]}"


def markdown(package: ContextPackage) -> str:
    return "\n\n".join(_blocks(package)) + "\n"


def entry_markdown(entry: object) -> str:
    match entry:
        case Held():
            return f"- {entry.id}: {inline(entry.text)}"
        case Operation():
            return f"- {code(entry.signature)} {inline(entry.purpose)}".rstrip()
        case Entity():
            return f"- {inline(entry.name)}{': ' * bool(entry.fields)}{', '.join(map(inline, entry.fields))}"
        case Neighbour():
            offers = (f"  {entry_markdown(one)}" for one in (*entry.interfaces, *entry.data))
            return "\n".join([f"- {entry.id} {inline(entry.title)} ({inline(entry.module)})", *offers])
        case RelevantFile():
            symbols = f" Symbols: {', '.join(map(code, entry.symbols))}" if entry.symbols else ""
            return f"- {code(entry.path)}: {inline(entry.why)}.{symbols}"
        case Decision():
            return f"- {entry.id} ({entry.status}): {inline(entry.decision)}"
        case Answer():
            return f"- Asked: {inline(entry.question[-500:])}\n  Answered: {inline(entry.answer)}"
        case _:
            return f"- {inline(str(entry))}"


def _blocks(package: ContextPackage) -> Iterator[str]:
    module, contract = package.module, package.contract
    yield f"# {package.unit_id}: {inline(package.title)}"
    yield f"One unit of work on {inline(package.product)}. Do all of it, with tests, and no other unit's work."
    stack = f" Stack: {inline(module.stack)}" if module.stack else ""
    yield f"Module: {inline(module.name)}. {inline(module.responsibility)}{stack}".rstrip()
    if module.paths:
        more = f" and {len(module.paths) - MOST_PATHS} more" * (len(module.paths) > MOST_PATHS)
        yield f"Its code is in {', '.join(map(code, module.paths[:MOST_PATHS]))}{more}."
    yield f"Goal: {inline(contract.goal)}"
    if contract.notes:
        yield f"Notes: {inline(contract.notes)}"
    parts: Iterable[tuple[str, object]] = (*contract, *(package.redo or ()), *package)
    for name, entries in parts:
        if name in _HEADINGS and isinstance(entries, tuple) and entries:
            yield heading(name)
            yield "\n".join(map(entry_markdown, entries))
    if package.files_missing:
        yield "The repository's index did not answer in time, so no files are listed."
    if package.omitted:
        yield f"{package.omitted:,} further entries were left out to keep this short."
