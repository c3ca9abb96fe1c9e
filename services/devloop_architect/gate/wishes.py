"""What people said that they do not want. No pattern may rest on it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from devloop.contracts.prd import Requirement
from devloop.contracts.studies import Pattern
from devloop.project.prd import Prd
from devloop.text.quantities import fold
from devloop.text.tokens import tokenize
from devloop_architect.gate.lexicon import CUES, REASONS, WISHES, sentences

_WAIVES = re.compile(WISHES["waives"])
_COMMA = re.compile(rf",|(?= without )| and (?=(?:we |there is |there's )?(?:do |does )?{CUES['denies']})")
_NEGATES = re.compile(rf"{WISHES['waives']}|{WISHES['negates']}")
_KIND = re.compile(r"\(.*|\bpatterns?\b|模式")


class Wishes:
    def __init__(self, prd: Prd) -> None:
        self._prd = prd

    @cached_property
    def waived(self) -> list[str]:
        """The clauses that give something up."""
        return [text for text, is_out in self._clauses if is_out or _WAIVES.search(text)]

    def ruled_out_by(self, pattern: Pattern, cited: Sequence[Requirement]) -> str:
        """The words that leave the pattern without grounds, if any do."""
        name = " ".join(_KIND.sub(" ", fold(pattern.name)).replace(",", " ").split()) or fold(pattern.name)
        wanted = " , ".join(text for one in cited for text in affirmed(one.text))
        if not any(wished(one.text) for one in cited):
            return cited[0].text
        by_name = re.compile(rf"{re.escape(name)}s?(?: patterns?| ?模式)")
        for text in self._denied:
            if by_name.search(text):
                return text
        claim = fold(f"{pattern.problem} {pattern.role}")
        for names, reasons in REASONS:
            for text in self._denied if names.search(name) else ():
                given_up = set(reasons.findall(text)) - set(reasons.findall(wanted))
                if given_up and (not reasons.search(wanted) or given_up & set(reasons.findall(claim))):
                    return text
        problem = topics([pattern.problem]) - topics([wanted])
        return next((text for text, own in self._given_up if 2 * len(own & problem) >= len(own)), "")

    @cached_property
    def _clauses(self) -> list[tuple[str, bool]]:
        """With whether each is out of scope."""
        said = [(one.text, one.kind == "out_of_scope") for one in self._prd.active(Requirement)]
        entries = (entry for sent in self._prd.inputs.values() for entry in sent.ledger)
        said += ((one.statement.text, False) for one in entries if one.became == "context")
        return list(dict.fromkeys((text, is_out) for whole, is_out in said for text in _clauses(whole)))

    @cached_property
    def _denied(self) -> list[str]:
        return [text for text, is_out in self._clauses if is_out or _NEGATES.search(text)]

    @cached_property
    def _given_up(self) -> list[tuple[str, set[str]]]:
        """Each waiver, with the words that set it apart from what is wanted."""
        kept = (one for one in self._prd.active(Requirement) if one.kind != "out_of_scope")
        common = topics(text for one in kept for text in wished(one.text))
        return [(text, own) for text in self.waived if (own := topics([_WAIVES.sub(" ", text)]) - common)]


def wished(text: str) -> list[str]:
    """Its clauses, less those that give something up."""
    return [one for one in _clauses(text) if not _WAIVES.search(one)]


def affirmed(text: str) -> list[str]:
    return [one for one in _clauses(text) if not _NEGATES.search(one)]


def _clauses(text: str) -> Iterator[str]:
    for sentence in sentences(text):
        clause = ""
        for part in _COMMA.split(sentence):
            # A few words after a denial go on with its list: "no export, undo or redo".
            if clause and not (_NEGATES.search(clause) and len(tokenize(part)) <= 4):
                yield clause.strip()
                clause = ""
            clause += f",{part}" if clause else part
        yield clause.strip()


def topics(texts: Iterable[str]) -> set[str]:
    return {token.topic for text in texts for token in tokenize(text) if token.kind == "word"}
