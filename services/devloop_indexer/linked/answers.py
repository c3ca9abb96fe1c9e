"""The answers that people and agents read: those of `devloop code`, with what the project knows passed in."""

from typing import Any, cast

import msgspec
from cachetools import LRUCache

from devloop.contracts import code_queries as asked
from devloop.contracts.code_queries import CodeAnswer, Topic, UnitFiles
from devloop.contracts.repository import RelevantFile
from devloop.project.errors import NotFound, TooLarge
from devloop.project.repository import pack
from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.context.package import Form, rendered
from devloop_indexer.code.context.packing import context_for_diff, context_for_requirement
from devloop_indexer.code.diagnosis.diagnose import diagnose
from devloop_indexer.code.impact import impact_of_diff, impact_of_requirement
from devloop_indexer.code.model import File, plain
from devloop_indexer.code.modules.drift import MappedModule, drift
from devloop_indexer.code.modules.existing import modules_of
from devloop_indexer.code.redaction import holds_secrets, redacted
from devloop_indexer.code.search import Glossary, search
from devloop_indexer.code.search.terms import words
from devloop_indexer.code.testing import plan_tests
from devloop_indexer.linked.job import Job, text_of
from devloop_indexer.linked.locating import Finder

FILES, TESTS, SYMBOLS = 8, 4, 6

_sites: LRUCache[tuple[object, ...], dict[str, bytes]] = LRUCache(2)


def public(job: Job, question: asked.Paged, analysis: Analysis, glossary: Glossary, commit: str | None) -> CodeAnswer:
    read = {"repository": job.name, "commit": commit}
    # One more than the page holds tells whether another follows.
    enough = question.offset + question.limit + 1
    found: object
    match question:
        case asked.SearchCode():
            found = {"hits": search(analysis, question.text, enough, glossary)}
        case asked.Diagnose():
            found = diagnose(analysis, question.output, job.requirements)
        case asked.CheckDrift():
            found = drift(analysis, [MappedModule(one.name, one.depends_on, one.paths) for one in job.modules])
        case asked.AboutChange(kind="context"):
            return pack(_context(job, question, analysis, glossary))
        case asked.AboutChange():
            if (text := _wanted(job, question)) is None:
                found = impact_of_diff(analysis, question.diff or None)
            else:
                found = impact_of_requirement(analysis, text, glossary, enough)
            if question.kind == "tests":
                found = plan_tests(analysis, found, job.unit.contract.acceptance_criteria if job.unit else (), glossary)
        case _:
            found = _summary(analysis)
    return _paged(read | cast("dict[str, Any]", plain(found)), question.offset, question.limit)


def page(job: Job, analysis: Analysis, path: str) -> bytes:
    from devloop_indexer.code.web.site import site_files

    if (key := (job.name, analysis.fingerprint, analysis.skipped, job.language)) not in _sites:
        _sites[key] = site_files(analysis, job.language, title=job.name)
    if (content := _sites[key].get(path)) is None:
        raise NotFound(f"The knowledge site has no {path[:200]}.", remedy="Start from code/site/index.html.")
    return content


def files_of_unit(job: Job, analysis: Analysis, glossary: Glossary) -> UnitFiles:
    """What it changed before, what has its words, what its dependencies changed, and tests."""
    assert job.unit
    text, own = text_of(job.unit), (job.unit.id, job.unit.removes)
    impact = impact_of_requirement(analysis, text, glossary, FILES)
    finder, held = Finder(analysis, glossary), job.unit.contract.requirements
    found = [finder.find(Topic(id=one.id, feature="", text=one.text)) for one in held]
    named, near = ([path for pair in found for path in pair[side]] for side in (0, 1))
    changed = [(key, path, f"changed by {key}") for key, paths in job.changed.items() for path in paths]
    offered = [
        *((path, why) for key, path, why in changed if key in own),
        *((one.path, one.why) for one in impact.files if one.level == "direct"),
        *((path, "named for what a requirement is about") for path in named[:FILES]),
        *((one.path, one.why) for one in impact.files if one.level == "indirect"),
        *[(path, why) for key, path, why in changed if key not in own][:FILES],
        *((one.path, f"test; {one.why}") for one in impact.tests[:TESTS] if one.priority == "P0"),
        *((path, "test; has a requirement's words") for path in near[:TESTS]),
    ]
    wanted, files = set(words(text)), dict[str, RelevantFile]()
    for path, why in offered:
        if path in analysis.files and path not in files and not holds_secrets(path):
            symbols = _key_symbols(analysis.files[path], wanted)
            files[path] = RelevantFile(path=path, why=redacted(why), symbols=symbols)
    return UnitFiles(files=tuple(files.values()))


def _key_symbols(file: File, wanted: set[str]) -> tuple[str, ...]:
    ranked = sorted(
        file.symbols,
        key=lambda one: (-len(wanted.intersection(words(one.name))), bool(one.parent), one.line - one.end_line),
    )
    return tuple(dict.fromkeys(f"{one.parent}{'.' * bool(one.parent)}{one.name}" for one in ranked))[:SYMBOLS]


def _wanted(job: Job, question: asked.AboutChange) -> str | None:
    if question.diff is not None:
        return None
    return text_of(job.unit) if job.unit and question.requirement is None else question.requirement


def _context(job: Job, question: asked.AboutChange, analysis: Analysis, glossary: Glossary) -> bytes:
    form: Form = "markdown" if question.markdown else "json"
    if (text := _wanted(job, question)) is None:
        package = context_for_diff(analysis, question.diff or None, question.budget, form)
    else:
        package = context_for_requirement(analysis, text, question.budget, form, glossary)
    return rendered(package, form).encode()


def _summary(analysis: Analysis) -> dict[str, object]:
    modules = modules_of(analysis).modules
    return {
        "files": len(analysis.files),
        "languages": analysis.languages,
        "frameworks": analysis.frameworks,
        **analysis.counts,
        "modules": [msgspec.structs.asdict(one) | {"files": len(one.files)} for one in modules],
        "packages": analysis.packages,
        "docs": [{"path": one.path, "title": redacted(one.title)} for one in analysis.docs if one.is_architecture],
        "skipped": analysis.skipped,
    }


def _paged(answer: dict[str, Any], offset: int, limit: int) -> CodeAnswer:
    """Each list shows the same window. A page that would not fit a message is shorter, and `next` says so."""
    lists = {name: value for name, value in answer.items() if isinstance(value, list)}
    end = offset + limit
    more = [name for name, value in lists.items() if len(value) > end]
    cut = {name: value[offset:end] for name, value in lists.items()}
    try:
        return pack(msgspec.json.encode(answer | cut | {"next": str(end) if more else None, "continued": more}))
    except TooLarge:
        if limit == 1:
            raise
        return _paged(answer, offset, limit // 2)
