"""Runs the usual forms of three commands without cyclopts, whose import costs more than the rest of them."""

from collections.abc import Sequence


def run_shortcut(arguments: Sequence[str]) -> int | None:
    """The exit code, or None if the command line is for cyclopts to read."""
    words = [word for word in arguments if word != "--json"]
    part = 1
    match words:
        case ["next", _, "--part", number] if number.isdecimal():
            words, part = words[:2], int(number)
    if words[:1] not in (["next"], ["answer"], ["send"]) or any(map(_is_option, words)):
        return None
    from devloop.client.settings import ClientSettings
    from devloop_cli.guide.steps import Guide

    guide = Guide(ClientSettings.given(), as_json="--json" in arguments)
    match words:
        case ["next"]:
            return guide.next()
        case ["next", key]:
            return guide.next(key, part)
        case ["answer", key, file]:
            return guide.answer(key, file)
        case ["send", text_or_file] if guide.settings.repository:
            return guide.send(text_or_file)
    return None


def _is_option(word: str) -> bool:
    return word.startswith("--") or word == "-h"
