"""What a worker process does: it opens the right state of a repository, and answers one question."""

import fcntl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from devloop.contracts import code_queries as asked
from devloop.contracts.code_queries import CodeAnswer, Fault
from devloop.contracts.events import UnitTraced
from devloop.contracts.repository import CodeFile
from devloop.project.errors import Problem, Unavailable
from devloop.project.repository import pack
from devloop_indexer.code.analysis import Analysis, analyze
from devloop_indexer.code.cache import cache_home
from devloop_indexer.code.languages import is_test
from devloop_indexer.code.project_files import glossary_of
from devloop_indexer.code.search.index import Index
from devloop_indexer.linked import answers, commits, locating
from devloop_indexer.linked.copies import copy_at, copy_home
from devloop_indexer.linked.job import NEIGHBOURS, Job

MOST_CHANGED = 200


def answer(job: Job) -> CodeAnswer:
    try:
        with _opened(job) as (analysis, commit):
            return _answer(job, analysis, commit)
    except (OSError, Unavailable) as error:
        # Their own messages name the cache's folder.
        cause = f"{job.name} could not be indexed{f': {error.strerror}' if isinstance(error, OSError) else ''}."
        remedy = "The operator can check that the indexer can read it, and has room in XDG_CACHE_HOME."
        return CodeAnswer(fault=Fault(kind="Unavailable", cause=cause, remedy=remedy))
    except Problem as problem:
        cause = problem.cause.replace(str(job.root), job.name).replace(str(cache_home()), "")
        return CodeAnswer(fault=Fault(kind=type(problem).__name__, cause=cause, remedy=problem.remedy))


def warm(job: Job) -> None:
    with _opened(job) as (analysis, _):
        Index(analysis)


def trace(root: Path, passes: Sequence[tuple[str, str | None]], places: Sequence[int]) -> dict[int, UnitTraced]:
    """For those of the passes at `places` whose commit the repository has."""
    before = {place: passes[max(0, place - NEIGHBOURS) : place] for place in places}
    reported = {one for place in places for _, one in (passes[place], *before[place])}
    known, traced = commits.known(root, reported), {}
    for place in places:
        unit_id, commit = passes[place][0], known.get(passes[place][1] or "")
        earlier = [known[one] for _, one in before[place] if one in known]
        if commit and (changes := commits.own_changes(root, unit_id, commit, earlier)) is not None:
            paths = [one.path for one in changes if one.status != "deleted"]
            deleted = [one.path for one in changes if one.status == "deleted"][:MOST_CHANGED]
            kept = paths[:MOST_CHANGED]
            files = [CodeFile(path=one, kind="test" if is_test(one) else "source", found_by="commit") for one in kept]
            more = len(paths) - len(files)
            traced[place] = UnitTraced(unit_id=unit_id, commit=commit, files=files, deleted=deleted, more=more)
    return traced


def _answer(job: Job, analysis: Analysis, commit: str | None) -> CodeAnswer:
    glossary = glossary_of(job.terms)
    match question := job.question:
        case asked.ReadPage():
            return pack(answers.page(job, analysis, question.path))
        case asked.FindModules():
            return pack(locating.modules(analysis, question.known).model_dump_json().encode())
        case asked.LocateTopics():
            return pack(locating.topics(analysis, question, glossary).model_dump_json().encode())
        case asked.FilesOfUnit():
            return pack(answers.files_of_unit(job, analysis, glossary).model_dump_json().encode())
        case _:
            return answers.public(job, question, analysis, glossary, commit)


@contextmanager
def _opened(job: Job) -> Iterator[tuple[Analysis, str | None]]:
    """The analysis, and its commit if it is not of the checkout."""
    if (commit := commits.ahead(job.root, job.commits)) is None:
        yield analyze(job.root), None
        return
    home = copy_home(job.root, job.key)
    with (home / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        copy = copy_at(job.root, commit, home)
        yield analyze(copy or job.root), commit if copy else None
