"""What a collector receives from five processes for one run."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.author import author
from tests.support.devloop import Process, Server, checked, eventually
from tests.support.front import Front, Reply
from tests.support.nats_server import nats_server
from tests.support.standin import StandIn

SERVICES = ("gateway", "pm", "architect", "validator", "indexer")
FIRST, SECOND, CALLER = "a" * 32, "b" * 32, "c" * 16


def attributes(item):
    return {one.key: getattr(one.value, one.value.WhichOneof("value")) for one in item.attributes}


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    data = tmp_path_factory.mktemp("traced")
    with nats_server(data) as url, StandIn(author) as model, Front(lambda _: Reply(200)) as collector:
        settings = {"DEVLOOP_NATS_URL": url, "OTEL_EXPORTER_OTLP_ENDPOINT": collector.url, **model.env("claude")}
        settings |= {"DEVLOOP_LOG_FORMAT": "json", "DEVLOOP_LOG_LEVEL": "INFO"}
        with ExitStack() as stack, ThreadPoolExecutor() as pool:
            started = pool.map(
                lambda name: Process("serve", name, "--port", 0, "--data-dir", data, **settings), SERVICES
            )
            processes = dict(zip(SERVICES, map(stack.enter_context, started), strict=True))
            server = Server(processes["gateway"], data)

            def send(project, trace, text):
                headers = {"traceparent": f"00-{trace}-{CALLER}-01"}
                return checked(project.request("POST", "/requirement", headers, json={"text": text})).json()["call_id"]

            whole = server.project(handoff="auto")
            whole.result(send(whole, FIRST, "Members can book a zeppelin."))
            eventually(lambda: whole.get()["design_status"] == "current")
            whole.get("/search", q="zeppelin")
            calls = len(model.calls)

            queued = server.project()
            queued.start("Members can rate a zeppelin.")
            second = send(queued, SECOND, "Members can cancel a zeppelin.")
            queued.result(second)
            log = processes["pm"].log

    spans, metrics = [], {}
    for call in collector.calls:
        if call.target == "/v1/traces":
            for batch in ExportTraceServiceRequest.FromString(call.body).resource_spans:
                service = attributes(batch.resource)["service.name"]
                spans += [(service, span) for scope in batch.scope_spans for span in scope.spans]
        else:
            for batch in ExportMetricsServiceRequest.FromString(call.body).resource_metrics:
                for metric in (metric for scope in batch.scope_metrics for metric in scope.metrics):
                    metrics.setdefault(metric.name, []).extend(getattr(metric, metric.WhichOneof("data")).data_points)

    def trace(name):
        return [(service, span) for service, span in spans if span.trace_id.hex() == name]

    raw = b"".join(call.body for call in collector.calls)
    return SimpleNamespace(trace=trace, metrics=metrics, raw=raw, calls=calls, second=second, log=log)


def test_one_trace_runs_from_the_request_through_every_service_and_model_call(exported):
    spans = exported.trace(FIRST)
    ids = {span.span_id for _, span in spans}

    (root,) = [span for _, span in spans if span.parent_span_id not in ids]
    assert (root.name, root.parent_span_id.hex()) == ("POST /api/devloop/projects/{pid}/requirement", CALLER)
    assert {service for service, _ in spans} == {f"devloop-{name}" for name in SERVICES}
    chats = [attributes(span) for _, span in spans if span.name.startswith("chat ")]
    assert len(chats) == exported.calls
    assert all(one["gen_ai.provider.name"] == "anthropic" and one["gen_ai.usage.output_tokens"] for one in chats)


def test_a_run_that_waited_its_turn_is_in_the_trace_of_its_own_request(exported):
    jobs = {span.name: attributes(span).get("devloop.call_id") for _, span in exported.trace(SECOND)}

    assert jobs["pm drafting"] == jobs["validator validating"] == jobs["pm closing"] == exported.second


def test_metrics_tell_of_queues_latency_tokens_and_outcomes(exported):
    def labels(name, key):
        return {attributes(point).get(key) for point in exported.metrics[name]}

    assert labels("devloop.queue.size", "messaging.consumer.group.name") >= {"pm-work", "indexer-relay"}
    assert labels("devloop.job.duration", "devloop.service") == set(SERVICES) - {"gateway"}
    assert "published" in labels("devloop.run.duration", "devloop.outcome")
    assert labels("gen_ai.client.token.usage", "gen_ai.token.type") == {"input", "output"}
    assert labels("http.server.request.duration", "http.response.status_code") >= {200, 202}


def test_nobodys_words_are_exported(exported):
    assert b"gen_ai" in exported.raw
    assert b"zeppelin" not in exported.raw.lower()


def test_json_logs_carry_the_trace(exported):
    lines = [json.loads(line) for line in exported.log.splitlines()]

    assert next(line["message"] for line in lines if line.get("trace_id") == FIRST).startswith("pm drafting")
