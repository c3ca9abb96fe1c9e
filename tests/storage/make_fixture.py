"""Makes the fixture of a new stored format: `python -m tests.storage.make_fixture`."""

import json
import sys
import tempfile
from pathlib import Path
from threading import Event

from devloop.bus.provision import FORMAT
from tests.storage import story
from tests.storage.files import FORMATS
from tests.storage.meaning import meaning
from tests.support.author import amended, author
from tests.support.devloop import checked, command, eventually, running
from tests.support.executors import claim
from tests.support.standin import StandIn

LEASE_SECONDS = 15


def make(work, out):
    with StandIn(author) as model:
        with running(work / "data", DEVLOOP_IDLE_DAYS="0.00002", **model.env("claude")) as server:
            gym = story.by_model(server, model)
        with story.hosted(work) as server:
            (shop, group_buy, dropped), tokens = story.by_rules(server)
            pool = story.by_agent(server)
            checked(shop.request("DELETE", "/repository"))
            gym.on(server).post("/sign-off")
            unit = claim(shop, lease_seconds=1)["unit"]["id"]
            eventually(lambda: shop.units[unit]["status"] == "pending")
            projects = {
                f"{one.cid}/{one.pid}": meaning(one.on(server)) for one in (shop, group_buy, dropped, gym, pool)
            }
        # What is under way when the backup is taken: a run that waits for its model, and a lease.
        with running(work / "data", **model.env("claude")) as server:
            asked, saved = Event(), Event()
            model.respond = amended(plan=lambda *_: asked.set() or (saved.wait(LEASE_SECONDS) and None))
            call_id = server.project(company="lotus", pid="library").start("Readers can borrow a book.")
            asked.wait()
            claim(shop.on(server), lease_seconds=LEASE_SECONDS)
            out.mkdir()
            done = command("backup", out / "backup.gz", "--data-dir", work / "data")
            saved.set()
            assert done.returncode == 0, done.stderr
    (out / "backup.gz").chmod(0o644)
    secrets = {name: token["secret"] for name, token in tokens.items()}
    expected = {"projects": projects, "tokens": secrets, "unfinished_run": call_id, "leased_unit": unit}
    (out / "meaning.json").write_text(json.dumps(expected, ensure_ascii=False, indent=1) + "\n")


if __name__ == "__main__":
    if (folder := FORMATS / str(FORMAT)).exists():
        sys.exit(f"{folder} exists. Later versions must open it as it is, so raise the stored format first.")
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch), folder)
