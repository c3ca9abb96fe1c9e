"""The refusals that several readers share."""

from devloop.contracts import limits
from devloop.project.errors import Invalid, TooLarge


def damaged() -> Invalid:
    return Invalid(
        "is damaged or incomplete.", remedy="Open it in the program that made it, save a new copy and send that."
    )


def encrypted() -> Invalid:
    return Invalid("is encrypted.", remedy="Save a copy without the password and send that.")


def check_length(characters: int) -> None:
    if characters > limits.DOCUMENT_CHARACTERS:
        raise TooLarge(
            f"has more text than the limit of {limits.DOCUMENT_CHARACTERS:,} characters.", remedy="Split it."
        )
