import socket

import pytest


@pytest.fixture
def no_server(monkeypatch):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        monkeypatch.setenv("DEVLOOP_URL", f"http://127.0.0.1:{held.getsockname()[1]}")
        yield


def checks(devloop, *arguments, code=0):
    return {one["name"]: one for one in devloop.json("doctor", *arguments, code=code)["checks"]}


def test_a_sound_server_passes_with_a_remedy_for_its_warning(server, devloop):
    devloop.at(server.project())

    found = checks(devloop)

    assert {found[name]["status"] for name in ("server", "bus", "engine", "projects")} == {"ok"}
    assert "DEVLOOP_FORGE_URL" in found["forge"]["remedy"]


@pytest.mark.usefixtures("no_server")
def test_without_a_server_it_names_each_thing_that_would_keep_one_from_starting(devloop, monkeypatch, tmp_path):
    (taken := tmp_path / "data").touch()
    monkeypatch.setenv("DEVLOOP_ENGINE", "gpt")
    monkeypatch.setenv("DEVLOOP_NATS_SERVER", str(taken))

    found = checks(devloop, "--data-dir", taken, code=1)

    assert list(found) == ["server", "settings", "nats-server", "data folder"]
    assert all(one["status"] == "failed" and one["remedy"] for one in found.values())
    assert "DEVLOOP_ENGINE" in found["settings"]["detail"]


def test_a_local_check_passes_and_makes_no_folder(devloop, tmp_path):
    assert {one["status"] for one in checks(devloop, "--local", "--data-dir", tmp_path / "new").values()} == {"ok"}
    assert not list(tmp_path.iterdir())


def test_a_local_check_finds_an_engine_that_lacks_its_address(devloop, monkeypatch, tmp_path):
    monkeypatch.setenv("DEVLOOP_ENGINE", "openai")

    assert "DEVLOOP_OPENAI_URL" in str(checks(devloop, "--local", "--data-dir", tmp_path, code=1)["engine"])
