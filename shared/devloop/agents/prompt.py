"""One step's task for a model, and the faults of a reply to it."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Generic, TypeVar

from pydantic import BaseModel, ValidationError

from devloop.bus.blobs import digest
from devloop.contracts.fields import Hash
from devloop.text.phrases import shorten

R = TypeVar("R", bound=BaseModel)
Material = Mapping[str, object]

MOST_FAULTS, LONGEST_FAULT = 40, 1500


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


@dataclass(frozen=True)
class Prompt(Generic[R]):
    drafter: str
    """The engine and its model. It is part of the hash, so no reply is ever played back as another's."""

    step: str
    instructions: str
    material: Material
    schema: type[R]
    check: Callable[[R], Iterable[str]]
    """The faults of a reply that fits the schema."""

    @cached_property
    def hash(self) -> Hash:
        return digest(f"{self.drafter}\n{self.instructions}\n{compact(self.material)}".encode())

    def faults_of(self, text: str | bytes) -> tuple[str, ...]:
        faults: Iterable[str]
        try:
            reply = self.schema.model_validate_json(text)
        except ValidationError as error:
            faults = (_worded(fault["loc"], fault["msg"]) for fault in error.errors())
        else:
            faults = dict.fromkeys(self.check(reply))
        return tuple(shorten(fault, LONGEST_FAULT) for fault in islice(faults, MOST_FAULTS))


def repair(material: Material, rejected: str, faults: Iterable[str]) -> Material:
    return {**material, "your_rejected_reply": rejected, "mend_these_faults_and_reply_in_full": list(faults)}


def _worded(place: Iterable[int | str], message: str) -> str:
    path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place).removeprefix(".")
    return f"{path or 'The reply'}: {message.removeprefix('Value error, ')}"
