"""Verbs, and the things that they act on."""

import re
from functools import lru_cache
from itertools import dropwhile, takewhile
from typing import NamedTuple

from devloop.text.parsing.lexicon import GRAMMAR, THINGS, VERBS, WordList
from devloop.text.parsing.wording import CLAUSE_END, WORD, is_chinese, is_filler, plural, singular
from devloop.text.words import jieba

EFFECTS = {verb: effect for effect, verbs in VERBS.items() for verb in verbs.entries}
"""Verb → what it does to a thing."""
CHINESE_VERB = WordList(",".join(filter(is_chinese, EFFECTS)))

_FRONTED = re.compile(r"[对把将](.{1,16}?)(?:进行|的?(?=增删改查|加入|标记|设置|下架|添加|导出|分享|编辑))")
_MEANS = re.compile(
    r"(?:通过|以).{1,24}?方式|(?:通过|按照?|根据|用|在|向|从|输入).{1,24}?(?=" + "|".join(CHINESE_VERB.entries) + ")"
)
_AND = re.compile(r",? and (?:then )?|, (?:or )?|[，、,](?:并且?|也可以|还可以|可以)?|(?<=[\u3400-\u9fff]{4})(?:并|和)")
_SUBORDINATE = re.compile(r" (?:by|with|that|which|where|who|if|when|including|showing) |: ")
_BY_MEANS = re.compile(
    r"use (?:the )?(?:[A-Z]\w+|app|site|system) to |have (?:the )?[A-Z]\w+ (?:to )?|have an? (?:\w+ )?way to "
)
_VERB_RUN = re.compile(r"(?:\w{4,}ly )?+(\w++(?:(?:,? and |,? or |, |/)\w+){1,8})")
_JOINS = re.compile("[、/和或及与]")
_POSSESSIVE = re.compile(r"\w+['’]s\b|\w+s['’] ")
_QUALIFIER = re.compile(r"(?:[a-z]{3}ed|ly)$|^\d")


class Deed(NamedTuple):
    verb: str
    thing: str
    phrase: str
    """The clause that says it."""

    @property
    def effect(self) -> str:
        if self.verb == "have" and any(THINGS[name].find(self.phrase[:40]) for name in ("chart", "media", "many")):
            return "read"
        return "other" if self.verb.startswith("check ") else EFFECTS.get(self.verb.partition(" ")[0], "")


@lru_cache(maxsize=4096)
def base_verb(word: str) -> str:
    """The plain form of "Sends" or "sending"; empty for a word that is no known verb."""
    word = word.lower().partition("/")[0]
    forms = [word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)]
    if word.endswith("ing"):
        forms += [word[:-3], word[:-3] + "e", word[:-4]]
    return next((form for form in forms if form in EFFECTS), "")


def opens_with_verb(text: str) -> bool:
    if not is_chinese(text):
        return bool(base_verb(text.partition(" ")[0].rstrip(",")))
    verb = CHINESE_VERB.opens(text)
    return bool(verb and not GRAMMAR["makes_noun"].opens(text[verb.end() :]))


def without_means(action: str) -> str:
    """In "use Siri to send a text" and "have Siri send a text", the point is the text."""
    means = _BY_MEANS.match(action)
    return action[means.end() :] if means and opens_with_verb(action[means.end() :]) else action


def is_delegated(action: str) -> bool:
    """Whether it is the product that acts, as in "have Siri send a text"."""
    return bool(re.match(r"have (?:the )?[A-Z]", action)) and without_means(action) != action


def verb_and_thing(action: str, *, fact: bool = False) -> tuple[str, str]:
    """In a `fact`, the thing is the subject."""
    action = without_means(action[:160])
    return _chinese(action, fact) if is_chinese(action) else _english(action, fact)


def thing_asked_for(action: str) -> str:
    """What "Build a shop" or "Add CSV export" wants to exist. "Add a note" is something that a person does."""
    if GRAMMAR["builds"].opens(action):
        return re.sub(
            r"(?i)^(?!an? )\w+ (?:me |us )?|^(?:做|开发|搭建|写|设计|实现|构建|创建|搞|建|弄)",
            "",
            action,
            count=1,
            flags=re.ASCII,
        )
    added = GRAMMAR["adds"].after(action)
    everyday = (
        added.partition(" ")[0] in GRAMMAR["determiners"] or " to " in added or action.startswith(("新增", "添加"))
    )
    return re.sub("(?<=..)的?功能$", "", added) if added != action and not everyday else ""


def actions_in(action: str) -> list[str]:
    """The parts of "buy passes, book classes and see my visits". Verbs that share one thing stay together."""
    action, parts, start = action[:400], [], 0
    for joint in _AND.finditer(re.split("[:：(（]", action, maxsplit=1)[0]):
        left = action[start : joint.start()]
        if verb_and_thing(left)[1] and not _SUBORDINATE.search(left) and _is_action(action[joint.end() :]):
            parts.append(left)
            start = joint.end()
    return [*parts, action[start:]]


def _is_action(text: str) -> bool:
    if is_chinese(text):
        clause = CLAUSE_END.split(text, maxsplit=1)[0]
        opens = opens_with_verb(clause) or GRAMMAR["before_verb"].opens(clause)
        return (
            bool(opens)
            and len(clause) > 2
            and not (GRAMMAR["limit"].find(clause) or re.search("[后前等]|历史$", clause))
        )
    verb, following, *_ = [*text.split(" ", 2), ""]
    takes_object = following in GRAMMAR["determiners"] or following.rstrip(",").endswith("s")
    return verb in EFFECTS and bool(following) and (verb not in GRAMMAR["also_nouns"] or takes_object)


def deeds_in(action: str) -> list[Deed]:
    deeds: list[Deed] = []
    for phrase in actions_in(without_means(action))[:8]:
        verb, thing = verb_and_thing(phrase)
        if deeds and (pronoun := re.match(r"\w+ (?:it|them)\b( off| in| out)?", phrase)):
            verb, thing = verb + (pronoun[1] or ""), deeds[-1].thing
        deeds += [Deed(one, thing, phrase) for one in verbs_in(phrase) or [verb]]
    return deeds


def as_written(deed: Deed) -> str:
    many = plural(deed.thing)
    if many == deed.thing or many not in deed.phrase:
        return deed.thing
    return deed.thing if re.search(rf"\ban? (?:\w+ )?{re.escape(deed.thing)}\b", deed.phrase) else many


def verbs_in(action: str) -> list[str]:
    """The run of verbs that acts on one thing: "add, edit and delete notes" has three."""
    if is_chinese(action):
        opening = action[:80].partition("：")[0]
        if not _JOINS.search(opening):
            return []
        run = re.search(f"(?:{CHINESE_VERB.pattern}(?:{_JOINS.pattern}|或者)?){{2,8}}", opening)
        return [found[0] for found in CHINESE_VERB.find_all(run[0])] if run and _JOINS.search(run[0]) else []
    run = _VERB_RUN.match(action)
    return list(takewhile(EFFECTS.__contains__, re.split(r",? and |,? or |, |/", run[1].lower()))) if run else []


def _english(action: str, fact: bool) -> tuple[str, str]:
    shared = len(verbs_in(action))
    clause = action if shared > 1 else action.partition(",")[0]
    if "'" in clause or "’" in clause:
        clause = _POSSESSIVE.sub("", clause)
    words = WORD.findall(clause.replace("&", "and"))
    verb = ""
    if not fact:
        words = list(dropwhile(_is_adverb, words))
        verb = words[0].lower() if words else ""
        skipped = max(shared, 1)
        words = ([word for word in words[: skipped + 1] if word not in ("and", "or")] + words[skipped + 1 :])[skipped:]
    if verb in ("log", "sign") and words[:1] in (["in"], ["up"], ["out"], ["on"], ["into"]):
        return f"{verb} {words[0]}", ""
    if verb == "check" and words[:1] in (["in"], ["out"]):
        verb += f" {words[0]}"
    if words[:1] and words[0] in ("who", "what", "whether", "if", "how", "that", "when", "where", "why"):
        return verb, ""
    for _ in range(2):
        words = list(dropwhile(lambda word: is_filler(word) or word[0].isdigit() or word.endswith("ly"), words))
        phrase = tuple(takewhile(lambda word: not is_filler(word), words))
        words = words[len(phrase) :]
        if thing := _thing_named(phrase):
            return verb, thing
    return verb, ""


def _is_adverb(word: str) -> bool:
    return (word.endswith("ly") or word in ("always", "just", "also")) and word not in EFFECTS


@lru_cache(maxsize=4096)
def _thing_named(words: tuple[str, ...]) -> str:
    phrase = [*words[:1], *takewhile(lambda word: not _QUALIFIER.search(word), words[1:])]
    # Without its second word, a "pick list" is no longer a thing.
    if len(phrase) == 2 and phrase[0] in EFFECTS and phrase[0] not in GRAMMAR["also_nouns"]:
        return singular(" ".join(phrase))
    named = [word for word in phrase if word not in GRAMMAR["containers"] and "'" not in word][:3][-2:]
    return singular(" ".join(word if word[1:] != word[1:].lower() else word.lower() for word in named))


def _chinese(action: str, fact: bool) -> tuple[str, str]:
    clause = CLAUSE_END.split(action, maxsplit=1)[0]
    clause = GRAMMAR["adds"].after(clause) if not CHINESE_VERB.opens(clause) else clause
    start = means.end() if (means := _MEANS.match(clause)) else 0
    start = clause.index("后") + 1 if re.search(r"..后(?!台)..", clause) else start
    if fronted := _FRONTED.search(clause):
        verb = CHINESE_VERB.find(clause[fronted.end() :])
        return verb[0] if verb else "", _noun(fronted[1])
    if not (verb := CHINESE_VERB.find(clause[start:])):
        return "", _noun(GRAMMAR["adds"].after(clause))
    before, after = clause[start : start + verb.start()], clause[start + verb.end() :]
    if _JOINS.match(after):
        after = re.sub(f"^(?:{_JOINS.pattern}{CHINESE_VERB.pattern})+", "", after)
    thing = (fact and _noun(before)) or _noun(after) or _noun(before)
    return verb[0], "" if EFFECTS.get(thing) in ("search", "read") else thing


@lru_cache(maxsize=4096)
def _noun(phrase: str) -> str:
    # The segmenter cuts "试吃者" before its last letter.
    if (role := phrase.rstrip("的")) and len(role) <= 4 and role.endswith(("者", "员")):
        return role
    words = [
        (word, tag)
        for word, tag in jieba().tag(phrase.replace("所需", "").rstrip("的").rpartition("的")[2])
        if word.strip()
    ]

    def nominal(pair: tuple[str, str]) -> bool:
        return pair[1][0] in "nvjlebsa" and not is_filler(pair[0]) and not pair[0].isdigit()

    run = [word for word, _ in takewhile(nominal, dropwhile(lambda pair: not nominal(pair), words))]
    run = [word for word in run if word not in GRAMMAR["containers"] and word not in THINGS["product"]][:3]
    while len(run) > 1 and run[-1] in EFFECTS:
        run.pop()
    noun = re.sub("(?<=..)(?:信息|列表)$", "", "".join(f" {word} " if word.isascii() else word for word in run))
    return " ".join(noun.split()) if 2 <= len(noun) <= 20 and noun not in GRAMMAR["fillers_zh"] else ""
