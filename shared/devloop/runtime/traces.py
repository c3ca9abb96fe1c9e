"""Spans. They hold ids, counts and the kinds of errors, never people's or models' text."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Literal

from opentelemetry import trace
from opentelemetry.metrics import Histogram
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

Kind = Literal["INTERNAL", "SERVER", "CLIENT", "CONSUMER"]

_tracer = trace.get_tracer("devloop")
_w3c = TraceContextTextMapPropagator()


def current() -> str | None:
    """The W3C `traceparent` of the span that we are in."""
    carrier: dict[str, str] = {}
    _w3c.inject(carrier)
    return carrier.get("traceparent")


@contextmanager
def span(
    name: str, attributes: Mapping[str, str | int] | None = None, *, parent: str | None = None, kind: Kind = "INTERNAL"
) -> Iterator[trace.Span]:
    context = _w3c.extract({"traceparent": parent}) if parent else None
    # An exception's message can quote a requirement, so the SDK must not record it.
    with _tracer.start_as_current_span(
        name, context, trace.SpanKind[kind], attributes, record_exception=False, set_status_on_exception=False
    ) as started:
        try:
            yield started
        except Exception as error:
            fail(started, _kind_of(error))
            raise


@contextmanager
def timed(
    name: str,
    duration: Histogram,
    labels: Mapping[str, str],
    attributes: Mapping[str, str | int],
    *,
    parent: str | None = None,
    kind: Kind,
) -> Iterator[trace.Span]:
    """A span that is also measured. `labels` have few values, and go on both."""
    began = time.monotonic()
    try:
        with span(name, {**labels, **attributes}, parent=parent, kind=kind) as started:
            yield started
    except Exception as error:
        labels = {**labels, "error.type": _kind_of(error)}
        raise
    finally:
        duration.record(time.monotonic() - began, labels)


def fail(failed: trace.Span, kind: str) -> None:
    failed.set_attribute("error.type", kind)
    failed.set_status(trace.StatusCode.ERROR)


def _kind_of(error: Exception) -> str:
    return code if isinstance(code := getattr(error, "code", None), str) else type(error).__name__
