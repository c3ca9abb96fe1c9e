import os
from contextlib import ExitStack

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from tests.support.author import author
from tests.support.cluster import reserved_port
from tests.support.devloop import clean_environment, running
from tests.support.runs import Runs
from tests.support.standin import StandIn

# No test may see a real key, a real model address or the developer's own DevLoop settings.
for name in os.environ.keys() - clean_environment().keys():
    del os.environ[name]

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")
# Hypothesis also draws the literals of whichever of our modules are imported, so the order of tests would choose the
# examples. It has no setting for that.
pytest.MonkeyPatch().setattr(providers, "_get_local_constants", providers.Constants)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """`devloop up` with the rules engine."""
    with running(tmp_path_factory.mktemp("rules")) as started:
        yield started


@pytest.fixture(scope="session")
def _claude(tmp_path_factory):
    with StandIn(author) as model, running(tmp_path_factory.mktemp("claude"), **model.env("claude")) as started:
        started.model, started.runs = model, Runs(started)
        yield started


@pytest.fixture
def claude(_claude):
    """`devloop up` with the claude engine. `claude.model` is the stand-in, as good as new."""
    _claude.model.respond = author
    # A run that an earlier test did not wait for would call this test's model.
    _claude.runs.wait_for_all()
    _claude.model.calls.clear()
    return _claude


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail if a test is skipped for a missing tool.")


def pytest_sessionfinish(session):
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and session.config.getoption("--no-skips"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture
def port():
    with ExitStack() as stack:
        yield reserved_port(stack)
