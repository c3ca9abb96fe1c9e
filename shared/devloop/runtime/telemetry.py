"""Sends traces and metrics over OTLP/HTTP, where the standard OTEL_* variables name a collector."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from secrets import token_hex
from threading import Thread

# A dead collector holds up a shutdown for this long.
EXPORT_SECONDS = 3


def is_exported(signal: str) -> bool:
    """`signal` is TRACES or METRICS. Unlike the SDK, we assume no collector."""
    named = os.environ.get(f"OTEL_EXPORTER_OTLP_{signal}_ENDPOINT") or os.environ.get("OTEL_EXPORTER_OTLP_ENDPOINT")
    return bool(named) and os.environ.get(f"OTEL_{signal}_EXPORTER") != "none"


@contextmanager
def telemetry(service: str) -> Iterator[None]:
    if not (is_exported("TRACES") or is_exported("METRICS")):
        yield
        return
    # Imported late: the SDK and protobuf would slow every start.
    from opentelemetry import metrics, trace
    from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.metrics import MeterProvider
    from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    name = os.environ.get("OTEL_SERVICE_NAME") or service
    resource = Resource.create({"service.name": name, "service.instance.id": token_hex(8)})
    shutdowns: list[Callable[[], object]] = []
    if is_exported("TRACES"):
        trace.set_tracer_provider(spans := TracerProvider(resource=resource, shutdown_on_exit=False))
        spans.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(timeout=EXPORT_SECONDS)))
        shutdowns.append(spans.shutdown)
    if is_exported("METRICS"):
        reader = PeriodicExportingMetricReader(OTLPMetricExporter(timeout=EXPORT_SECONDS))
        metrics.set_meter_provider(meters := MeterProvider([reader], resource, shutdown_on_exit=False))
        shutdowns.append(meters.shutdown)
    try:
        yield
    finally:
        _in_time(shutdowns)


def _in_time(shutdowns: list[Callable[[], object]]) -> None:
    """The SDK would wait anew for each batch that is left."""
    deadline = time.monotonic() + EXPORT_SECONDS
    threads = [Thread(target=shutdown, daemon=True) for shutdown in shutdowns]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(deadline - time.monotonic(), 0))
