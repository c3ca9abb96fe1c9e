"""Modules in the making, and which of them a requirement is most like."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from devloop_architect.rules.lexicon import WORDS
from devloop_architect.rules.notes import Note, subjects

_SAMPLE = 30
"""So many requirements say what a module is about."""
_COMMON = 40
"""A word in more modules than this points to none, and following it would take quadratic time."""


@dataclass(eq=False)
class Group:
    key: str
    name: str
    notes: list[Note] = field(default_factory=list)
    """The requirements that this run puts in it."""
    responsibility: str | None = None
    """None for a module that the map does not have yet."""

    @property
    def is_activity(self) -> bool:
        """Whether it is named like "Formatting", for something done to another module's entity."""
        return bool(WORDS["activity"].find(self.name))

    @property
    def is_entity(self) -> bool:
        return self.key.startswith("of ")

    def words(self) -> Counter[str]:
        words = Counter(word for note in self.notes[:_SAMPLE] for word in note.words)
        words.update(subjects(self.responsibility or "").keys())
        words.update(dict.fromkeys(subjects(self.name), 2))
        return words


class Likeness:
    """Cosine similarity, in which a word weighs more the fewer modules have it."""

    def __init__(self, groups: Iterable[Group]) -> None:
        counted = {group: group.words() for group in groups}
        spread = Counter(word for words in counted.values() for word in words)
        self._rarity = {word: math.log(1 + len(counted) / times) for word, times in spread.items()}
        self._holders: dict[str, list[tuple[Group, float]]] = defaultdict(list)
        for group, words in counted.items():
            for word, weight in self._weights(words).items():
                if spread[word] <= _COMMON:
                    self._holders[word].append((group, weight))

    def ranked(self, words: Counter[str], least: float) -> list[Group]:
        scores: dict[Group, float] = defaultdict(float)
        for word, weight in self._weights(words).items():
            for group, other in self._holders.get(word, ()):
                scores[group] += weight * other
        return sorted((group for group in scores if scores[group] >= least), key=lambda group: -scores[group])

    def _weights(self, words: Counter[str]) -> dict[str, float]:
        # Sorted, because sets of words have another order in each process, and sums and ties would follow it.
        weights = {word: math.sqrt(times) * self._rarity.get(word, 1) for word, times in sorted(words.items())}
        length = math.hypot(*weights.values())
        return {word: weight / length for word, weight in weights.items()}
