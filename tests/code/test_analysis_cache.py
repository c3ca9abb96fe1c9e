import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from devloop_indexer.code import analysis, snapshot
from tests.support.repos import Repo

FILES = {"a.ts": "import {b} from './b';", "b.ts": "export const b = 1;"}


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "shop", FILES, git=False)


def test_only_changed_content_is_parsed_again(repo):
    first = repo.analyze()
    (repo.root / "a.ts").touch()
    assert (repo.analyze().refreshed, repo.analyze().fingerprint) == ((), first.fingerprint)
    repo.write({"b.ts": "export const c = 22;"})
    changed = repo.analyze()
    assert changed.refreshed == ("b.ts",)
    assert changed.fingerprint != first.fingerprint


def test_files_that_have_been_still_are_not_opened(repo, monkeypatch):
    monkeypatch.setattr(snapshot, "CLOCK_GRAIN_NS", 0)
    first = repo.analyze()
    monkeypatch.setattr(snapshot, "read_bytes", lambda path: pytest.fail(f"{path} was read"))
    assert repo.analyze().files == first.files


def test_an_edit_within_the_clocks_grain_is_seen_although_stat_says_the_same(repo, monkeypatch):
    listing = analysis.list_files(repo.root, repo.cache)
    monkeypatch.setattr(analysis, "list_files", lambda *_: listing)
    monkeypatch.setattr(analysis.time, "time_ns", lambda: listing[0]["b.ts"].st_ctime_ns + 1_000_000_000)
    repo.analyze()
    repo.write({"b.ts": "export const c = 1;"})
    assert repo.analyze().files["b.ts"].symbols[0].name == "c"


def test_a_file_that_comes_or_goes_changes_what_others_resolve_to(repo):
    assert repo.analyze().imports["a.ts"] == ("b.ts",)
    repo.write({"b.ts": None})
    assert repo.analyze().imports["a.ts"] == ()
    repo.write({"b/index.js": ""})
    assert repo.analyze().imports["a.ts"] == ("b/index.js",)


def test_after_any_edits_a_warm_analysis_equals_a_cold_one(tmp_path):
    scripts = ["export const x = 1", "export * from './b'", "export {x} from './c'", "import {x} from '#/a'", b"\0"]
    python = ["x = 1", "from .b import *", "from p import x", "from . import b\napp.include_router(b.r, prefix='/a')"]
    choices = {
        **dict.fromkeys(["a.ts", "b.ts", "b/index.ts", "c.js"], scripts),
        **dict.fromkeys(["p/__init__.py", "p/b.py", "m.py"], (*python, "@r.get('/x')\ndef x(): ...")),
        **dict.fromkeys(["a.go", "b.go"], ("package a\nvar X = Y", "package a\nvar Y = X", "package b\nvar Y = 1")),
        **dict.fromkeys(["A.java", "B.java"], ("package a; class A { B b; }", "package a; class B { A a; }")),
        "tsconfig.json": ['{"compilerOptions": {"paths": {"#/*": ["./*"]}}}', "{}"],
        "package.json": ['{"name": "one"}', '{"imports": {"#/a": "./c.js"}}'],
    }
    random, warm = Random(7), Repo(tmp_path / "shop", git=False)
    cold = Repo(warm.root, git=False)
    cold.cache = tmp_path / "cold"
    for _ in range(120):
        path = random.choice(list(choices))
        warm.write(
            {path: None if (warm.root / path).exists() and random.random() < 0.2 else random.choice(choices[path])}
        )
        shutil.rmtree(cold.cache, ignore_errors=True)
        ours, theirs = warm.analyze(), cold.analyze()
        assert (ours.files, ours.packages, ours.skipped) == (theirs.files, theirs.packages, theirs.skipped)


@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: data[:-9], lambda data: data.replace(b"b.ts", b"x.ts")])
def test_a_damaged_cache_is_rebuilt(repo, damage):
    first = repo.analyze()
    [stored] = first.cache.iterdir()
    stored.write_bytes(damage(stored.read_bytes()))
    assert repo.analyze().files == first.files
    assert repo.analyze().refreshed == ()


def test_another_versions_cache_is_not_trusted(repo, monkeypatch):
    repo.analyze()
    monkeypatch.setattr(analysis, "version", lambda: "later")
    assert repo.analyze().refreshed == ("a.ts", "b.ts")


def test_without_a_writable_cache_the_command_answers_and_warns(repo):
    repo.cache.write_text("a file, so no folder can be made here")
    done = repo.run("analyze")
    assert "2 read" in done.stdout
    assert "Set XDG_CACHE_HOME" in done.stderr


def test_commands_at_once_agree_and_leave_a_whole_cache(repo):
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda _: repo.json("analyze")["files"], range(4))) == [2] * 4
    assert repo.analyze().refreshed == ()
    assert len(os.listdir(repo.analyze().cache)) == 1  # noqa: PTH208
