"""schemathesis against a running server, in the order of a project's life, so that each handler has work to do.

For a long run: python -m tests.gateway.conformance EXAMPLES SEED
"""

import sys
import tempfile
from collections import Counter, defaultdict
from itertools import count
from pathlib import Path

import schemathesis
from schemathesis.engine import events, from_schema

from devloop_gateway.routes.events import LAST_SEQUENCE
from tests.code.linked import BRIEF, hosting, link, with_code
from tests.support.access import bearer, issue
from tests.support.agent import next_draft
from tests.support.author import reply_to
from tests.support.devloop import checked

CONVENTION = "We always use PostgreSQL as our database."
CHECKS = {
    "enabled": True,
    # A 400 may depend on what no schema can state: the options on offer, a file's content, a repeated pid.
    "positive_data_acceptance": {"enabled": False},
    # Its own list lacks 413, which a list with too many long entries gets.
    "negative_data_rejection": {"expected-statuses": [400, 401, 403, 404, 405, 409, 413, 422, 431]},
}
# What changes the project, in an order in which each can succeed. Every other operation comes before these.
WRITES = """
    rewrite_change_file validate_change fail_change cancel_change reopen_change approve_change implement_change
    claim_unit renew_lease report_unit retry_unit cancel_unit verify_change sync_change archive_change
    approve_action open_pull_request deny_action accept_adr plan_story move_story edit_unit edit_module_map
    link_repository unlink_repository resolve accept_handoff edit_story edit_requirement confirm_item strike_item
    sort_statements
    remove_requirement cancel_run resume_run send_requirement send_document run_pm forget sign_off abandon purge_project
""".split()  # noqa: SIM905


class Story:
    """A project with a PRD, a conflict, a design, units, changes, actions and a repository."""

    def __init__(self, server):
        brief = "## Orders", *BRIEF[1:], "## Limits", "- The backend must use PostgreSQL."
        self.server, self.project = server, with_code(server, *brief)
        project = self.project
        self.archived = project.say("Customers can rate an order.")["files_archived"][0]
        project.accept()
        link(project)
        project.say("Customers can cancel an order within 5 hours.")
        self.token = issue(server, "owner", project.cid)

    def values(self, name, path):
        """Prepares for an operation, and gives real values for its parameters and fields."""
        project = self.project
        self._rest()
        unit = next(iter(project.units.values()))
        real = {
            "pid": project.pid,
            "X-Company-Id": project.cid,
            "company_id": project.cid,
            "item_id": project.items("/stories" if "/stories" in path else "/requirements")[0]["id"],
            "unit_id": unit["id"],
            "contract_hash": unit["contract_hash"],
            "change_id": project.items("/changes")[-1]["id"],
            "base_rev": project.rev,
            "path": "proposal.md" if "/changes" in path else "index.html",
            "q": "order",
        }
        return real | getattr(self, f"for_{name}", dict)()

    def _rest(self):
        for run in self.project.get("/overview")["runs"]:
            self.project.result(run["call_id"])
        if self.project.get("/overview")["unshown"]:
            self._rest()
        self.project.settled()

    def _first(self, path):
        return self.project.items(path)[0]["id"]

    def _other_project(self):
        other = self.server.project("Members can book a class.", company=self.project.cid)
        return {"pid": other.pid, "confirm": other.pid}

    def _action(self):
        action = self.project.items("/actions")[-1]
        return {"action_id": action["id"], "adr_id": action["adr_id"]}

    def _intervention(self):
        return {"intervention_id": self._first("/interventions"), "option": "keep"}

    def _cancelled_run(self):
        self.project.start("Customers can print an order.")
        call_id = self.project.start("Customers can copy an order.")
        self.project.request("POST", f"/runs/{call_id}/cancel")
        return {"call_id": call_id, "resume_token": f"resume-{call_id}"}

    for_sign_off = for_abandon = for_purge_project = _other_project
    for_approve_action = for_deny_action = for_open_pull_request = _action
    for_resolve = for_get_decision_cost = _intervention
    for_cancel_run = _cancelled_run

    def for_accept_adr(self):
        other = self.server.project("The backend must use PostgreSQL.", company=self.project.cid)
        other.accept()
        return {"pid": other.pid, "adr_id": "ADR-001"}

    def for_resume_run(self):
        return {"resume_token": self._cancelled_run()["resume_token"]}

    def for_answer_draft(self):
        other = self.server.project(company=self.project.cid, engine="agent")
        other.start("Members can book a class.")
        draft = next_draft(other)
        return {"pid": other.pid, "draft_id": draft["id"], "reply": reply_to(draft)}

    def for_sort_statements(self):
        return {"changes": [{"id": self._first("/statements"), "role": "question"}]}

    def for_get_run(self):
        return {"call_id": self.project.first["call_id"]}

    def for_get_archived_page(self):
        return {"path": self.archived.partition("history/")[2]}

    def for_revoke_token(self):
        return {"token_id": issue(self.server, "viewer", self.project.cid)["id"]}

    def for_forget(self):
        self.server.project("Members can book a class.", CONVENTION, company=self.project.cid)
        memory = checked(self.server.http.get("/memory", headers=self.project.headers)).json()["items"]
        return {"memory_id": memory[0]["id"]}

    def for_approve_change(self):
        self.project.post(f"/changes/{self.project.items('/changes')[-1]['id']}/validate")
        return {}

    def for_renew_lease(self):
        for unit in self.project.items("/units"):
            self.project.request("POST", f"/units/{unit['id']}/cancel")
            self.project.post(f"/units/{unit['id']}/retry")
        claim = self.project.post("/units/claim", executor="one")
        unit = claim["unit"]
        return {"unit_id": unit["id"], "contract_hash": unit["contract_hash"], "lease": claim["lease"]}

    for_report_unit = for_renew_lease

    def for_retry_unit(self):
        self.project.request("POST", f"/units/{self._first('/units')}/cancel")
        return {}

    def for_verify_change(self):
        for unit in self.project.items("/units"):
            self.project.request("POST", f"/units/{unit['id']}/cancel")
            self.project.post(f"/units/{unit['id']}/retry")
        self.project.pass_all_units()
        return {}

    def for_link_repository(self):
        return {"name": "shop"}

    def for_edit_unit(self):
        return {"notes": "Keep it small.", "base_rev": self.project.get()["design_rev"]}

    def for_rewrite_change_file(self):
        return {"text": "## Why\n\nCustomers order by phone today, and the shop loses one order in ten that way."}

    def for_diagnose_tests(self):
        return {"output": "FAILED tests/test_orders.py::test_cancel - AssertionError"}

    def for_edit_story(self):
        return {"title": "Place an order"}

    def for_edit_requirement(self):
        return {"priority": "must"}

    def for_move_story(self):
        return {"status": "draft", "item_id": self.project.items("/stories")[-1]["id"]}

    def for_confirm_item(self):
        return {"item_id": self._first("/items")}

    def for_strike_item(self):
        return {"item_id": self.project.items("/items")[-1]["id"]}

    def for_send_document(self):
        return {"file": "Customers can share an order."}

    def for_run_pm(self):
        return {"mode": "incremental", "feedback": {"text": "Customers can repeat an order."}}


def _fill(case, real, fields, whole):
    """Only where the generated value is a valid one: what is meant to be refused stays as it is."""
    spoilt = {place.value for place, part in case.meta.components.items() if part.mode.is_negative}
    if "path" not in spoilt:
        case.path_parameters = {
            name: real.get(name, value) if whole or name == "pid" else value
            for name, value in case.path_parameters.items()
        }
    if "header" not in spoilt and "X-Company-Id" in case.headers:
        case.headers["X-Company-Id"] = real["X-Company-Id"]
    if whole and "query" not in spoilt:
        case.query = dict(case.query) | {name: real[name] for name in fields["query"] if name in real}
    if whole and "body" not in spoilt and isinstance(case.body, dict):
        case.body = case.body | {name: real[name] for name in fields["body"] if name in real}


def _is_sequence(value):
    return value in (None, "null") or (str(value).isascii() and str(value).isdigit() and int(value) <= LAST_SEQUENCE)


def _body_fields(document, operation):
    name = str(operation.get("requestBody")).partition("#/components/schemas/")[2].partition("'")[0]
    return document["components"]["schemas"][name]["properties"] if name else {}


def _fields(document, operation):
    query = [one["name"] for one in operation["parameters"] if one["in"] == "query"]
    return {"query": query, "body": list(_body_fields(document, operation))}


def _thin(document, operations):
    """For a short run. Optional parameters and a command's signature are read by shared code, so each is tried once."""
    seen = []
    for operation in operations:
        operation["parameters"] = [one for one in operation["parameters"] if one["required"] or one not in seen]
        seen += operation["parameters"]
        if operation["operationId"] != "send_requirement":
            for name in ("origin", "iso_ts"):
                _body_fields(document, operation).pop(name, None)


def check(server, examples, seed, *, thin=False):
    """The departures, and how often each operation answered with each status."""
    story, document = Story(server), checked(server.http.get("/openapi.json")).json()
    listed = {one["operationId"]: (path, one) for path, all_ in document["paths"].items() for one in all_.values()}
    fields_of = {name: _fields(document, operation) for name, (_, operation) in listed.items()}
    if thin:
        _thin(document, [operation for _, operation in listed.values()])
    config = schemathesis.Config.from_dict(
        {
            "seed": seed,
            "base-url": server.url,
            # With this header a loopback gateway asks for the token, as any other would.
            "headers": bearer(story.token) | {"X-Forwarded-For": "127.0.0.1"},
            "suppress-health-check": ["all"],
            "continue-on-failure": True,
            "max-redirects": 0,
            "max-stream-events": 1,
            "request-timeout": 120,
            "cache": {"enabled": False},
            "checks": CHECKS,
            "generation": {
                "max-examples": examples,
                "database": "none",
                "no-shrink": True,
                "with-security-parameters": False,
            },
            "phases": {
                "examples": {"enabled": False},
                "coverage": {"unexpected-methods": ["OPTIONS", "PUT"]} if thin else {},
                # The story stands in for it: its own sequences would purge the project from under the rest.
                "stateful": {"enabled": False},
            },
        }
    )
    schema = schemathesis.openapi.from_dict(document, config=config)
    departures, answers, numbers = [], defaultdict(Counter), count()

    @schemathesis.hook
    def before_call(context, case, kwargs):
        _fill(case, real, fields, whole=next(numbers) % 4 != 3)
        if name == "follow_events" and _is_sequence(case.headers.get("Last-Event-ID")):
            # From the start, so that there is an event to read.
            case.headers.pop("x-schemathesis-unknown-property", None)
            case.headers["Last-Event-ID"] = "0"

    @schemathesis.hook
    def after_call(context, case, response):
        if case.method.upper() == case.operation.method.upper():
            answers[name][response.status_code] += 1
        else:
            answers["other methods"][response.status_code] += 1

    for name in [*(one for one in listed if one not in WRITES), *WRITES]:
        real, fields = story.values(name, listed[name][0]), fields_of[name]
        for event in from_schema(schema.include(operation_id=name)).execute():
            if isinstance(event, events.NonFatalError):
                departures.append(f"{name}: {event.value!r}")
            elif isinstance(event, events.ScenarioFinished):
                failed = (one.failure_info for done in event.recorder.checks.values() for one in done)
                departures += [f"{name}: {one.failure}\n{one.code_sample[:600]}" for one in failed if one]
    schemathesis.hooks.unregister_all()
    return departures, answers


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, hosting(Path(folder)) as started:
        found, heard = check(started, int(sys.argv[1]), int(sys.argv[2]))
        print(*found, started.process.log, *(f"{name} {dict(one)}" for name, one in heard.items()), sep="\n")
        total = sum(heard.values(), Counter())
        print(f"{total.total()} requests, {len(found)} departures: {dict(sorted(total.items()))}")
        sys.exit(bool(found))
