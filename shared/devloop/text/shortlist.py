"""Finds the few texts, among thousands, that a new one could be about."""

from devloop.text.words import search_terms


class Shortlist:
    def __init__(self) -> None:
        self._terms: dict[str, set[str]] = {}

    def add(self, key: str, text: str) -> None:
        self._terms[key] = set(search_terms(text))

    def nearest(self, text: str, limit: int) -> list[str]:
        """Keys, best first. A text that shares nothing that matters is left out."""
        terms = set(search_terms(text))
        scored = sorted((-len(terms & other), key) for key, other in self._terms.items())
        return [key for score, key in scored[:limit] if score]


def canonical(text: str) -> str:
    """Equal for two texts that say the same in the same words."""
    return " ".join(text.casefold().split())
