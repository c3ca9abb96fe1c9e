"""The pointer files."""

import json
import os
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp import Client, StdioServerParameters

from devloop.project.errors import Invalid
from devloop_cli.app import create_app
from devloop_cli.connect.json_entry import with_entry
from tests.support.devloop import command

FILES = [".mcp.json", "CLAUDE.md", ".cursor/mcp.json", ".codex/config.toml", "AGENTS.md"]
THEIRS = {
    ".mcp.json": '{\n\t"mcpServers": {\n\t\t"db": {"command": "db", "args": ["http://x", "a,]"]}\n\t}\n}',
    ".cursor/mcp.json": '// Ours.\n{\n  "mcpServers": { // "devloop": {\n    "db": {}, /* } */\n  },\n}\n',
    ".codex/config.toml": '# 我们的\nmodel = "x"   # aligned\n\n[mcp_servers.db]\ncommand = "db"',
    "CLAUDE.md": "# Rules\n\n```md\n<!-- devloop:begin 0 -->\n<!-- devloop:end -->\n```\n",
    "AGENTS.md": "Use tabs.  ",
}


@pytest.fixture
def repo(tmp_path):
    (tmp_path / "repo/.git").mkdir(parents=True)
    return tmp_path / "repo"


@pytest.fixture
def connect(repo, capsys):
    def run(*options, project="gym", folder="."):
        line = ["connect", "--dir", str(repo / folder), "--project", project, "--json", *options]
        create_app()(line, result_action="return_value", exit_on_error=False)
        return {one["path"]: one["action"] for one in json.loads(capsys.readouterr().out)["files"]}

    return run


def put(repo, files):
    for name, content in files.items():
        (repo / name).parent.mkdir(parents=True, exist_ok=True)
        (repo / name).write_bytes(content.encode() if isinstance(content, str) else content)


def contents(repo):
    return {one.relative_to(repo).as_posix(): one.read_bytes() for one in repo.rglob("*") if one.is_file()}


def servers(repo, name):
    text = (repo / name).read_text("utf-8-sig")
    return tomllib.loads(text)["mcp_servers"] if name.endswith(".toml") else json.loads(text)["mcpServers"]


async def test_the_written_command_serves_the_only_project_and_no_file_holds_the_token(server, repo):
    project = server.project("Members can book a class.")
    token = server.http.post("/tokens", json={"user": "dev", "role": "viewer"}, headers=project.headers).json()[
        "secret"
    ]

    done = command("connect", "--url", server.url, cwd=repo, DEVLOOP_TOKEN=token)

    assert (done.returncode, sorted(contents(repo))) == (0, sorted(FILES))
    assert token not in f"{contents(repo)} {done.stdout}"
    claude, cursor, codex = (servers(repo, name)["devloop"] for name in FILES if not name.endswith(".md"))
    assert claude["args"] == cursor["args"] == codex["args"] == ["mcp", "--url", server.url, "--project", project.pid]
    passed = claude["env"]["DEVLOOP_TOKEN"], cursor["env"]["DEVLOOP_TOKEN"], codex["env_vars"]
    assert passed == ("${DEVLOOP_TOKEN:-}", "${env:DEVLOOP_TOKEN}", ["DEVLOOP_TOKEN"])
    started = StdioServerParameters(
        command=codex["command"], args=codex["args"], env={"DEVLOOP_TOKEN": token, "PATH": os.environ["PATH"]}
    )
    async with Client(started) as client:
        assert (await client.call_tool("search", {"query": "book"})).structured_content["hits"]
        tools = (await client.list_tools()).tools
    assert all(f"`{one.name}`" in (repo / "AGENTS.md").read_text() for one in tools)


@pytest.mark.parametrize(("bom", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_every_line_that_people_wrote_stays_and_a_second_run_changes_nothing(repo, connect, bom, end):
    put(repo, {name: bom + text.replace("\n", end) for name, text in (THEIRS | {"AGENTS.md": "Use\ntabs."}).items()})
    (repo / ".mcp.json").chmod(0o640)
    before = contents(repo)

    assert (connect("--dry-run"), contents(repo)) == (dict.fromkeys(FILES, "updated"), before)
    connect()

    for name, after in (first := contents(repo)).items():
        lines = iter(after.splitlines())
        assert all(line in lines for line in before[name].splitlines()), name
        assert (after.count(b"\n"), b"gym" in after) == (after.count(end.encode()), True)
    assert servers(repo, ".mcp.json").keys() == servers(repo, ".codex/config.toml").keys() == {"db", "devloop"}
    assert (repo / ".mcp.json").stat().st_mode & 0o777 == 0o640
    assert (connect(), contents(repo)) == (dict.fromkeys(FILES, "unchanged"), first)


def test_our_own_text_follows_a_new_project_and_an_edited_one_is_kept(repo, connect):
    put(repo, THEIRS)
    connect()
    first = contents(repo)

    assert connect(project="spa") == dict.fromkeys(FILES, "updated")
    assert not any(b"gym" in content for content in contents(repo).values())
    connect()
    assert contents(repo) == first

    put(repo, edited := {name: content.replace(b"gym", b"pool") for name, content in first.items()})
    assert (connect(project="spa"), contents(repo)) == (dict.fromkeys(FILES, "kept"), edited)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".mcp.json", '{"mcpServers": {"devloop": {"type": "http", "url": "https://devloop.example/mcp"}}}'),
        (".codex/config.toml", '[mcp_servers."devloop"]\ncommand = "mine"\n'),
        ("AGENTS.md", "<!-- devloop:begin 1234abcd -->\nThe closing mark was deleted.\n"),
    ],
)
def test_a_persons_own_devloop_entry_is_kept(repo, connect, name, text):
    put(repo, {name: text})

    assert (connect()[name], (repo / name).read_text()) == ("kept", text)


@pytest.mark.parametrize(
    ("name", "content", "why"),
    [
        (".cursor/mcp.json", '{\n"mcpServers": {"a" 1}}', "not valid JSON.*line 2"),
        (".mcp.json", "// Claude Code refuses comments.\n{}", "not valid JSON.*line 1"),
        (".cursor/mcp.json", '{"mcpServers": []}', "an object under"),
        (".cursor/mcp.json", "{} /* never closed", "not valid JSON"),
        (".cursor/mcp.json", '{"mcpServers": {,}}', "not valid JSON"),
        (".cursor/mcp.json", "[" * 100_000, "nested too deeply"),
        (".codex/config.toml", "model = \n", "not valid TOML.*line 1"),
        (".codex/config.toml", "mcp_servers = { db = {} }\n", "inline"),
        ("AGENTS.md", "规则".encode("gbk"), "UTF-8"),
        ("AGENTS.md", "Rules".encode("utf-16-le"), "UTF-8"),
        ("AGENTS.md", "```sh\nmake\n", "inside a code block"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_be_edited_is_named_and_nothing_changes(repo, connect, name, content, why):
    put(repo, {name: content})
    before = contents(repo)

    with pytest.raises(Invalid, match=f"{name} .*{why}.*Nothing was changed"):
        connect()

    assert contents(repo) == before
    assert set(connect("--for", "codex" if name == ".mcp.json" else "claude").values()) == {"created"}


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_claude_md_that_links_to_agents_md_stays_a_link_with_one_block(repo, connect, link):
    put(repo, {"AGENTS.md": "Use tabs.\n"})
    link(repo / "AGENTS.md", repo / "CLAUDE.md")

    connect()

    assert (repo / "CLAUDE.md").samefile(repo / "AGENTS.md")
    assert (repo / "CLAUDE.md").read_text().count("## DevLoop") == 1


def test_a_new_claude_md_does_not_hide_agents_md(repo, connect):
    put(repo, {"AGENTS.md": "Use tabs.\n"})

    connect("--for", "claude")

    assert (repo / "CLAUDE.md").read_text().startswith("@AGENTS.md\n")


def test_a_link_out_of_the_repository_is_not_followed(repo, connect):
    (outside := repo.parent / "notes.md").write_text("Private.")
    (repo / "AGENTS.md").symlink_to(outside)

    with pytest.raises(Invalid, match="outside the repository"):
        connect()

    assert outside.read_text() == "Private."


def test_each_folder_of_a_monorepo_has_its_own_server_and_block(repo, connect):
    folders = {"apps/shop": "shop", "apps-shop": "old", "应用/门店": "store", "libs/@x/<b>": "ui", ".": "all"}
    for folder, project in folders.items():
        (repo / folder).mkdir(parents=True, exist_ok=True)
        connect(folder=folder, project=project)

    for name in (".mcp.json", ".cursor/mcp.json", ".codex/config.toml"):
        assert sorted(one["args"][-1] for one in servers(repo, name).values()) == sorted(folders.values())
    assert list(servers(repo, "apps/shop/.cursor/mcp.json")) == ["devloop-apps-shop"]
    guide = (repo / "CLAUDE.md").read_text()
    assert "the code in apps/shop/ are kept in the DevLoop project `shop`" in guide
    assert (guide.count("## DevLoop"), "@x" in guide, "/<b>" in guide) == (5, False, False)
    assert set(connect(folder="apps/shop", project="shop").values()) == {"unchanged"}


@pytest.mark.parametrize(
    "url", ["https://me:secret@host", "https://host/?token=secret", "https://${SECRET}.host", "host"]
)
def test_an_address_that_could_carry_a_secret_is_not_written(repo, connect, url):
    with pytest.raises(Invalid, match="not a plain address"):
        connect("--url", url)

    assert contents(repo) == {}


TRICKY = st.text('{}[],:"\\/* \né', max_size=6)
VALUES = st.recursive(TRICKY | st.integers(), lambda one: st.lists(one) | st.dictionaries(TRICKY, one), max_leaves=5)


@given(st.dictionaries(TRICKY, VALUES, max_size=3), st.booleans(), st.sampled_from([None, 0, 4, "\t"]))
def test_an_entry_is_only_ever_inserted_whatever_the_json_around_it(others, has_servers, indent):
    text = json.dumps(others | ({"mcpServers": others} if has_servers else {}), indent=indent)

    updated = with_entry(text, "devloop", entry := {"command": "devloop", "env": {}}, comments=True)

    whole, characters = json.loads(updated), iter(updated)
    assert whole["mcpServers"].pop("devloop")["command"] == "devloop"
    assert whole == others | {"mcpServers": others if has_servers else {}}
    assert all(one in characters for one in text)
    assert with_entry(updated, "devloop", entry, comments=False) == updated
