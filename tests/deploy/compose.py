"""An operator's checkout, and the containers that `docker-compose config` makes of it."""

import json
import select
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from tests.deploy.host import ROOT, Container, documented, tool

SERVICES = ("gateway", "pm", "architect", "validator", "indexer")


class Checkout:
    def __init__(self, folder, *settings):
        """With passwords made the documented way. `settings` are further lines of `.env`."""
        self.folder, self.dotenv = folder, folder / ".env"
        shutil.copytree(ROOT / "deploy", folder / "deploy")
        shutil.copy(ROOT / "docker-compose.yml", folder)
        tool("openssl")
        subprocess.run(["sh", "-c", documented(r"^(\(umask 077.*)")], cwd=folder, check=True)
        self.dotenv.write_text(self.dotenv.read_text() + "\n".join(settings))

    def config(self, *arguments):
        # Given a socket of the test's own, Compose can reach no engine; and it must not even try that one.
        with tempfile.TemporaryDirectory() as home, socket.socket(socket.AF_UNIX) as mock:
            mock.bind(f"{home}/mock")
            mock.listen()
            line = [tool("docker-compose"), "--profile", "*", "config", *arguments]
            environment = {"HOME": home, "DOCKER_HOST": f"unix://{home}/mock"}
            done = subprocess.run(line, cwd=self.folder, env=environment, capture_output=True, text=True, timeout=60)
            assert not select.select([mock], [], [], 0)[0]
        return done

    def services(self):
        done = self.config("--format", "json")
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)["services"]

    def containers(self):
        services = self.services()
        return {name: _container(name, services[name]) for name in (*SERVICES, "admin", "nats")}

    def password(self, user):
        lines = dict(line.split("=", 1) for line in self.dotenv.read_text().splitlines() if line)
        return lines[f"NATS_{user.upper()}_PASSWORD"]


def _container(name, service):
    entrypoint = ["devloop"] if service["image"].startswith("devloop:") else []
    environment = {key: value for key, value in service["environment"].items() if value is not None}
    container = Container(name, entrypoint + (service["command"] or []), environment)
    container.folders = dict.fromkeys(service.get("tmpfs", ()))
    for volume in service.get("volumes", ()):
        source = Path(volume["source"]) if volume["type"] == "bind" else None
        if source and not source.is_dir():
            container.files[volume["target"]] = source.read_text()
        else:
            container.folders[volume["target"]] = source
    if check := service.get("healthcheck"):
        container.checks.append(check["test"][1:])
    return container


def admin_command(verb):
    """As the manual has it, up to any redirection."""
    return ["devloop", *documented(rf"docker compose run --rm -T admin ({verb}[^<>`\n]*)").split()]
