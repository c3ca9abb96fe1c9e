import socket
import subprocess
import sys

from tests.support.devloop import PATIENCE, clean_environment

BUSY_SERVICE = """
from devloop.runtime import telemetry, traces

telemetry.EXPORT_SECONDS = 0.2
with telemetry.telemetry("busy"):
    for _ in range(40):
        with traces.span("job"):
            pass
"""


def test_a_shutdown_does_not_try_each_batch_on_a_collector_that_never_answers():
    with socket.create_server(("127.0.0.1", 0)) as collector:
        settings = clean_environment(
            OTEL_EXPORTER_OTLP_ENDPOINT=f"http://127.0.0.1:{collector.getsockname()[1]}",
            OTEL_BSP_MAX_EXPORT_BATCH_SIZE="4",
        )
        done = subprocess.run(
            [sys.executable, "-c", BUSY_SERVICE], env=settings, capture_output=True, timeout=PATIENCE, check=True
        )
        collector.setblocking(False)
        collector.accept()[0].close()
    assert done.stderr.count(b"Failed to export span") < 5
