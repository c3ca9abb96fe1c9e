import pytest

GYM = (
    "Members can sign in with an email address and a password.",
    "Members can sign in with an SMS code.",
    "Members can book a class.",
    "An account is locked after 5 failed sign-in attempts.",
    "Only managers can cancel a membership.",
    "The timetable must load within 2 seconds.",
    "The back end must use PostgreSQL.",
    "Personal training is out of scope.",
)


@pytest.fixture
def gym(server):
    return server.project(*GYM)
