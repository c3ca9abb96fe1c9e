"""What a runner must remember across a restart: its leases, and how far each unit had come."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, TypeVar

from pydantic import ValidationError

from devloop.contracts.base import Model
from devloop.contracts.context import Claim
from devloop_cli.work.waiting import try_lock

M = TypeVar("M", bound=Model)


class Failure(Model):
    cause: str
    output: str = ""
    of_command: bool = False
    """It may well be no fault of the unit's."""


class Standing(Model):
    contract_hash: str
    """What the work on the unit's branch was done for."""
    failures: int = 0
    last: Failure | None = None
    coded: bool = False
    """The agent has finished, so the verification comes next."""
    unchanged: str | None = None
    """Why the agent found nothing to change."""


class Journal:
    """One unit's. Hold the lock at `lock` to use it."""

    def __init__(self, records: Path, name: str) -> None:
        self.lock = records / name / "runner.lock"
        self._standing = records / name / "standing.json"
        self._claim = records / "claims" / f"{name}.json"

    def claim(self) -> Claim | None:
        return _read(Claim, self._claim)

    def standing(self, contract_hash: str) -> Standing | None:
        """None unless work on this contract was begun, and is unfinished."""
        found = _read(Standing, self._standing)
        return found if found and found.contract_hash == contract_hash else None

    def keep(self, record: Claim | Standing) -> None:
        path = self._claim if isinstance(record, Claim) else self._standing
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        draft.write_text(record.model_dump_json(), encoding="utf-8")
        draft.replace(path)

    def forget_claim(self) -> None:
        self._claim.unlink(missing_ok=True)

    def forget_standing(self) -> None:
        self._standing.unlink(missing_ok=True)

    def forget_attempts(self) -> None:
        """What was done for this contract still counts as done for it."""
        if found := _read(Standing, self._standing):
            self.keep(Standing(contract_hash=found.contract_hash))


def abandoned(records: Path) -> Iterator[tuple[Claim, BinaryIO]]:
    """The claims of runners that are gone, each with its journal's lock."""
    for path in sorted(records.glob("claims/*.json")):
        journal = Journal(records, path.stem)
        if lock := try_lock(journal.lock):
            if claim := journal.claim():
                yield claim, lock
            else:
                journal.forget_claim()
                lock.close()


def forget_all(records: Path) -> None:
    for path in (*records.glob("claims/*.json"), *records.glob("*/standing.json")):
        path.unlink(missing_ok=True)


def _read(kind: type[M], path: Path) -> M | None:
    """A damaged record costs a wait or an agent's run, and no work: that is on a branch."""
    try:
        return kind.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
