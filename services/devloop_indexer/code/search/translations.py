"""What English a Chinese phrase stands for, learned from the repository's own translation files."""

import re
from collections import Counter
from collections.abc import Iterator

from devloop.text.words import stem
from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.cache import digest, load, save
from devloop_indexer.code.kinds import kind_of
from devloop_indexer.code.search.messages import messages
from devloop_indexer.code.search.terms import CHINESE, FILLER, pairs, parts, tokens, without_filler

VERSION = "translations-1"
LONGEST_PHRASE = 40
AGREEMENT = 0.4
"""The Dice coefficient, over all messages, at which an English word is taken to translate two characters."""

Phrases = list[tuple[str, list[str]]]
"""The Chinese of a message, and the words of its key and of its English text."""

_LOCALE = re.compile(r"(?<![a-z])(zh|cn|en)([_-](?:han[st]|[a-z]{2}))*(?![a-z])", re.IGNORECASE)
_OTHER_LOCALE = re.compile(r"(^|[/._-])(?!js\.|ts\.|ui[/.])[a-z]{2}([_-][A-Za-z]{2,4})?(/|\.\w+$)")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|<[^<>]*>|%\(?\w+\)?s?")


def translate(analysis: Analysis, text: str) -> Iterator[tuple[str, str, float]]:
    """Pieces of the text's Chinese, each with English for it and the weight that this deserves."""
    if not (runs := CHINESE.findall(without_filler(text))):
        return
    phrases = _phrases(analysis)
    overall = Counter(word for _, english in phrases for word in {stem(word) for word in english})
    spelling = {stem(word): word for _, english in phrases for word in english}
    asked = dict.fromkeys(pair for run in runs for pair in pairs(run))
    holders: dict[str, list[list[str]]] = {}
    for chinese, english in phrases:
        if chinese in text and (len(chinese) > 1 or chinese in asked):
            yield chinese, " ".join(english), 1.0
        for pair in asked.keys() & pairs(chinese):
            holders.setdefault(pair, []).append(english)
    for pair, found in holders.items():
        together = Counter(word for english in found for word in dict.fromkeys(map(stem, english)))
        agreement = {word: 2 * count / (len(found) + overall[word]) for word, count in together.items()}
        top = max(agreement.values())
        leading = [word for word, value in agreement.items() if value >= max(AGREEMENT, 0.8 * top)]
        yield from ((pair, spelling[word], agreement[word] / len(leading) ** 0.5) for word in leading)


def _phrases(analysis: Analysis) -> Phrases:
    paths = [
        path
        for path, file in analysis.files.items()
        if kind_of(file) == "translation" and (_LOCALE.search(path) or not _OTHER_LOCALE.search(path))
    ]
    version = VERSION + digest(repr([(path, analysis.files[path].hash) for path in paths]).encode())
    file = analysis.cache / "translations"
    if (phrases := load(file, version, Phrases)) is None:
        save(file, version, phrases := _read(analysis, paths))
    return phrases


def _read(analysis: Analysis, paths: list[str]) -> Phrases:
    chinese: list[tuple[tuple[str, ...], str, str]] = []
    english: dict[tuple[str, ...], str] = {}
    for path in paths:
        family = re.sub(r"[/._-]", "", _LOCALE.sub("", path))
        for key, text in messages(path, analysis.text(path)):
            # Rails and inline catalogues put the language into the key.
            names = [name for name in key if not _LOCALE.fullmatch(name)] or [""]
            if runs := CHINESE.findall(text):
                chinese.append(((family, *names), " ".join(runs), names[-1]))
            elif text.isascii():
                english.setdefault((family, *names), text)
    phrases = []
    for key, text, name in chinese:
        last = name if " " in name else name.rpartition(".")[2]
        both = _PLACEHOLDER.sub(" ", f"{last} {english.get(key, '')}")
        found = [word.lower() for token in tokens(both) if token.isascii() for word in parts(token)]
        kept = [word for word in dict.fromkeys(found) if stem(word) not in FILLER]
        if kept and len(text) <= LONGEST_PHRASE:
            phrases.append((text, kept))
    return phrases
