"""A fault run: three NATS nodes and two replicas of each service take feedback while they are killed.

The seed fixes the feedback and the order of the kills. What each process is doing when it dies is left to chance.
"""

import random
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from multiprocessing import get_context
from threading import Event

import httpx

from tests.faults.audit import Evidence, by_project, forks, gather, is_behind, project_faults
from tests.faults.customers import Customer
from tests.support.cluster import LOG, SERVICES, nats_nodes, replicas
from tests.support.devloop import PATIENCE, Server
from tests.support.site_rules import site_faults

LEADER = "log leader"
TARGETS = (*SERVICES, LEADER)
COMMANDS_A_KILL = 4
# Feedback waits while this many runs are open, so that the work is spread over the kills and not left to the end.
OPEN_RUNS = 30
SPREAD_SECONDS = 1.5
LONGEST_ABSENCE = 3


@dataclass
class Outcome:
    kills: Counter
    failed_starts: int
    reconnections: int
    projects: list[Evidence]
    copies: dict[str, dict[str, list]]
    """Stream → node → messages."""
    troubles: list[str]

    @property
    def faults(self):
        return [
            *self.troubles,
            *(fault for project in self.projects for fault in project_faults(project)),
            *(fault for stream, copies in self.copies.items() for fault in forks(stream, copies)),
        ]


class Storm:
    def __init__(self, bus, fleet, customers, pool, dice):
        self.bus, self.fleet, self.customers, self.pool, self.dice = bus, fleet, customers, pool, dice
        self.kills, self.troubles = Counter(), []
        self.sending, self.returning = [], {}

    def blow(self, kills, tell):
        """Each round sends some feedback and kills one process in the midst of it."""
        commands = max(COMMANDS_A_KILL * kills, len(self.customers) * 3 // 2)
        speakers = self._shuffled(self.customers, commands)
        for number, target in enumerate(self._shuffled(TARGETS, kills)):
            replica = self.dice.choice([one for one in self.fleet if one.service == target] or [None])
            if (victim := replica or LEADER) in self.returning:
                self.returning[victim].result()
            if not self._within_patience(lambda: self._open_runs() < OPEN_RUNS):
                return self.troubles.append(f"The runs stood still before kill {number + 1}.")
            for customer in speakers[number * commands // kills : (number + 1) * commands // kills]:
                self._speak(customer)
            time.sleep(self.dice.uniform(0.3, 1) * SPREAD_SECONDS)
            self._kill(replica, self.dice.uniform(0, LONGEST_ABSENCE))
            self.kills[target] += 1
            tell(f"kill {number + 1}: {replica.name if replica else LEADER}, {self._open_runs()} runs open")
        return None

    def _shuffled(self, choices, count):
        """Each comes once before any comes again."""
        return [one for _ in range(0, count, len(choices)) for one in self.dice.sample(choices, len(choices))][:count]

    def _open_runs(self):
        return sum(one.waiting for one in self.customers) + sum(not one.done() for one in self.sending)

    def _speak(self, customer):
        command, delay = customer.next_command(self.dice), self.dice.uniform(0, SPREAD_SECONDS)
        for door in customer.doors if command.manner == "double" else [None]:
            self.sending.append(self.pool.submit(_later, delay, customer.send, command, door))

    def _kill(self, replica, absence):
        if replica:
            self._check_alive(replica)
            replica.kill()
            self.returning[replica] = self.pool.submit(_later, absence, replica.start)
        else:
            (node := self.bus.leader()).kill()
            self.returning[LEADER] = self.pool.submit(_later, absence, self._bring_back, node)

    def _bring_back(self, node):
        node.start()
        self.bus.wait_until_whole()

    def _check_alive(self, replica):
        if not replica.alive:
            self.troubles.append(f"{replica.name} ended by itself.")

    def settle(self, tell):
        """The evidence, once nothing is behind and the log stands still."""
        for future in (*self.returning.values(), *self.sending):
            future.result()
        self._within_patience(lambda: not self._open_runs())
        tell(f"all are back, {self._open_runs()} runs open")
        messages, evidence = [], {}

        def at_rest():
            messages.extend(self.bus.read(after=messages[-1]["seq"] if messages else 0))
            logs = by_project(messages)
            changed = False
            for customer in self.customers:
                known = evidence.get(customer)
                if not known or known.log != logs[known.name] or is_behind(known):
                    changed = True
                    # A file can be replaced, and a gateway can still be reconnecting.
                    with suppress(FileNotFoundError, AssertionError, httpx.TransportError):
                        evidence[customer] = gather(customer, logs)
            return not changed

        self._within_patience(at_rest, pause=1)
        self.troubles += [f"{one.pid} cannot be read." for one in self.customers if one not in evidence]
        for replica in self.fleet:
            self._check_alive(replica)
        return {one: evidence[one] for one in self.customers if one in evidence}

    def _within_patience(self, reached, pause=0.1):
        """It waits for as long as events keep coming, so a slow machine is no fault."""
        heard = deadline = None
        while not reached():
            if heard != (heard := sum(len(one.heard) for one in self.customers)):
                deadline = time.monotonic() + PATIENCE
            if time.monotonic() > deadline:
                return False
            time.sleep(pause)
        return True


def _later(seconds, action, *arguments):
    time.sleep(seconds)
    action(*arguments)


def fault_run(folder, *, kills, seed, projects=50, binary=None, tell=lambda _: None, **settings):
    dice, over = random.Random(seed), Event()
    with nats_nodes(folder, 3, binary) as bus:
        # The pool outlasts the services, since a listener ends only when its gateway does.
        with ExitStack() as clients, ThreadPoolExecutor(projects + 200) as pool, ExitStack() as stack:
            fleet = stack.enter_context(replicas(bus, folder, 2, **settings))
            gateways = [Server(one.process, folder / "data") for one in fleet if one.service == "gateway"]
            for gateway in gateways:
                clients.callback(gateway.http.close)
            storm = Storm(bus, fleet, [Customer(number, gateways, dice) for number in range(projects)], pool, dice)
            stack.callback(lambda: [one.exception() for one in storm.returning.values()])
            stack.callback(over.set)
            listeners = [pool.submit(customer.listen, over) for customer in storm.customers]
            tell("all are up")
            storm.blow(kills, tell)
            evidence = storm.settle(tell)
            tell("settled")
        for listener in listeners:
            listener.result()
        with ProcessPoolExecutor(2, get_context("spawn")) as readers:
            sites = readers.map(site_faults, [customer.doors[0].folder / "prd" for customer in evidence])
            copies = {stream: bus.copies(stream) for stream in (LOG, "DEVLOOP_BLOBS")}
            for project, found in zip(evidence.values(), sites, strict=True):
                project.site_faults = found
    failed_starts = sum(one.failed_starts for one in fleet)
    reconnections = sum(one.reconnections for one in storm.customers)
    return Outcome(storm.kills, failed_starts, reconnections, list(evidence.values()), copies, storm.troubles)
