"""Every metric. They cost next to nothing until `telemetry` exports them."""

from collections.abc import Callable, Iterator

from opentelemetry.metrics import CallbackOptions, Histogram, Observation, get_meter

_meter = get_meter("devloop")

BACKLOGS: dict[str, Callable[[], int]] = {}
"""By consumer."""


def _seconds(name: str, description: str) -> Histogram:
    bounds = [0.005 * 2**step for step in range(18)]
    return _meter.create_histogram(name, "s", description, explicit_bucket_boundaries_advisory=bounds)


def _backlogs(_: CallbackOptions) -> Iterator[Observation]:
    for name, size in list(BACKLOGS.items()):
        yield Observation(size(), {"messaging.consumer.group.name": name})


_meter.create_observable_gauge(
    "devloop.queue.size", [_backlogs], "{event}", "Events that this replica holds, or that no replica has yet."
)
JOB_WAIT = _seconds("devloop.job.wait", "How long a job waited for a slot.")
JOB_DURATION = _seconds("devloop.job.duration", "One attempt at a job.")
RUN_DURATION = _seconds("devloop.run.duration", "A run, from its start to its end.")
BUS_FAILURES = _meter.create_counter("devloop.bus.failures", "{call}", "Calls that found the bus down or full.")
HTTP_DURATION = _seconds("http.server.request.duration", "An HTTP request.")
MODEL_DURATION = _seconds("gen_ai.client.operation.duration", "One attempt at a model call.")
MODEL_TOKENS = _meter.create_histogram(
    "gen_ai.client.token.usage",
    "{token}",
    "The tokens of a model call.",
    explicit_bucket_boundaries_advisory=[4**step for step in range(14)],
)
