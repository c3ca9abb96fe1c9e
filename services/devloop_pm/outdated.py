"""Finds what the chapters still say of a requirement's earlier text, and corrects, retires or marks it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, cached_property
from typing import cast

from devloop.contracts import prd as records
from devloop.contracts.prd import Earlier, Finding, Item, Persona, Question, Requirement, Story, Term
from devloop.text.amounts import PROPER_NAME, Amount, amounts_in
from devloop.text.tokens import tokenize
from devloop.text.words import search_terms, stem
from devloop_pm.amendment import Amendment
from devloop_pm.rewording import Rewording

# Questions come last, since they follow the terms and personas.
_KINDS: tuple[type[Finding], ...] = (
    Term,
    Persona,
    records.Passage,
    records.Metric,
    records.Flow,
    records.View,
    Question,
)
_TEXTS = ("name", "text", "definition", "description", "target", "method", "purpose", "label", "otherwise")
_PARTS = ("needs", "steps", "elements")
MOST_MARKS = 8
FEWEST_SHARED = 2
"""The words that a text must share with a requirement to be about the same thing."""


class Outdated:
    def __init__(self, amendment: Amendment, wanted: Mapping[str, Requirement]) -> None:
        self._amendment, self._prd, self._wanted = amendment, amendment.prd, wanted
        before = (self._prd.all(Requirement)[key] for key in sorted(amendment.touched))
        self._earlier = [
            Earlier(requirement_id=old.id, text=old.text)
            for old in before
            if old.kind != "out_of_scope" and not (old.id in wanted and wanted[old.id].text == old.text)
        ]
        self._words, self._is_said = cache(_words), cache(self._is_word_said)
        self._amounts = cache(lambda text: frozenset(amounts_in(text)))
        self._gone: list[str] = []
        self._back: list[str] = []
        """The names of the terms and personas that go, and of those that come back."""

    def followed(self, drafted: Iterable[Item], vouched: Collection[str]) -> list[Item]:
        """The `drafted` records, with those that the change asks for besides. `vouched` ids are known to be true."""
        found = {record.id: record for record in drafted}
        for key, old in (pair for kind in _KINDS for pair in self._prd.all(kind).items()):
            new = finding = cast("Finding", found.get(key, old))
            if key not in found and self._returns(old, found.values()):
                new = old.model_copy(update={"status": "active"})
            if new.status == "active":
                new = new.model_copy(update={"outdated": ()}) if key in vouched else self._followed(new)
            if isinstance(new, Term | Persona) and new.status != old.status:
                (self._back if new.status == "active" else self._gone).append(new.name)
            if new != finding:
                found[key] = new.model_copy(update={"rev": self._amendment.numbering.rev})
        return [*found.values(), *self._stories_to_review(found)]

    def _followed(self, finding: Finding) -> Finding:
        if isinstance(finding, Question) and finding.proposal:
            return finding
        if finding.basis != "confirmed" and (causes := self._lapses_with(finding)):
            return finding.model_copy(update={"status": "removed", "outdated": (*finding.outdated, *causes)})
        return self._marked(self._corrected(finding))

    def _lapses_with(self, finding: Finding) -> list[Earlier]:
        """A term or a persona goes with the last requirement that names it, and so do the questions about it."""
        names = []
        if isinstance(finding, Question):
            names = [name for name in self._gone if _names(finding.text, name) and not self._is_named(name)]
        elif isinstance(finding, Term) or (isinstance(finding, Persona) and not finding.needs):
            names = [finding.name]
        causes = [earlier for earlier in self._earlier if any(_names(earlier.text, name) for name in names)]
        return causes[:MOST_MARKS] if causes and not any(map(self._is_named, names)) else []

    def _returns(self, finding: Finding, drafted: Iterable[Item]) -> bool:
        """What went with a name comes back once a requirement uses that again, unless it was written anew."""
        if finding.status == "active" or finding.basis == "confirmed" or not finding.outdated:
            return False
        if isinstance(finding, Question):
            return any(_names(finding.text, name) for name in self._back)
        if not isinstance(finding, Term | Persona):
            return False
        alike = (other for other in (*self._prd.all(type(finding)).values(), *drafted) if type(other) is type(finding))
        if any(
            getattr(other, "name", "").casefold() == finding.name.casefold()
            for other in alike
            if other.status == "active" or other.rev > finding.rev
        ):
            return False
        new = (self._wanted[key] for key in self._amendment.requirements if key in self._wanted)
        return any(_names(asked.text, finding.name) for asked in new)

    def _corrected(self, finding: Finding) -> Finding:
        """A term cites only what is in scope. A definition or a description takes the new amount of its subject."""
        fields: dict[str, object] = {}
        if isinstance(finding, Term):
            fields["requirement_ids"] = tuple(key for key in finding.requirement_ids if key in self._wanted)
        if not isinstance(finding, Term | Persona) or finding.basis == "confirmed":
            return finding.model_copy(update=fields)
        field = "definition" if isinstance(finding, Term) else "description"
        text = said = getattr(finding, field)
        for earlier in (*finding.outdated, *self._suspects(finding)):
            if earlier.requirement_id in self._wanted and self._keeps_amount(finding, earlier):
                shared = (self._words(text) & self._words(earlier.text)) - self._words(finding.name)
                if len(shared) >= FEWEST_SHARED or self._defines(finding, earlier.text):
                    text = Rewording(earlier.text, self._wanted[earlier.requirement_id].text).carried(text)
        if text != said:
            fields |= {field: text, "basis": "derived" if finding.basis == "stated" else finding.basis}
        return finding.model_copy(update=fields)

    def _defines(self, finding: Term | Persona, text: str) -> bool:
        """Whether it is a term of the requirement, other than who acts in it."""
        is_role = any(_names(persona.name, finding.name) for persona in self._prd.active(Persona))
        return not is_role and _names(text, finding.name)

    def _marked(self, finding: Finding) -> Finding:
        """Earlier marks are checked again, so that one goes when its requirement is changed back."""
        marks: dict[str, Earlier] = {}
        for earlier in (*finding.outdated, *self._suspects(finding)):
            if self._keeps_amount(finding, earlier) or self._keeps_words(finding, earlier):
                marks.setdefault(earlier.requirement_id, earlier)
            if len(marks) == MOST_MARKS:
                break
        return finding.model_copy(update={"outdated": tuple(marks.values())})

    def _keeps_amount(self, finding: Finding, earlier: Earlier) -> bool:
        """Whether it has an amount of the earlier text, which the requirements that it is about no longer have."""
        if not (held := self._amounts(_text_of(finding)) & self._amounts(earlier.text)):
            return False
        is_cited = earlier.requirement_id in finding.requirement_ids
        shared = self._words(_text_of(finding)) & self._words(earlier.text)
        if is_cited or len(shared) >= FEWEST_SHARED:
            cited = (key for key in (earlier.requirement_id, *finding.requirement_ids) if key in self._wanted)
            heirs = self._requirement(earlier.requirement_id).superseded_by
            texts = [self._wanted[key].text for key in (*cited, *heirs) if key in self._wanted]
            return not held <= amounts_in(*texts).keys()
        return not held <= self._standing_amounts

    def _keeps_words(self, finding: Finding, earlier: Earlier) -> bool:
        """Whether it is about the earlier text, with a word of it that no requirement has any longer."""
        shared = self._words(_text_of(finding)) & self._words(earlier.text)
        if len(shared) < FEWEST_SHARED and earlier.requirement_id not in finding.requirement_ids:
            shared &= self._words(" ".join(PROPER_NAME.findall(earlier.text)))
        return not all(map(self._is_said, shared))

    def _stories_to_review(self, drafted: Collection[str]) -> Iterator[Story]:
        """Those of other requirements, in which a person wrote an amount that no requirement has any longer."""
        dropped = amounts_in(*(earlier.text for earlier in self._earlier))
        for story in self._prd.active(Story) if dropped else ():
            if story.basis == "confirmed" and not story.needs_review and story.id not in drafted:
                text = " \n".join(criterion.text for criterion in story.criteria)
                held = amounts_in(text).keys() & dropped if any(map(text.__contains__, dropped.values())) else ()
                if any(amount not in self._standing_amounts for amount in held):
                    yield story.model_copy(update={"rev": self._amendment.numbering.rev, "needs_review": True})

    def _suspects(self, finding: Finding) -> list[Earlier]:
        """The earlier texts with which it shares a word or an amount."""
        if not self._earlier:
            return []
        keys = self._keys(_text_of(finding))
        return [
            self._earlier[place] for place in sorted({place for key in keys for place in self._places.get(key, ())})
        ]

    @cached_property
    def _places(self) -> Mapping[str | Amount, list[int]]:
        places: dict[str | Amount, list[int]] = defaultdict(list)
        for place, earlier in enumerate(self._earlier):
            for key in self._keys(earlier.text):
                places[key].append(place)
        return places

    def _keys(self, text: str) -> frozenset[str | Amount]:
        return self._words(text) | self._amounts(text)

    def _requirement(self, key: str) -> Requirement:
        return self._amendment.requirements.get(key) or self._prd.all(Requirement)[key]

    @cached_property
    def _standing(self) -> list[str]:
        return [requirement.text.casefold() for requirement in self._wanted.values()]

    @cached_property
    def _standing_amounts(self) -> set[Amount]:
        return set(amounts_in(*self._standing))

    def _is_named(self, name: str) -> bool:
        return any(_names(text, name) for text in self._standing)

    def _is_word_said(self, word: str) -> bool:
        texts = (text for text in self._standing if word[:-1] in text)
        return any(word in text or word in self._words(text) for text in texts)


def _names(text: str, name: str) -> bool:
    name = re.split(" ?[(（]", name.casefold())[0]
    # To split every text of a long PRD into words would be slow, so the name's first letters are looked for first.
    if not name.isascii() or name[:3] not in text.casefold():
        return name in text.casefold()
    return f" {' '.join(search_terms(name))} " in f" {' '.join(search_terms(text.casefold()))} "


def _text_of(finding: Finding) -> str:
    parts = [part for name in _PARTS for part in getattr(finding, name, ())]
    texts = [getattr(holder, name, "") for holder in (finding, *parts) for name in _TEXTS]
    return " \n".join(filter(None, [*texts, *(item for part in parts for item in getattr(part, "items", ()))]))


def _words(text: str) -> frozenset[str]:
    """Those that carry meaning."""
    words = (text[token.start : token.end] for token in tokenize(text) if token.kind == "word")
    return frozenset(stem(word) for word in words if len(word) > 1)
