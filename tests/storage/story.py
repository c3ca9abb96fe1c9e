"""An installation's life, told so that it meets every type of event."""

import json
from contextlib import contextmanager

from devloop_gateway.desk import CARRIED_BYTES
from tests.code.linked import hosting, link
from tests.support.access import issue, revoke
from tests.support.agent import answer_all, next_draft, send_reply
from tests.support.author import amended, assume, author, writing
from tests.support.devloop import checked, eventually
from tests.support.executors import beat, claim, finish
from tests.support.front import Front, Reply
from tests.support.hosted_forges import GitLabRepository
from tests.support.repos import Repo
from tests.support.standin import BAD_KEY

SHOP = (
    "## Accounts",
    "- Lock an account after 5 failed logins.",
    "## Ordering",
    "- Customers can cancel an order within 2 hours.",
    "- Customers can download an invoice.",
    "## Constraints",
    "- We always use PostgreSQL.",
    "- The front end must use React.",
    "- Deploy it on Kubernetes.",
)
# The empty lines make it too long to travel in its event.
GROUP_BUY = ("团长可以创建团购。", "\n" * CARRIED_BYTES, "订单保留 30 天。")
CODE = {"shop/orders/orders.py": "def cancel_order(order):\n    return order\n"}
PURGED_WORD = "Zanzibar"


@contextmanager
def hosted(folder, forge=None, **settings):
    """`devloop up` on folder/data, with a folder of repositories and a forge for the company `acme`."""
    forge = forge or GitLabRepository()
    with Front(forge.answer) as front:
        place = {"kind": "gitlab", "url": f"{front.url}/{forge.path}", "token": forge.token, "projects": "acme/*"}
        with hosting(folder, DEVLOOP_FORGES=json.dumps([place]), **settings) as server:
            server.forge, server.front = forge, front
            yield server


def by_rules(server):
    """Gives the projects that remain, and the tokens by name."""
    shop = server.project(*SHOP, company="acme", pid="shop")
    secrets = f"Members can hire a {PURGED_WORD} towel.", f"We always host in {PURGED_WORD}."
    gone = server.project(*secrets, company="lotus", pid="towels")
    _revise(shop)
    purge(gone)
    _design(shop, Repo(server.code / "acme/shop", CODE))
    _decide_adrs(shop)
    _build(shop)
    _change(shop)
    return [shop, *_others(server)], _tokens(server)


def purge(project):
    checked(project.request("DELETE", params={"confirm": project.pid}))


def _revise(shop):
    assert shop.say("Customers can download an invoice.")["outcome"] == "unchanged"
    conflict = shop.say("Lock an account after 3 failed logins.")
    shop.edit("R-001", text="Lock an account after 4 failed logins.")
    assert shop.decide(conflict, "keep")["ok"]


def _design(shop, repo):
    shop.repo = repo
    link(shop)
    assert shop.accept()["outcome"] == "published"
    assert shop.accept()["outcome"] == "unchanged"
    story = shop.story_of("R-001")
    checked(shop.request("PATCH", f"/stories/{story['id']}/plan", json={"definition_of_done": ["It is tested."]}))
    shop.post(f"/stories/{story['id']}/transition", status="ready")
    modules = [
        {"name": one["name"], "depends_on": [name for name in one["depends_on"] if name not in story["module_ids"]]}
        for one in shop.settled()["modules"]
        if one["name"] not in story["module_ids"]
    ]
    checked(shop.request("PUT", "/module-map", json={"modules": [*modules, {"name": "Identity"}]}))
    unit = shop.unit_of("invoice")
    checked(
        shop.request(
            "PATCH", f"/units/{unit['id']}", json={"contract_hash": unit["contract_hash"], "notes": "As a PDF."}
        )
    )


def _decide_adrs(shop):
    first, second, third, *_ = [one for one in shop.get("/architecture")["adrs"] if one["action_id"]]
    shop.server.front.trouble("POST .*/merge_requests$", Reply(403, {"message": "Forbidden"}))
    for status in ("failed", "executed"):
        shop.post(f"/actions/{first['action_id']}/approve")
        eventually(lambda status=status: status in [one["status"] for one in shop.items("/actions")])
    shop.post(f"/actions/{second['action_id']}/deny")
    shop.post(f"/adrs/{third['id']}/accept")


def _build(shop):
    change = f"/changes/{shop.items('/changes')[-1]['id']}"
    proposal = "## Why\nThe shop opens.\n\n## What Changes\n- Everything.\n"
    checked(shop.request("PUT", f"{change}/files/proposal.md", json={"text": proposal}))
    shop.approve_change()
    shop.post(f"{change}/implement")
    checked(beat(shop, held := claim(shop)))
    unit = f"/units/{held['unit']['id']}"
    shop.post(f"{unit}/cancel")
    shop.post(f"{unit}/retry")
    commit = shop.repo.commit(held["unit"]["id"], {"shop/orders/states.py": "OPEN = 1\n"})
    checked(finish(shop, claim(shop, unit_id=held["unit"]["id"]), evidence={"commit": commit}))
    with shop.events(after=0) as events:
        next(one for one in events if one[1] == "unit.traced")
    shop.pass_all_units()
    for step in ("verify", "sync", "archive"):
        shop.post(f"{change}/{step}")


def _change(shop):
    shop.edit("R-002", text="Customers can cancel an order within 6 hours.")
    shop.settled()
    change = f"/changes/{shop.items('/changes')[-1]['id']}"
    shop.post(f"{change}/fail", note="Too early.")
    shop.post(f"{change}/cancel")
    shop.post("/changes")
    shop.approve_change()


def _others(server):
    purge(earlier := server.project(company="lotus", pid="group-buy"))
    group_buy = server.project(*GROUP_BUY, company="lotus", pid=earlier.pid, handoff="auto")
    group_buy.settled()
    assert group_buy.say("订单保留 90 天。")["outcome"] == "conflict"
    dropped = server.project("Guests can book a room.", company="acme", pid="dropped")
    dropped.sort({"ST-1.1": "question"})
    dropped.post("/abandon")
    return [group_buy, dropped]


def _tokens(server):
    tokens = {role: issue(server, role, "acme") for role in ("owner", "viewer")}
    tokens |= {"revoked": issue(server, "developer", "lotus"), "expired": issue(server, "owner", "lotus", days=1e-6)}
    revoke(server, tokens["revoked"])
    return tokens


def by_agent(server):
    """A project that moved from the rules to an agent, with an open question and a draft that waits."""
    pool = server.project("Swimmers can book a lane.", company="lotus", pid="pool", handoff="auto")
    pool.settled()
    checked(pool.request("PATCH", json={"engine": "agent"}))
    pool.run("POST", "/redraft")
    answer_all(pool, redraft=lambda plan, _: assume(plan, "Swimmers can cancel a lane.", "Can they cancel?"))
    pool.say("Swimmers can hire a locker.")
    assert send_reply(pool, next_draft(pool), {"unknown": 1}).status_code == 422
    return pool


def by_model(server, model):
    """The server archives a project as soon as it is idle."""
    gym = server.project(company="acme", pid="gym")
    eventually((gym.folder / "timeline.ndjson").exists)
    (gym.folder / "prd").write_text("It is in the folder's way, so the first index fails.")
    model.respond = amended(chapters=writing("flows", lambda reply, _: reply["flows"][0]["steps"].clear()))
    failed = gym.say("Members can book a class.")
    model.respond = author
    assert gym.run("POST", "/resume", resume_token=failed["resume_token"])["partial"]
    (gym.folder / "prd").unlink()
    eventually((gym.folder / "prd/assets/search-index.json").exists)
    model.respond = amended(units=lambda draft, _: draft["units"].clear())
    assert not gym.accept()["ok"]
    model.respond = amended(change=lambda *_: BAD_KEY)
    gym.post(f"/runs/{gym.say('Members can rate a trainer.')['call_id']}/cancel")
    model.respond = author
    eventually(lambda: gym.get()["status"] == "archived")
    return gym
