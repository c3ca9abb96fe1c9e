"""A short fault run. `python -m bench.faults` makes a long one."""

from dataclasses import replace

import pytest

from tests.faults.audit import forks, is_behind, project_faults
from tests.faults.storm import TARGETS, fault_run
from tests.support.cluster import LOG


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    # This seed kills a gateway last, when every client has a stream to resume.
    return fault_run(tmp_path_factory.mktemp("faults"), kills=len(TARGETS), seed=12, DEVLOOP_ACK_WAIT="3")


def test_nothing_is_lost_or_repeated_when_each_service_and_the_leader_are_killed(outcome):
    assert outcome.faults == []
    assert (set(outcome.kills), len(outcome.projects), len(outcome.copies[LOG])) == (set(TARGETS), 50, 3)


def without(events, name):
    return [event for event in events if event[1] != name]


def failed(events):
    return [(seq, name, data | {"error": {"message": "Gave up."}}) for seq, name, data in events]


DAMAGE = {
    "has 0 of requirement.received": lambda one: {"log": without(one.log, "requirement.received")},
    "has 0 of agent.done": lambda one: {"log": without(one.log, "agent.done")},
    "has 2 of prd.updated": lambda one: {"log": one.log * 2},
    "did not end well": lambda one: {"log": failed(one.log)},
    "was answered with 500": lambda one: {"commands": [replace(each, surprises=["500"]) for each in one.commands]},
    "the PRD lacks": lambda one: {"requirements": one.requirements[1:]},
    "one too many": lambda one: {"requirements": one.requirements + one.requirements[:1]},
    "the design is designing": lambda one: {"view": one.view | {"design_status": "designing"}},
    "differ in prd/index.html": lambda one: {"mirror": one.mirror | {"prd/index.html": "stale"}},
    "differ in left-over.html": lambda one: {"mirror": one.mirror | {"left-over.html": "stale"}},
    "differ in units.json": lambda one: {"mirror": {}},
    "the SSE client differs": lambda one: {"heard": one.heard[:3] + one.heard[4:]},
    "missed [], extra [": lambda one: {"heard": one.heard[:4] + one.heard[3:]},
    "missed [], extra []": lambda one: {"heard": one.heard[::-1]},
}


@pytest.mark.parametrize("complaint", DAMAGE)
def test_the_audit_notices_damage(outcome, complaint):
    project = outcome.projects[0]

    damaged = replace(project, **DAMAGE[complaint](project))

    assert complaint in "\n".join(project_faults(damaged))


def test_the_audit_waits_for_a_run_that_has_not_ended(outcome):
    project = outcome.projects[0]
    unfinished = without(project.log, "agent.done")

    assert (is_behind(project), is_behind(replace(project, log=unfinished, heard=unfinished))) == (False, True)


def test_the_audit_notices_a_node_that_is_behind_or_has_forked(outcome):
    log = outcome.copies[LOG]["nats-1"]
    copies = {"whole": log, "behind": log[:-1], "forked": [*log[:-1], log[-1] | {"data": ""}], "same": log}

    assert [fault.split()[2] for fault in forks(LOG, copies)] == ["behind", "forked"]
