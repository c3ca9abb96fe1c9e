"""What a person at a terminal sees, and is asked."""

import json
import os
import pty
import re
import select
import signal
import subprocess
from contextlib import contextmanager, suppress
from threading import Event

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from devloop_cli.terminal.columns import aligned
from devloop_cli.terminal.output import print_json, print_record, print_table
from tests.support.access import replica
from tests.support.author import amended, writing
from tests.support.devloop import DEVLOOP, PATIENCE, clean_environment, eventually
from tests.support.front import Front, Reply

CELLS = st.text("ab 团购，", max_size=60)


class Screen:
    def __init__(self, master, process):
        self._master, self.process, self._read = master, process, b""

    def until(self, text):
        while text.encode() not in self._read:
            assert select.select([self._master], [], [], PATIENCE)[0], self._read.decode()
            with suppress(OSError):
                self._read += os.read(self._master, 65536)
                continue
            raise AssertionError(self._read.decode())
        return self._read.decode(errors="ignore")

    def type(self, line):
        os.write(self._master, f"{line}\n".encode())


@contextmanager
def terminal(project, *arguments, columns=100, url=None):
    master, slave = pty.openpty()
    settings = {"DEVLOOP_URL": url or project.server.url, "DEVLOOP_COMPANY": project.cid, "COLUMNS": str(columns)}
    environment = clean_environment(**settings, TERM="xterm")
    process = subprocess.Popen([DEVLOOP, *arguments], stdin=slave, stdout=slave, stderr=slave, env=environment)
    os.close(slave)
    try:
        yield Screen(master, process)
    finally:
        process.kill()
        process.wait()
        os.close(master)


@given(st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=1, max_size=4), st.integers(4, 120))
def test_columns_fit_any_width_and_lose_nothing(rows, width):
    lines = list(aligned(rows, width))

    assert all(cell_len(line) <= width for line in lines)
    assert "".join(lines).replace(" ", "") == "".join(map("".join, rows)).replace(" ", "")


def test_chinese_cells_keep_the_next_column_in_line():
    assert list(aligned([("团购", "a"), ("shops", "b")], 80)) == ["团购   a", "shops  b"]


def test_an_address_stays_in_one_piece():
    address = "http://127.0.0.1:3010/api/devloop/projects/shop/prd/index.html"

    assert list(aligned([("PRD", f"revision 1, {address}")], 40)) == ["PRD  revision 1,", f"     {address}"]


def test_no_text_can_drive_the_terminal(capsys):
    record = {"text": "a\x1b[2J\x1b]0;title\x07\x9b1m\u202eb\tc\rd"}

    print_table([record], {"one": "text", "two": "text"})
    print_record(record, {"Text": "text"})
    print_json(record, indent=None)

    row, *_, encoded = (printed := capsys.readouterr().out).splitlines()
    assert not re.search("[\x1b\x07\x9b\u202e\r]", printed)
    assert row.count("\t") == 1
    assert json.loads(encoded) == record


def test_a_conflict_is_answered_at_the_prompt(shop):
    key = shop.say("Lock an account after 3 failed logins.")["intervention"]["id"]

    with terminal(shop, "decide", key) as screen:
        assert "Reopens" in screen.until("or in your own words:")
        screen.type("replace")
        screen.until("sdd/index.html")

    assert shop.requirement("3 failed logins")


def test_passed_work_is_not_reopened_unless_the_person_agrees(shop):
    shop.approve_change()
    shop.pass_all_units()

    with terminal(shop, "requirements", "remove", "R-001") as screen:
        screen.until("[y/N]")
        screen.type("")
        assert screen.process.wait(PATIENCE) == 1
    with terminal(shop, "projects", "purge", shop.pid) as screen:
        screen.until("to go on:")
        screen.process.send_signal(signal.SIGINT)
        assert screen.process.wait(PATIENCE) == 130

    assert shop.rev == 1


def test_tokens_are_shown_while_a_run_goes_on_and_ctrl_c_leaves_it_running(claude):
    project, released = claude.project(), Event()
    claude.model.respond = amended(chapters=writing("flows", lambda *_: released.wait(PATIENCE) and None))

    with terminal(project, "send", "Members can book a class.") as screen:
        try:
            screen.until(" tokens, $")
            screen.process.send_signal(signal.SIGINT)
            screen.until("devloop cancel")
            assert screen.process.wait(PATIENCE) == 130
        finally:
            released.set()

    assert project.result(project.items("/timeline")[1]["call_id"])["outcome"] == "published"


def test_a_followed_timeline_catches_up_after_its_gateway_restarts(server, port):
    project = server.project()
    with replica(server, port=port) as gateway, terminal(project.on(gateway), "timeline", "--follow") as screen:
        project.say("Users can log in.")
        screen.until("prd@rev1")
        gateway.process.kill()
        project.say("Users can export their orders.")

        with replica(server, port=port):
            shown = screen.until("prd@rev2")

    assert shown.count("prd@rev1") == 1
    assert shown.count("requirement_received") == 2


@pytest.mark.parametrize("lost", ["/events", "/timeline.after="])
def test_a_followed_timeline_outlasts_the_loss_of_any_of_its_requests(server, lost):
    project = server.project()

    def relay(call):
        """A stream ends after its first event, since the front sends whole bodies."""
        with httpx.stream("GET", server.url + call.target, headers=project.headers, timeout=PATIENCE) as response:
            body = b""
            for piece in response.iter_bytes():
                if re.search(rb"^data: .*\n\n\Z", body := body + piece, re.MULTILINE):
                    break
            return Reply(response.status_code, body, {"Content-Type": response.headers["content-type"]})

    with Front(relay) as front:
        front.trouble(lost, lambda _: None)
        with terminal(project, "timeline", "--follow", url=front.url) as screen:
            eventually(lambda: front.made("/events"))
            project.say("Users can log in.")
            shown = screen.until("prd@rev1")

    assert len(front.made(lost)) > 1
    assert shown.count("requirement_received") == 1
