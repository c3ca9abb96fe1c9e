"""Many executors, on two gateways, and one that dies."""

import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from tests.support.access import replica
from tests.support.author import amended
from tests.support.executors import claim, finish

DOOMED = """
import sys, time, httpx
url, company = sys.argv[1:]
with httpx.Client(base_url=url, headers={"X-Company-Id": company}, trust_env=False) as http:
    claimed = http.post("/units/claim", json={"executor": "doomed", "lease_seconds": 2}).json()
    print(claimed["unit"]["id"], flush=True)
    while http.post(f"/units/{claimed['unit']['id']}/heartbeat", json={"lease": claimed["lease"]}).is_success:
        time.sleep(0.2)
"""


def tangle(draft, _):
    """A model may name only requirements that it was shown."""
    earlier = []
    for unit in draft["units"]:
        unit["needs"] = random.Random(len(earlier)).sample(earlier, min(len(earlier), 2))
        earlier += unit.get("requirements", ())


def test_twenty_executors_never_share_a_unit_or_start_one_early_and_a_killed_ones_is_taken_up(claude):
    claude.model.respond = amended(units=tangle)
    project = claude.project(*(f"Clerks can file form X{number}." for number in range(200)))
    project.accept()
    project.approve_change()
    units = project.units
    assert (len(units), sum(len(one["depends_on"]) for one in units.values()) > 300) == (201, True)
    line = [sys.executable, "-c", DOOMED, f"{claude.url}/api/devloop/projects/{project.pid}", project.cid]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as doomed:
        abandoned = doomed.stdout.readline().strip()
        doomed.kill()
    done = []

    def execute(name, seen):
        while len(done) < len(units):
            if claimed := claim(seen, name):
                assert finish(seen, claimed).status_code == 200
                done.append(claimed["unit"]["id"])
            else:
                time.sleep(0.1)

    with replica(claude) as other, ThreadPoolExecutor(20) as pool:
        gateways = (project, project.on(other))
        try:
            list(pool.map(execute, map(str, range(20)), gateways * 10, timeout=120))
        finally:
            finished, done[:] = list(done), units

    assert sorted(finished) == sorted(units)
    held, passed, claims = set(), set(), []
    for entry in (one for one in project.items("/timeline") if one["kind"].startswith("unit_")):
        if entry["kind"] == "unit_claimed":
            assert passed >= set(units[entry["ref"]]["depends_on"])
            assert entry["ref"] not in held | passed or entry["ref"] == abandoned
            held.add(entry["ref"])
            claims.append(entry["ref"])
        elif entry["kind"] == "unit_reported":
            passed.add(entry["ref"])
    assert sorted(claims) == sorted([*units, abandoned])
