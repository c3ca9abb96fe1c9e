"""Who does what in an English clause."""

import re

from devloop.text.parsing.actors import as_person, who_can
from devloop.text.parsing.lexicon import GRAMMAR
from devloop.text.parsing.reading import Reading
from devloop.text.parsing.things import EFFECTS, base_verb, opens_with_verb
from devloop.text.parsing.wording import is_filler, lower

_CLAUSE = re.compile(
    r"(?:The|Each|Every|This|An?) (?:\S+ ){1,4}?[a-z]+[^su\W]s (?:an?|the|all|its|back|between|two|three|\d+)\b"
)
_WISH = re.compile(r"(?i)(?:what .{3,20} is )?(?:something|a way|a place) (?:where|so) (.+)")
_TO = re.compile(r"(?i) (?:with )?(?:the ability )?to ")


def read_english(text: str) -> Reading:
    if text.startswith("To ") and opens_with_verb(text[3:]):
        return Reading("order", re.split(r", (?:use|run|type|call) ", text[3:], maxsplit=1)[0])
    if GRAMMAR["ability"].opens(text):
        return Reading("order", GRAMMAR["ability"].after(text) or text)
    text = GRAMMAR["polite"].after(text) or text
    if (when := GRAMMAR["regularly"].opens(text)) and (rest := text[when.end() :].strip()):
        text = f"{rest} {lower(when[0])}"
    if wish := _WISH.match(text):
        text = wish[1]
    if GRAMMAR["builds"].opens(text):
        # In "an app where members can book", the point is what members do.
        inner = read_english(clause[1]) if (clause := re.search(r" (?:where|in which|that|which) (.+)", text)) else None
        return inner if inner and inner.actor else Reading("order", text)
    modal = GRAMMAR["able"].find(text)
    if modal and (action := text[modal.end() :].strip()) and (actor := who_can(text[: modal.start()], action)):
        return Reading("action", action, actor)
    words = text.split()
    for place in range(min(len(words), 6)):
        subject, rest = " ".join(words[:place]), " ".join(words[place:])
        helper = GRAMMAR["modal"].opens(rest)
        rest = GRAMMAR["ability"].after(rest[helper.end() :].strip()) if helper else rest
        if not (action := _from_verb(rest)) or (not place and not helper and _is_subject(words)):
            if helper:
                break
            continue
        if not place or words[place - 1] in GRAMMAR["system"]:
            named = lower(words[place - 1]) if place else ""
            # "Sends a receipt" describes the product, where "Send a receipt" may be anyone's task.
            verb = words[words[0].endswith("ly") and len(words) > 1].lower()
            implied = not (named or helper) and verb.endswith("s") and verb not in EFFECTS
            subject = "system" if implied or named.lower() in ("it", "we") else named
            action = action if helper or not subject else _in_plain_form(action)
            return _enabled(action) or Reading(
                "system" if subject else "order", action, subject=subject, implied=implied
            )
        by_hand = subject.endswith("s") and EFFECTS.get(words[place]) in ("create", "upload", "search", "sign_in")
        if actor := as_person(subject, guess=bool(helper) or by_hand):
            return Reading("action", action, actor)
    says = GRAMMAR["modal"].find(text) or GRAMMAR["finite"].find(text) or any(map(_is_finite, words[:5], words[1:-1]))
    return Reading("fact" if says or _CLAUSE.match(text) else "name", text)


def _in_plain_form(action: str) -> str:
    """The later verbs of "check the card and sends a receipt"."""

    def plain(found: re.Match[str]) -> str:
        verb = base_verb(found[2])
        return (
            found[1] + verb
            if verb and (verb not in GRAMMAR["also_nouns"] or found[3] in GRAMMAR["determiners"])
            else found[0]
        )

    return re.sub(r"(, | and | then )([a-z]+s)(?= (\w+))", plain, action)


def _is_finite(before: str, word: str) -> bool:
    """Whether `word` agrees with a subject, as in "the timer stops" and "payments go"."""
    if word in EFFECTS:
        return (before.endswith("s") or before[-1].isdigit()) and not is_filler(before)
    return word.endswith("s") and bool(base_verb(word)) and not is_filler(before)


def _is_subject(words: list[str]) -> bool:
    """Whether a first word that could be a verb is a noun, as in "Search results must load"."""
    first, second = words[0].lower(), "".join(words[1:2])
    if not second and first not in EFFECTS:
        return True
    if first in ("add", "ensures", "verifies", "confirms"):
        return False
    if (second in GRAMMAR["controls"] and first in EFFECTS) or second == "of" or second.startswith("/"):
        return True
    if first in GRAMMAR["controls"] and second in ("to", "for"):
        return True
    if first.endswith("ing") and (
        GRAMMAR["modal"].find(" ".join(words[1:8])) or (len(words) < 5 and not is_filler(second))
    ):
        return True
    if first not in EFFECTS and first.endswith("s") and (second in GRAMMAR["after_plural"]):
        return True
    link = next((word for word in words[1:4] if is_filler(word)), "")
    return bool(GRAMMAR["modal"].opens(link) or GRAMMAR["finite"].opens(link))


def _from_verb(text: str) -> str:
    """`text` with its opening verb in the plain form; empty if it opens with none."""
    first, _, rest = text.partition(" ")
    if first.endswith("ly") and not base_verb(first) and (verb := base_verb(rest.partition(" ")[0])):
        return f"{lower(first)} {verb} {rest.partition(' ')[2]}".strip()
    verb = base_verb(first.rstrip(","))
    return f"{verb}{',' * first.endswith(',')} {rest}".strip() if verb else ""


def _enabled(action: str) -> Reading | None:
    """The person in "allow users to …" or "let a user …"."""
    if not GRAMMAR["enables"].opens(action):
        return None
    rest = GRAMMAR["enables"].after(action)
    if mine := re.match(r"(?:me|us|you) (?:to )?(?=\w)", rest):
        return Reading("action", rest[mine.end() :]) if opens_with_verb(rest[mine.end() :]) else None
    if (to := _TO.search(rest)) and (actor := as_person(rest[: to.start()], guess=True)):
        return Reading("action", rest[to.end() :], actor)
    words = rest.split()
    for place in range(1, min(len(words), 4)):
        if base_verb(words[place]) and (actor := as_person(" ".join(words[:place]), guess=True)):
            return Reading("action", " ".join(words[place:]), actor)
    return None
