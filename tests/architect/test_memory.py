"""What a folded project holds on to."""

import weakref
from datetime import UTC, datetime

from devloop.contracts import events
from devloop.contracts.fields import ProjectKey
from devloop.project.evolve import evolve
from devloop.project.prd import Prd
from devloop.project.state import Project


def fold(project, event):
    about = {"id": f"command-{project.seq}", "source": "devloop/gateway", "subject": "acme/shop", "type": event.type}
    envelope = events.Envelope(**about, time=datetime.now(UTC), data=event)
    evolve(project, events.Record(seq=project.seq + 1, envelope=envelope, revision=None, design=None))


def test_a_run_that_published_nothing_lets_go_of_the_prd_that_it_was_given():
    project = Project(ProjectKey("acme", "shop"), prd=Prd(rev=1))
    fold(project, events.ProjectCreated(name="Shop", language="en", handoff="manual"))
    fold(project, events.HandoffAccepted(call_id="design", origin="sam"))
    given, project.prd = weakref.ref(project.prd), Prd(rev=2)
    assert given()

    fold(project, events.RunCancelled(call_id="design", by="sam"))

    assert given() is None
