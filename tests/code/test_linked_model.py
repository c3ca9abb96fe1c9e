"""A model designs on top of a linked repository."""

import json

from tests.code.linked import hosting, link, modules, with_code
from tests.support.author import author, step_of
from tests.support.standin import StandIn
from tests.support.standin.script import BAD_KEY


def test_the_model_sees_the_modules_and_a_resumed_run_pays_for_no_call_twice(tmp_path):
    with StandIn(author) as model, hosting(tmp_path, **model.env("claude")) as server:
        link(project := with_code(server))
        model.respond = lambda call: BAD_KEY if step_of(call) == "units" else author(call)
        assert not project.accept()["ok"]
        project.repo.commit("Move on", {"shop/mail/send.py": "a = 1\n", "shop/mail/queue.py": "b = 1\n"})
        model.respond = author

        assert project.accept()["ok"]

        (asked,) = [json.loads(call.user) for call in model.calls if step_of(call) == "architecture"]
        assert {"orders", "catalog", "legacy"} == {one["name"] for one in asked["modules"]}
        assert project.unit_of("cancel an order")["module"] == "orders"
        assert modules(project)["orders"]["responsibility"].startswith("2 files")
        assert "mail" not in modules(project)
