"""What the schemas of a model's replies are made of. They have no bounds, which the APIs refuse; code checks those."""

from collections.abc import Collection, Iterable, Iterator
from typing import Annotated

from pydantic import AfterValidator, ConfigDict

from devloop.contracts import limits
from devloop.contracts.base import Model
from devloop.contracts.fields import LABEL_CHARACTERS, clean_text


def _sentence(text: str) -> str:
    return " ".join(clean_text(text, limits.FEEDBACK_CHARACTERS).split())


Name = Annotated[str, AfterValidator(lambda text: _sentence(clean_text(text, LABEL_CHARACTERS)))]
Sentence = Annotated[str, AfterValidator(_sentence)]
Text = Annotated[str, AfterValidator(lambda text: text.strip() and _sentence(text))]
"""It may be empty."""


class Reply(Model):
    # What stands under a mistyped name must not be lost in silence.
    model_config = ConfigDict(extra="forbid")


def filled(**parts: object) -> dict[str, object]:
    """For a prompt: without the parts that are empty."""
    return {name: part for name, part in parts.items() if part}


def unknown(place: str, cited: Iterable[str], known: Collection[str], wanted: str) -> Iterator[str]:
    """A fault, if anything is cited that is not known."""
    if strange := [name for name in cited if name not in known]:
        yield f"{place} names {', '.join(strange)}, which is not {wanted}."


def repeated(what: str, names: Iterable[str]) -> Iterator[str]:
    seen: set[str] = set()
    for name in names:
        if name.casefold() in seen:
            yield f"The {what} {name} is given more than once."
        seen.add(name.casefold())
