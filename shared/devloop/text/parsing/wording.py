"""Small operations on a phrase, in either language."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from devloop.text.language import HAN, width
from devloop.text.parsing.lexicon import GRAMMAR, THINGS, VERBS, english_for
from devloop.text.words import jieba, split_camel_case, stem

STOPS = " .。!！;；,，:：、"
COLONS = (":", "：")
WORD = re.compile(r"[^\W_\u3400-\u9fff]++(?:['’-][^\W_\u3400-\u9fff]++)*+")
SENTENCE_END = re.compile(r"\.(?<=[a-z]{3}\.) (?=[A-Z])|。")
CLAUSE_END = re.compile(r"[，；;。]|,(?!\d{3}| \w+(?: \w+)?(?:,| and | or ))|\.\s|\s[(—–-]|[（：]|:\s")
_TOKEN = re.compile(rf"[\u3400-\u9fff]{{1,200}}+|{WORD.pattern}")
# The look ahead spares most sentences the slow search that follows it.
_LABEL = re.compile(
    r"(?=[^:：–—-]{0,49}+[:：–—-])"
    r"([^:：,，。;；]{1,48}?)(?:：|:\s|\s[-–—]\s(?!\d)|:(?=[\u3400-\u9fff]))\s*+(?=\S)"
)
_UNCOUNTED = re.compile(
    r"(?:(?<!s)s|history|inventory|access|progress|(?<!book)(?<!meet)(?<!list)(?<!train)ing|ed|data|feedback|people|staff|ware|information|help|stock|music|attendance|privacy|security|weather|equipment|content|money|support|[A-Z]{5})$"
)
_TICKET = re.compile(r"[\[【]?[A-Z]{1,6}[-_ ]?\d[\d.-]{0,8}+[\]】]?[:：.]?\s++")
_GAP = re.compile(r"(?<=[\u3400-\u9fff])(?=[A-Za-z0-9])|(?<=[A-Za-z0-9])(?=[\u3400-\u9fff])")


def is_chinese(text: str) -> bool:
    return not text.isascii() and bool(HAN.search(text))


def bare(text: str) -> str:
    return text.strip(STOPS)


def tokens(text: str) -> list[str]:
    if text.isascii():
        return WORD.findall(text)
    return [word for run in _TOKEN.findall(text) for word in (jieba().cut(run) if HAN.match(run) else [run])]


@lru_cache(maxsize=50_000)
def is_filler(word: str) -> bool:
    return word in GRAMMAR["links"] or word in GRAMMAR["determiners"] or word in GRAMMAR["fillers_zh"]


def keywords(text: str) -> list[str]:
    return [stem(word) for word in tokens(split_camel_case(text)) if len(word) > 1 and not is_filler(word)]


def capital(text: str) -> str:
    """Leaves alone a name such as `iPhone` or `./run`."""
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.islower() and not is_chinese(text) and "." not in first[:-1] else text


def lower(text: str) -> str:
    """Leaves alone an acronym, and a name in title case."""
    if text[:1].islower():
        return text
    first, second, *_ = [*text.split(" ", 2), ""]
    named = (
        first in THINGS["brands"]
        or is_chinese(text)
        or (second.istitle() and not (is_filler(first) or any(first in verbs for verbs in VERBS.values())))
    )
    return text[:1].lower() + text[1:] if first == "A" or (first[1:].islower() and not named) else text


def sentence(text: str) -> str:
    text = capital(bare(text) if text[:2] != "./" else text)
    return text if text.endswith(("?", "？")) else text + ("。" if is_chinese(text) else ".")


@lru_cache(maxsize=4096)
def singular(noun: str) -> str:
    if noun.endswith(("ss", "us", "is", "news", "series")) or len(noun) < 4:
        return noun
    return re.sub(
        r"(?<=ss)es$|(?<=[cs]h)es$|(?<=x)es$|(?<=uiz)zes$|s$", "", re.sub(r"(?<!mov)(?<!cook)ies$", "y", noun)
    )


def plural(noun: str) -> str:
    if not noun or is_chinese(noun) or _UNCOUNTED.search(noun):
        return noun
    return re.sub(r"(?<=[^aeiou])y$", "ie", re.sub("uiz$", "uizze", noun)) + (
        "es" if noun.endswith(("ch", "sh", "x", "ss")) else "s"
    )


@lru_cache(maxsize=16)
def split_label(text: str) -> tuple[str, str]:
    """Gives ("Search", "Finds a book.") for "FR-3 Search: Finds a book.", and no label for a sentence with a colon."""
    if (ticket := _TICKET.match(text)) and text[ticket.end() :]:
        text = text[ticket.end() :]
    found = _LABEL.match(text)
    if found and is_label(found[1]) and not GRAMMAR["leads_in"].find(found[1]):
        return found[1].strip(), text[found.end() :]
    return "", text


def is_label(text: str) -> bool:
    """A name rather than a sentence."""
    text = re.sub(r"[(（][^()（）]*+[)）]", "", text[:120]).rstrip(":： ")
    short = width(text) <= 22 if is_chinese(text) else len(text.split()) <= 5 and len(text) <= 48
    return short and not (re.search(r"[，。；;!?]|, |\.$", text) or GRAMMAR["modal"].find(text.replace("功能", "")))


def labelled(label: str, text: str) -> str:
    return f"{bare(label)}{'：' if is_chinese(label + text) else ': '}{text}" if label else text


def listed(names: Iterable[str], most: int | None = None) -> str:
    names = list(islice(names, most))
    chinese, english = ("；", "; ") if any("," in name or "、" in name for name in names) else ("、", ", ")
    return (chinese if any(map(is_chinese, names)) else english).join(names)


def spaced(text: str) -> str:
    return _GAP.sub(" ", text)


def slug(name: str) -> str:
    english = " ".join(re.findall(r"[A-Za-z0-9]+", split_camel_case(name))) + " " + english_for(name)
    return "-".join(list(dict.fromkeys(english.lower().split()))[:6])
