"""What the last runs did, in a line each."""

from collections.abc import Iterator, Mapping, Sequence

from devloop.contracts.runs import Outcome
from devloop.project.drafts import waits_for_draft
from devloop.project.jobs import DesignRun, Job, Run
from devloop.project.markdown import one_line
from devloop.project.state import Project
from devloop.text.counts import counted
from devloop.text.phrases import shorten
from devloop_gateway.guide.differences import edited_between

MOST_NAMED = 8
MOST_RUNS = 4
LONGEST_SUMMARY = 300


def runs_since(project: Project, first: Job) -> list[Job]:
    """That run, and those that have ended after it."""
    jobs = (*project.runs.values(), *project.design_runs.values()) if first.done else ()
    return sorted((job for job in jobs if job.done and job.phase_seq >= first.phase_seq), key=lambda job: job.phase_seq)


def outcome_of(project: Project, first: Job) -> Outcome | None:
    if not first.done:
        return "awaiting_draft" if waits_for_draft(project, first) else None
    designs = [job for job in runs_since(project, first) if job.agent == "architect"]
    return "failed" if designs and designs[-1].failed else first.done.outcome


def recap(project: Project, first: Job) -> Iterator[str]:
    if not first.done and all(job is not first for job in project.under_way):
        yield f"It is recorded, as {first.call_id}, and waits behind an earlier run."
    told = runs_since(project, first)
    confirmed = {job.call_id: ids for job in told if (ids := _only_confirmed(project, job))}
    if confirmed:
        yield f"PRD: {named([key for ids in confirmed.values() for key in ids], 'requirement')} confirmed."
    told = [job for job in told if job.call_id not in confirmed]
    for job in told[:1] + told[1:][1 - MOST_RUNS :]:
        if job.done and job.done.error:
            yield f"Run {job.call_id} stopped, and changed nothing."
        elif isinstance(job, Run):
            yield from _prd_lines(project, job)
        elif isinstance(job, DesignRun):
            yield _design_line(job)


def named(ids: Sequence[str], noun: str) -> str:
    return ", ".join(ids) if len(ids) <= MOST_NAMED else counted(len(ids), noun)


def _only_confirmed(project: Project, job: Job) -> list[str]:
    """The proposed answers that a run confirmed, if it did nothing else."""
    if not (isinstance(job, Run) and job.published and job.request.answers):
        return []
    *others, confirmed = edited_between(project, job.published.rev - 1, job.published.rev)
    return [] if any(others) else [requirement.id for requirement in confirmed]


def _prd_lines(project: Project, run: Run) -> Iterator[str]:
    assert run.done
    summary = shorten(one_line(run.done.summary), LONGEST_SUMMARY)
    facts = {"already there": list(run.done.duplicates)}
    if run.published:
        edited = edited_between(project, run.published.rev - 1, run.published.rev)._asdict()
        facts = {verb: [requirement.id for requirement in listed] for verb, listed in edited.items()} | facts
    listed = _listed(facts, "requirement")
    if run.published:
        yield f"PRD revision {run.published.rev}: {listed or summary}"
    elif not run.interventions:
        yield f"The PRD did not change; tell the person. {listed or summary}"
    elif listed:
        yield f"PRD: {listed}"


def _design_line(run: DesignRun) -> str:
    if not run.published:
        return "The design did not change."
    units = run.published.diff
    listed = _listed({"new": units.added, "changed": units.changed, "removed": units.removed}, "unit")
    return f"Design {run.published.change.rev}: {listed or 'no unit changed.'}"


def _listed(facts: Mapping[str, Sequence[str]], noun: str) -> str:
    parts = [f"{named(ids, noun)} {what}" for what, ids in facts.items() if ids]
    return "; ".join(parts) + "." * bool(parts)
