import hmac
import json
import threading
from base64 import b64encode

import pytest
from pydantic import ValidationError

from devloop.runtime.settings import Settings
from tests.support.devloop import eventually, running
from tests.support.front import Front, Reply

KEY = b"a key of more than twenty-four bytes"
SECRET = f"whsec_{b64encode(KEY).decode()}"
PATH = "/hooks/unguessable"
BRIEF = "An order is kept for 30 days."


def verified(call):
    """By the recipe of Standard Webhooks."""
    signed = b".".join([call.headers["webhook-id"].encode(), call.headers["webhook-timestamp"].encode(), call.body])
    assert call.headers["webhook-signature"] == f"v1,{b64encode(hmac.digest(KEY, signed, 'sha256')).decode()}"
    data = json.loads(call.body)["data"]
    return data["company_id"], data["pid"], {one["kind"] for one in data["items"]}


def heard(front, count):
    eventually(lambda: len(front.statuses) >= count)
    return [verified(call) for call in front.calls]


def test_a_receiver_hears_once_of_each_new_thing_that_waits_in_its_company(tmp_path):
    with running(tmp_path) as server:
        old = server.project(BRIEF, company="default", pid="old")
    release = threading.Event()

    with Front(lambda _: Reply(204)) as front, Front(lambda _: release.wait(60) and None) as dead:
        settings = {
            "DEVLOOP_WEBHOOK_URL": front.url + PATH,
            "DEVLOOP_WEBHOOK_SECRET": SECRET,
            "DEVLOOP_WEBHOOKS": json.dumps([{"company": "acme", "url": dead.url + PATH, "secret": SECRET}]),
            "DEVLOOP_LOG_LEVEL": "DEBUG",
        }
        with running(tmp_path, **settings) as server:
            for company in ("acme", "acme", "acme", "other"):
                server.project(BRIEF, company=company)
            front.trouble("POST", Reply(307, headers={"Location": "/elsewhere"}))
            shop = server.project(BRIEF, "The back end must use PostgreSQL.", company="default", pid="shop")
            assert heard(front, 2) == [("default", "shop", {"handoff"})] * 2
            assert front.calls[0].headers["webhook-id"] == front.calls[1].headers["webhook-id"]

            shop.accept()
            assert heard(front, 3)[2][2] == {"change", "action"}
            shop.post("/changes/change-001/validate")
            assert heard(front, 4)[3][2] == {"change"}
            shop.post("/changes/change-001/approve")
            shop.report(shop.unit_of("30 days"), "blocked", detail="From which day?")
            assert heard(front, 5)[4][2] == {"unit"}

            front.trouble("POST", Reply(503))
            old.on(server).say("An order is kept for 90 days.")
            eventually(lambda: "answered 503" in server.process.log)
            told = server.process.log + server.http.get("/status").text
        release.set()

        with running(tmp_path, **settings):
            assert heard(front, 7)[5:] == [("default", "old", {"conflict"})] * 2

    assert len({call.headers["webhook-id"] for call in front.calls}) == 5
    assert {call.target for call in front.calls} == {PATH}
    assert {verified(call)[0] for call in dead.calls} == {"acme"}
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()) + told.encode()
    assert [one for one in (PATH, front.url, SECRET[6:]) if one.encode() in stored] == []


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"WEBHOOK_URL": f"http://127.0.0.1{PATH}"}, "secret: Field required"),
        ({"WEBHOOK_URL": f"http://127.0.0.1{PATH}", "WEBHOOK_SECRET": "unguessable"}, "openssl rand"),
        ({"WEBHOOK_URL": f"ftp://127.0.0.1{PATH}", "WEBHOOK_SECRET": SECRET}, "https://HOST/PATH"),
        ({"WEBHOOKS": f"http://127.0.0.1{PATH}"}, "JSON list"),
        ({"WEBHOOKS": json.dumps([{"url": f"http://127.0.0.1{PATH}", "secret": SECRET}] * 2)}, "two webhooks"),
    ],
)
def test_a_bad_setting_is_explained_and_not_repeated(monkeypatch, settings, cause):
    for name, value in settings.items():
        monkeypatch.setenv(f"DEVLOOP_{name}", value)
    with pytest.raises(ValidationError, match=cause) as refused:
        Settings()
    assert "unguessable" not in str(refused.value)
