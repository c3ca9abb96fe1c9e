import pytest

GYM = (
    "# Accounts",
    "Members can sign in with an email address and a password.",
    "Members can sign in with an SMS code.",
    "An account is locked after 5 failed sign-in attempts.",
    "# Classes",
    "Managers can create a class with a name, a date and a trainer.",
    "Members can book a class.",
    "Members can cancel a booking up to 2 hours before the class.",
    "# Payments",
    "Members can pay for a membership by card.",
    "Only managers can refund a payment.",
    "# Constraints",
    "The timetable must load within 2 seconds.",
    "The back end must use PostgreSQL.",
    "Personal training is out of scope.",
)


@pytest.fixture
def undesigned(server):
    return server.project(*GYM)


@pytest.fixture
def gym(undesigned):
    assert undesigned.accept()["outcome"] == "published"
    return undesigned


@pytest.fixture(params=["server", "claude"], ids=["rules", "claude"])
def built(request):
    """On each engine, a designed gym whose units have all passed."""
    project = request.getfixturevalue(request.param).project(*GYM, handoff="auto")
    project.settled()
    project.pass_all_units()
    return project
