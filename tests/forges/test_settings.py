"""Which repository serves whom. Nothing here calls a forge."""

import json

import pytest
from pydantic import ValidationError

from devloop.contracts.fields import ProjectKey
from devloop.runtime.repositories import Repository, serving
from devloop.runtime.settings import Settings
from tests.support.devloop import command

URL, TOKEN = "https://hush.example/hush/shop", "hush-token"
ONE = {"FORGE_URL": URL, "FORGE_TOKEN": TOKEN, "FORGE_KIND": "gitea"}


def entry(projects, url=URL, **fields):
    return {"projects": projects, "url": url, "token": TOKEN, "kind": "gitea", **fields}


def many(*entries):
    return {"FORGES": json.dumps(entries)}


@pytest.fixture
def read(monkeypatch):
    def settings(variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"DEVLOOP_{name}", value)
        return Settings()

    return settings


def test_a_project_gets_its_own_repository_or_its_companys_and_never_anothers(read):
    settings = read(ONE | many(entry("acme/*", f"{URL}-all"), entry("acme/till", f"{URL}-till")))
    keys = ["default/x", "acme/x", "acme/till", "acme2/till", "Acme/x"]
    found = [serving(settings.repositories, ProjectKey(*key.split("/"))) for key in keys]
    assert [one and one.path for one in found] == ["hush/shop", "hush/shop-all", "hush/shop-till", None, None]
    assert "hush" not in repr(settings) + settings.model_dump_json()


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"url": "https://GitHub.com/acme/shop.git"}, ("github", "https://github.com", "acme/shop")),
        ({"url": "https://gitlab.com/acme/retail/shop/"}, ("gitlab", "https://gitlab.com", "acme/retail/shop")),
        ({"url": "http://git:3000/tea/acme/shop", "kind": "gitea"}, ("gitea", "http://git:3000/tea", "acme/shop")),
        ({"url": "http://x/lab/a/b", "kind": "gitlab", "root": "http://x/lab/"}, ("gitlab", "http://x/lab", "a/b")),
    ],
)
def test_the_address_is_the_one_that_a_browser_shows(fields, expected):
    repository = Repository(token=TOKEN, **fields)
    assert (repository.forge, repository.front_page, repository.path) == expected


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"FORGE_URL": URL}, "token: Field required"),
        ({"FORGE": URL}, "set DEVLOOP_FORGE_URL"),
        (ONE | {"FORGE_KIND": ""}, "kind is needed"),
        (ONE | {"FORGE_KIND": TOKEN}, "kind: Input should be 'github'"),
        (ONE | {"FORGE_URL": f"https://me:{TOKEN}@hush.example/a/b"}, "no user, password or query"),
        (ONE | {"FORGE_URL": "git@hush.example:a/b.git"}, "url: should read like"),
        (ONE | {"FORGE_URL": "https://hush.example/a/../b"}, "url: should read like"),
        (ONE | {"FORGE_URL": "https://[:::]/hush/b"}, "url: should read like"),
        (ONE | {"FORGE_URL": "https://hush.example:99999/a/b"}, "url: should read like"),
        (ONE | {"FORGE_URL": "https://hush.example/shop"}, "OWNER/NAME"),
        (ONE | {"FORGE_TOKEN": f"Bearer {TOKEN}"}, "the token alone"),
        (ONE | {"FORGE_PROJECTS": "*/*"}, "serves one company"),
        (ONE | many(entry("acme/*", "http://HUSH.example:80/Hush/shop.git")), "default and acme are given the same"),
        (many(entry("acme/*"), entry("acme/*", f"{URL}2")), r"acme/\* is given two"),
        (many(entry("acme/*", **{TOKEN: ""})), "entry 1: the only fields are url, token"),
        ({"FORGES": json.dumps([entry("acme/*")])[:-2]}, "is not JSON"),
        ({"FORGES": json.dumps(entry("acme/*"))}, "a JSON list"),
    ],
)
def test_a_wrong_setting_is_explained_without_its_value(variables, words, read):
    with pytest.raises(ValidationError, match=words) as failure:
        read(variables)
    assert "hush" not in str(failure.value).lower()


def test_a_wrong_setting_stops_the_start(tmp_path):
    ended = command("up", "--port", 0, "--data-dir", tmp_path, DEVLOOP_FORGE_URL=URL, DEVLOOP_FORGE_KIND="gitea")
    assert (ended.returncode, ended.stdout, ended.stderr) == (1, "", "DEVLOOP_FORGE: token: Field required.\n")
