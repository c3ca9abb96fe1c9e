"""The people of a fault run: they send feedback and follow events through whichever gateway answers."""

import random
import time
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from threading import Event

import httpx

from bench.synthetic import ACTORS, THINGS, VERBS
from tests.support.devloop import PATIENCE, Project

COMPANIES = 5
RETRY_SECONDS = 0.2


@dataclass
class Command:
    call_id: str
    text: str
    manner: str
    """`patient` retries until it is acknowledged, `impatient` tries once, and `double` sends to both gateways."""
    acknowledged: bool = False
    retries: int = 0
    seconds: float = 0
    surprises: list[str] = field(default_factory=list)
    """Answers other than an acknowledgement or a 503."""


class Customer:
    """One project. Every third hands its PRD to the Architect by itself."""

    def __init__(self, number, gateways, dice):
        self.cid, self.pid, self.auto = f"company-{number % COMPANIES}", f"project-{number}", number % 3 == 0
        self.doors = [Project(gateway, self.cid, self.pid) for gateway in gateways]
        self.commands, self.heard, self.ended = [], [], set()
        self.reconnections = 0
        self.created = Event()
        self._dice = random.Random(dice.random())
        self._unsaid = [(verb, thing) for thing, verb in product(dice.sample(THINGS, len(THINGS)), VERBS[:4])][::-1]

    def next_command(self, dice):
        verb, thing = self._unsaid.pop()
        (manner,) = dice.choices(("patient", "impatient", "double"), (6, 2, 2)) if self.commands else ["patient"]
        command = Command(f"call-{len(self.commands) + 1}", f"{dice.choice(ACTORS)} can {verb} the {thing}.", manner)
        self.commands.append(command)
        return command

    def send(self, command, door=None):
        began = time.monotonic()
        if not self.created.is_set():
            body = {"pid": self.pid, "handoff": "auto" if self.auto else "manual"}
            # 409: an earlier try made it, and its answer was lost.
            if self._post(command, "/projects", body, (201, 409), door):
                self.created.set()
        body = {"text": command.text, "call_id": command.call_id}
        if self.created.is_set() and self._post(command, f"/projects/{self.pid}/requirement", body, (202,), door):
            command.acknowledged = True
            command.seconds = max(command.seconds, time.monotonic() - began)

    def _post(self, command, path, body, wanted, door):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            door = door or self._dice.choice(self.doors)
            with suppress(httpx.TransportError):
                response = door.server.http.post(path, json=body, headers=door.headers, timeout=PATIENCE)
                if response.status_code in wanted:
                    return True
                if response.status_code != 503:
                    command.surprises.append(f"{response.status_code} {response.text}")
            if command.manner == "impatient":
                return False
            command.retries += 1
            door = None
            time.sleep(RETRY_SECONDS)
        command.surprises.append(f"no acknowledgement in {PATIENCE} s")
        return False

    def listen(self, over):
        """Keeps all that it is sent, so that a repeat shows."""
        while not over.wait(RETRY_SECONDS):
            if not self.created.is_set():
                continue
            last = self.heard[-1][0] if self.heard else 0
            with suppress(httpx.TransportError, AssertionError), self._dice.choice(self.doors).events(last) as events:
                self.reconnections += bool(last)
                for seq, name, data in events:
                    self.heard.append((seq, name, data))
                    if name == "agent.done":
                        self.ended.add(data["call_id"])

    @property
    def waiting(self):
        return sum(one.acknowledged and one.call_id not in self.ended for one in self.commands)
