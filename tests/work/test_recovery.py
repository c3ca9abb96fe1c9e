import signal

from tests.support.access import replica
from tests.support.devloop import eventually
from tests.support.front import Front, Reply
from tests.work.checkout import CODE, HANG, UNITS, Checkout, designed, is_alive

UNTIL_GO = 'touch "$SEEN/began-$DEVLOOP_UNIT"; until [ -e "$SEEN/go" ]; do sleep 0.05; done'


def test_after_kill_9_the_next_runner_keeps_the_lease_and_the_work_and_no_orphan(shop):
    runner = shop.start("--lease", 3600, run=f"trap '' TERM; echo half > half.txt; {HANG}")
    agent = shop.hanging()
    runner.kill()

    said = shop.work(run=f'ps -o stat= -p {agent} >> "$SEEN/orphan"; {CODE}')

    assert "U-001 taken up again" in said
    assert {state[0] for state in shop.note("orphan").split()} <= {"Z"}
    assert (shop.text("half.txt"), shop.statuses) == ("half", ["passed"] * 3)
    assert len(shop.git("worktree", "list").splitlines()) == 1


def test_ctrl_c_ends_the_agent_and_gives_its_unit_back(shop):
    runner = shop.start(run=f"touch half.txt; {HANG}")
    agent = shop.hanging()
    runner.send_signal(signal.SIGINT)

    assert "1 given back" in shop.finish(runner, 130)
    assert (shop.statuses, is_alive(agent)) == (["pending"] * 3, False)
    assert "half.txt" in shop.files(shop.branch("U-001"))


def test_heartbeats_keep_a_lease_and_a_cancellation_stops_the_agent(shop):
    with shop.project.events() as events:
        runner = shop.start("--json", "--lease", 6, run=HANG)
        agent = shop.hanging()
        assert next(name for _, name, _ in events if name.startswith("unit.lease")) == "unit.lease_renewed"
    shop.project.post("/units/U-001/cancel")

    assert [one["status"] for one in shop.finish(runner, 1)["worked"]] == ["lost"]
    assert not is_alive(agent)


def test_a_changed_requirement_stops_the_agent_without_waiting_for_a_heartbeat(shop):
    runner = shop.start("--lease", 3600, run=HANG)
    agent = shop.hanging()
    (held,) = shop.project.units["U-001"]["contract"]["requirements"]
    shop.project.edit(held["id"], text=held["text"].replace(".", ", always."))

    said = shop.finish(runner, 3)
    assert ("U-001 lost" in said, "Waiting for approval: 1 unit" in said) == (True, True)
    assert not is_alive(agent)


def test_two_runners_share_one_repository(fork):
    runners = [fork.start("--jobs", 1, "--watch", run=f"{UNTIL_GO}; {CODE}") for _ in range(2)]
    eventually(lambda: len(list(fork.seen.glob("began-*"))) == 2)
    (fork.seen / "go").touch()
    eventually(lambda: fork.statuses == ["passed"] * 3)
    for runner in runners:
        runner.terminate()
        fork.finish(runner, 130)

    fork.work()

    assert sorted(fork.runs) == UNITS
    assert fork.files() == ["README.md", *(f"{key}.txt" for key in UNITS)]


def test_work_that_ends_while_the_gateway_is_away_is_reported_when_it_is_back(server, tmp_path, port):
    with Checkout(designed(server, {}), tmp_path) as shop:
        with replica(server, port=port) as gateway:
            runner = shop.start(run=f"{UNTIL_GO}; {CODE}", verify='touch "$SEEN/verified"', DEVLOOP_URL=gateway.url)
            eventually(lambda: len(list(shop.seen.glob("began-*"))) == 3)
        (shop.seen / "go").touch()
        eventually((shop.seen / "verified").exists)
        next(line for line in runner.stderr if "The work goes on" in line)

        with replica(server, port=port):
            assert "DevLoop answers again" in shop.finish(runner)

        assert (sorted(shop.runs), shop.statuses) == (UNITS, ["passed"] * 3)


def test_work_whose_report_never_arrived_outlives_its_lease(shop):
    def relay(call):
        url = shop.project.server.url + call.target
        headers = {name: value for name, value in call.headers.items() if name != "host"}
        reply = shop.project.server.http.request(call.method, url, headers=headers, content=call.body)
        return Reply(reply.status_code, reply.content, {"Content-Type": reply.headers.get("content-type", "")})

    with Front(relay) as front:
        front.trouble("POST .*/status", lambda _: runner.kill())
        runner = shop.start("--lease", 2, DEVLOOP_URL=front.url)
        assert runner.wait() == -signal.SIGKILL
    eventually(lambda: shop.statuses[0] == "pending")

    shop.work()

    assert (shop.runs, shop.statuses) == (UNITS, ["passed"] * 3)
