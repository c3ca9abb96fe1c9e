"""A nats-server that no DevLoop process owns, as `devloop serve` expects."""

import json
import os
import subprocess
from contextlib import contextmanager

from devloop_cli.server.nats_binary import find_server
from tests.support.devloop import eventually


def nats_server(folder):
    """Gives its URL. It is a container only if TEST_NATS_IMAGE names an image."""
    image = os.environ.get("TEST_NATS_IMAGE")
    return _container(image) if image else local_nats_server(folder)


@contextmanager
def local_nats_server(folder, *options):
    line = [find_server(None), "-a", "127.0.0.1", "-p", "-1", "-js", "-sd", folder, "--ports_file_dir", folder]
    with subprocess.Popen([*line, *options], stderr=subprocess.DEVNULL) as process:
        try:
            ports = eventually(lambda: "".join(path.read_text() for path in folder.glob("*.ports")))
            yield json.loads(ports)["nats"][0]
        finally:
            process.terminate()


@contextmanager
def _container(image):
    # Imported late, so that nothing looks for a container engine unless it was asked to.
    from testcontainers.community.nats import NatsContainer

    with NatsContainer(image, jetstream=True) as container:
        yield container.nats_uri()
