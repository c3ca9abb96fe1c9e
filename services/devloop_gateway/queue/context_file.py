"""A context package as Markdown. Its own words are English, which every coding agent reads."""

from collections.abc import Iterator, Sequence
from textwrap import indent

from devloop.contracts.context import Answer, ContextPackage, Decision, Dependency, Neighbour
from devloop.contracts.design import Conventions, Entity, EntityDefinition, Held, Operation
from devloop.contracts.design_views import EntityDiff
from devloop.contracts.repository import RelevantFile
from devloop.project.data_model_markdown import conventions_markdown, diff_markdown, entity_markdown
from devloop.project.markdown import code, fenced, inline

MOST_PATHS = 8
# In the order of the page.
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
    "obeys": "Requirements of other units that this one must obey",
    "qualities": "Qualities to meet where they apply to this unit",
    "constraints": "Constraints on the whole product",
    "design_conventions": "Conventions of this project",
    "entities": "Entities, which all units share",
    "entity_changes": "Changes to entities: migrate the code and data that do not have them yet",
    "related_entities": "Related entities",
    "dependencies": "Units to build on",
    "indirect_dependencies": "Units that those build on",
    "files": "Files to start from, named as in the repository",
    "screens": "On screen, as the PRD sketches it",
    "insights": "The Architect's warnings",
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
    """A list item, or blocks that end with a line break."""
    match entry:
        case Held(definition=""):
            return f"- {_named(entry)}: {inline(entry.text)}"
        case Held():
            # Outside the list, since indenting would change it.
            return f"- {_named(entry)}: {inline(entry.text)} Follow this exactly:\n\n{fenced(entry.definition)}\n"
        case Operation():
            return f"- {code(entry.signature)} {inline(entry.purpose)}".rstrip()
        case Entity():
            return f"- {inline(entry.name)}{': ' * bool(entry.fields)}{', '.join(map(inline, entry.fields))}"
        case EntityDefinition():
            return entity_markdown("en", entry) + "\n"
        case EntityDiff():
            return diff_markdown("en", entry) + "\n"
        case Conventions():
            return conventions_markdown("en", entry)
        case Neighbour():
            state = f": {entry.status}" if isinstance(entry, Dependency) else ""
            title = f"- {entry.id} {inline(entry.title)} ({inline(entry.module)}){state}"
            return "\n".join([title, *(indent(line, "  ") for line in _neighbour_lines(entry))])
        case RelevantFile():
            symbols = f" Symbols: {', '.join(map(code, entry.symbols))}" if entry.symbols else ""
            return f"- {code(entry.path)}: {inline(entry.why)}.{symbols}"
        case Decision():
            return f"- {entry.id} {inline(entry.title)} ({entry.status}): {inline(entry.decision)}"
        case Answer():
            return f"- Asked: {inline(entry.question[-500:])}\n  Answered: {inline(entry.answer)}"
        case str() if "\n" in entry.strip():
            return f"-\n{indent(fenced(entry), '  ')}"
        case _:
            return f"- {inline(str(entry))}"


def _named(held: Held) -> str:
    return f"{held.id} ({inline(held.own_id)})" if held.own_id else held.id


def _neighbour_lines(unit: Neighbour) -> Iterator[str]:
    yield from map(entry_markdown, (*unit.interfaces, *(entity for entity in unit.data if entity.fields)))
    if names := [inline(entity.name) for entity in unit.data if not entity.fields]:
        yield f"- Entities: {', '.join(names)}"
    if isinstance(unit, Dependency):
        if unit.commit:
            yield f"- Commit: {code(unit.commit)}"
        if unit.files:
            yield f"- Changed: {_paths(unit.files, unit.files_omitted)}"
        if unit.report:
            yield f"- Its report:\n{indent(fenced(unit.report), '  ')}"


def _paths(paths: Sequence[str], omitted: int) -> str:
    return ", ".join(map(code, paths)) + f" and {omitted} more" * (omitted > 0)


def _sections(package: ContextPackage) -> dict[str, Sequence[object]]:
    """The entries under each heading, without those that another heading already has."""
    contract, conventions = package.contract, package.design_conventions
    defined = {entity.name for entity in package.entities}
    required = {held.text for held in contract.requirements}
    definitions = {held.definition: f"The definition of {held.id}, above." for held in contract.requirements}
    return {
        **dict((*contract, *(package.redo or ()), *package)),
        "acceptance_criteria": [line for line in contract.acceptance_criteria if line not in required],
        "data": [entity for entity in contract.data if entity.fields or entity.name not in defined],
        "added": [definitions.get(line, line) for line in package.redo.added] if package.redo else (),
        "design_conventions": [conventions] if conventions else (),
    }


def _blocks(package: ContextPackage) -> Iterator[str]:
    module, contract = package.module, package.contract
    yield f"# {package.unit_id}: {inline(package.title)}"
    yield f"One unit of work on {inline(package.product)}. Do all of it, with tests, and no other unit's work."
    if package.summary:
        yield f"The product: {inline(package.summary)}"
    if package.users:
        yield "\n".join(["Its users:", *(f"- {inline(user)}" for user in package.users)])
    stack = f" Stack: {inline(module.stack)}" if module.stack else ""
    yield f"Module: {inline(module.name)}. {inline(module.responsibility)}{stack}".rstrip()
    if module.paths:
        yield f"Its code is in {_paths(module.paths[:MOST_PATHS], len(module.paths) - MOST_PATHS)}."
    yield f"Goal: {inline(contract.goal)}"
    if contract.notes:
        yield f"Notes: {inline(contract.notes)}"
    sections = _sections(package)
    for name in _HEADINGS:
        if entries := sections.get(name):
            yield heading(name)
            if name == "entities":
                yield "In a type, `?` marks what may be missing, `[]` a list, and an entity's name a reference to it."
            yield "\n".join(map(entry_markdown, entries)).rstrip("\n")
    if package.files_missing:
        yield "The repository's index did not answer in time, so no files are listed."
    if package.omitted:
        yield f"{package.omitted:,} further entries were left out to keep this short."
