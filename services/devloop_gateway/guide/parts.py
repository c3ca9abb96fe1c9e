"""Cuts a long text into parts, since an agent's shell may cut its output at about 30,000 characters."""

# It leaves room for the recap before a part, and the pointer after it.
PART_BYTES = 26_000


def parts_of(text: str) -> list[str]:
    """Cut between lines, unless one line is longer than half a part."""
    parts, rest = [], text.encode()
    while len(rest) > PART_BYTES:
        cut = rest.rfind(b"\n", PART_BYTES // 2, PART_BYTES) + 1 or PART_BYTES
        # Not inside a character.
        part = rest[:cut].decode(errors="ignore")
        parts.append(part)
        rest = rest[len(part.encode()) :]
    return [*parts, rest.decode()]
