"""A nats-server that no DevLoop process owns, as `devloop serve` expects."""

import json
import subprocess
from contextlib import contextmanager

from devloop_cli.nats_binary import find_server
from tests.support.devloop import eventually


@contextmanager
def nats_server(folder):
    line = [find_server(None), "-a", "127.0.0.1", "-p", "-1", "-js", "-sd", folder, "--ports_file_dir", folder]
    with subprocess.Popen(line, stderr=subprocess.DEVNULL) as process:
        try:
            ports = eventually(lambda: "".join(path.read_text() for path in folder.glob("*.ports")))
            yield json.loads(ports)["nats"][0]
        finally:
            process.terminate()
