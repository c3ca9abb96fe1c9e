"""Numbers of things, in the English of commands and reports. Pages count through `phrases`."""


def counted(number: int, one: str, several: str = "") -> str:
    return f"{number:,} {one if number == 1 else several or one + 's'}"
