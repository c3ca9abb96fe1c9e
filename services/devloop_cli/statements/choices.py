"""The roles that a person gives, as arguments or in one pass at a terminal."""

from collections.abc import Iterator, Sequence
from typing import Any

from devloop.project.errors import Invalid
from devloop_cli.terminal.output import note, read_line

Listed = dict[str, Any]
"""An item of GET /statements."""

ROLES = ("requirement", "exclusion", "question", "context")
KEYS = (
    "Enter takes the guess. Or type r (requirement), e (exclusion), q (question), c (context);\n"
    "s skips, b goes back, a takes all the other guesses, d is done. Ctrl+C changes nothing."
)


def from_arguments(arguments: Sequence[str]) -> Iterator[dict[str, str]]:
    for argument in arguments:
        ids, _, word = argument.partition("=")
        if not (ids.strip(", ") and (role := _role(word))):
            remedy = f"Write it as ST-1.4=requirement. The roles are {', '.join(ROLES)}."
            raise Invalid(f"{argument[:80]} is not ID=ROLE.", remedy=remedy)
        yield from ({"id": key.upper(), "role": role} for key in ids.replace(",", " ").split())


def guesses(unsure: Sequence[Listed]) -> list[dict[str, str]]:
    return [{"id": statement["id"], "role": statement["role"]} for statement in unsure]


def from_person(unsure: Sequence[Listed]) -> list[dict[str, str]]:
    note(KEYS)
    roles: list[str | None] = []
    while len(roles) < len(unsure):
        statement = unsure[len(roles)]
        note(f"\n{len(roles) + 1}/{len(unsure)}  {statement['id']}  {' > '.join(statement['under'])}".rstrip())
        note(f"  {statement['text']}")
        line = read_line(f"  [{statement['role']}]")
        # No line at all is Ctrl+D, which must not pass for Enter.
        match answer := line.strip().lower() if line else "d":
            case "":
                roles.append(statement["role"])
            case "s" | "skip":
                roles.append(None)
            case "b" | "back":
                del roles[-1:]
            case "a" | "all":
                roles += [other["role"] for other in unsure[len(roles) :]]
            case "d" | "done":
                break
            case _ if role := _role(answer):
                roles.append(role)
            case _:
                note(KEYS)
    return [{"id": statement["id"], "role": role} for statement, role in zip(unsure, roles, strict=False) if role]


def _role(word: str) -> str | None:
    """By its name, or the first letters of that."""
    return next((role for role in ROLES if word and role.startswith(word.lower())), None)
