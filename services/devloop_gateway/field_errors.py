"""What is wrong with the fields of a request, in plain words instead of the validator's."""

from collections.abc import Iterable, Iterator

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from devloop.contracts.base import Model
from devloop.project.errors import Invalid

SEE_REFERENCE = "See /api/devloop/openapi.json for what is accepted."
MOST_FIELDS = 20
LONGEST_DETAIL = 1000
MESSAGES = {
    "missing": "is required",
    "extra_forbidden": "is not a known field",
    "too_short": "needs {min_length:,} or more entries",
    "too_long": "has {actual_length} entries; the limit is {max_length:,}",
    "string_too_short": "needs {min_length:,} or more characters",
    "string_too_long": "is too long; the limit is {max_length:,} characters",
    "greater_than_equal": "should be at least {ge:,.15g}",
    "less_than_equal": "should be at most {le:,.15g}",
    "literal_error": "should be {expected}",
    "string_type": "should be text",
    "int_type": "should be a whole number",
    "float_type": "should be a number",
    "bool_type": "should be true or false",
    **dict.fromkeys(("tuple_type", "list_type"), "should be a list"),
    **dict.fromkeys(("dict_type", "model_type"), "should be an object"),
}


class FieldError(Model):
    field: str
    """Its path, such as `modules.2.name`; `body` for the request as a whole."""
    message: str


class BadFields(Invalid):
    def __init__(self, errors: Iterable[FieldError]) -> None:
        self.errors = tuple(errors)[:MOST_FIELDS]
        cause = "; ".join(f"{error.field}: {error.message}" for error in self.errors)
        super().__init__(f"{cause[:LONGEST_DETAIL]}.", remedy=SEE_REFERENCE)


def refusal_of(error: ValidationError) -> Invalid:
    found = error.errors()
    if "recursion limit" in found[0]["msg"]:
        return Invalid("The JSON is nested too deeply; the limit is 200 levels.", remedy=SEE_REFERENCE)
    return BadFields(_field_errors(found))


def _field_errors(found: list[ErrorDetails]) -> Iterator[FieldError]:
    with_bad_entries = {error["loc"][:depth] for error in found for depth in range(len(error["loc"]))}
    for error in found:
        # The validator drops a bad entry, and then also finds its list too short.
        if error["type"] == "too_short" and error["loc"] in with_bad_entries:
            continue
        if plain := MESSAGES.get(error["type"]):
            message = plain.format(**error.get("ctx", {}))
        else:
            message = error["msg"].removeprefix("Value error, ")
        yield FieldError(field=".".join(map(str, error["loc"]))[:200] or "body", message=message[:LONGEST_DETAIL])
