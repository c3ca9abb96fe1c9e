import os

import pytest

from devloop.models.clients import open_client
from devloop.runtime.settings import Settings
from tests.models.notes import NOTE
from tests.support.standin import StandIn


@pytest.fixture(autouse=True)
def no_ambient_credentials(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        monkeypatch.delenv(name)
    # Without a key the SDK would look for the developer's own profile.
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.fixture
def model():
    with StandIn(lambda call: NOTE) as stand_in:
        yield stand_in


@pytest.fixture
async def connect(model, monkeypatch):
    """Opens an engine's client on the stand-in. A variable given as None is unset."""
    clients = []

    def connect(engine, **variables):
        for name, value in (model.env(engine) | variables).items():
            if value is None:
                monkeypatch.delenv(name, raising=False)
            else:
                monkeypatch.setenv(name, value)
        clients.append(open_client(Settings()))
        return clients[-1]

    yield connect
    for client in clients:
        await client.close()


@pytest.fixture(params=["claude", "openai"])
def engine(request):
    return request.param


@pytest.fixture
def client(connect, engine):
    return connect(engine)
