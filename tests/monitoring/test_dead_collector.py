import socket
import subprocess
import sys

from tests.support.devloop import PATIENCE, clean_environment

BUSY_SERVICE = """
from devloop.runtime import telemetry, traces

telemetry.EXPORT_SECONDS = 0.2
with telemetry.telemetry("busy"):
    for number in range(44):
        # The shutdown must not come before the collector was ever reached.
        if number == 4:
            input()
        with traces.span("job"):
            pass
"""


def test_a_shutdown_does_not_try_each_batch_on_a_collector_that_never_answers():
    with socket.create_server(("127.0.0.1", 0)) as collector:
        settings = clean_environment(
            OTEL_EXPORTER_OTLP_ENDPOINT=f"http://127.0.0.1:{collector.getsockname()[1]}",
            OTEL_BSP_MAX_EXPORT_BATCH_SIZE="4",
        )
        collector.settimeout(PATIENCE)
        line, pipes = [sys.executable, "-c", BUSY_SERVICE], {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(line, env=settings, **pipes) as service, collector.accept()[0]:
            _, errors = service.communicate(b"\n", PATIENCE)

    assert service.returncode == 0
    assert errors.count(b"Failed to export span") < 5
