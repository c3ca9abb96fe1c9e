from devloop.contracts.base import Language
from devloop.text.phrases import Words, words_of


def words(language: Language) -> Words:
    return words_of(language, "devloop.site", "devloop_pm")
