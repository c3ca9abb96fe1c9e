"""Where one requirement ends and the next begins. Only a sentence that plainly asks for separate things is split."""

import re

from devloop.text.parsing.grammar import read
from devloop.text.parsing.lexicon import GRAMMAR, KINDS, THINGS
from devloop.text.parsing.things import EFFECTS
from devloop.text.parsing.wording import bare, capital, is_chinese, spaced, tokens
from devloop_pm.rules.kinds import is_drop, is_imposed, quality_of

_JOINT = re.compile(
    r"(?=[,，;；\s+加并同])(?:[,，;；](?!\d{3})\s?(?:and |but |plus )?|\s(?:and|but|plus|\+)\s|\swith (?=an? )"
    r"|(?<![A-Za-z+])\+|(?<=[A-Za-z\s])加(?=[\sA-Z])"
    r"|(?<=[\u3400-\u9fff])(?=(?:并且?|同时)(?:增加|新增|添加|加上)))"
)
_LONGEST = 400


def without_chat(text: str) -> str:
    """The request in "Hi all, could we add tags?". The quote keeps the rest."""
    said = GRAMMAR["greeting"].after(text)
    asked = GRAMMAR["asks_nicely"].after(said)
    if asked == text or len(tokens(asked)) < 2:
        return text
    return capital(re.sub(r"(?:,? please|[吗呢么嘛])?[?？]$", "", asked) if asked != said else asked)


def separate(text: str) -> list[str]:
    reading = read(text)
    if len(text) > _LONGEST or reading.shape == "story" or reading.condition or reading.label:
        return [text]
    if not (joints := list(_JOINT.finditer(text))):
        return [text]
    parts, start = [], 0
    for joint, following in zip(joints, [*joints[1:], None], strict=False):
        left, right = text[start : joint.start()], text[joint.end() : following.start() if following else None]
        if bare(left) and bare(right) and _apart(text, left, joint[0].strip(), right):
            parts.append(left)
            start = joint.end()
    if not parts:
        return [text]
    return [capital(bare(one)) for part in [*parts, text[start:]] for one in _each_verb(part, parts[0])]


def _apart(text: str, left: str, joint: str, right: str) -> bool:
    if GRAMMAR["otherwise"].opens(right) or re.search(r"(?i)\b(?:it|them)\b", right) or len(tokens(left)) < 2:
        return False
    opening, request = GRAMMAR["polite"].after(text), GRAMMAR["polite"].after(right)
    if GRAMMAR["builds"].opens(opening):
        stack = is_imposed(right) and not is_imposed(left)
        offers = joint in ",，;；" and (GRAMMAR["modal"].opens(request) or read(right).actor or quality_of(right))
        return bool(stack or offers or joint in ("+", "加") or is_drop(right, about_product=False))
    if joint == "with":
        return False
    adds, drops = GRAMMAR["adds"].opens(opening), is_drop(left, about_product=True)
    if adds or drops or KINDS["changes"].opens(opening):
        asks = (GRAMMAR["adds"].opens(request) and len(tokens(request)) > 1) or is_drop(right, about_product=True)
        measured = quality_of(right) == "performance" and not THINGS["bound"].opens(right) and joint != "and"
        return bool(asks or (adds and measured))
    if joint in ",，" and is_chinese(text) and "" != quality_of(left) != quality_of(right) != "":
        return not GRAMMAR["refers_back"].opens(right) and not right.startswith(("以", "并", "且", "确保", "保证"))
    if not (joint in ";；" or is_chinese(text)):
        return False
    first, second = read(left), read(right)
    both_able = GRAMMAR["able"].find(left) and GRAMMAR["able"].find(right) and not GRAMMAR["limit"].find(right)
    if is_chinese(text) and both_able and first.actor and second.actor:
        return first.actor != second.actor
    return joint in ";；" and bool(first.actor and second.actor and (both_able or first.actor != second.actor))


def _each_verb(part: str, product: str) -> list[str]:
    """Gives "能新增 TODO" and "能列出 TODO" for "能新增/列出", said of a TODO list."""
    able = GRAMMAR["modal"].opens(part)
    verbs = re.split(r"\s?[/、和]\s?", bare(part[able.end() :])) if able else []
    if not able or len(verbs) < 2 or not all(verb in EFFECTS for verb in verbs):
        return [part]
    return [spaced(f"{able[0]}{verb}{read(product).thing}") for verb in verbs]
