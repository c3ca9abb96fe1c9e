"""The word lists that only the PM needs, and the sentences that it writes."""

from devloop.contracts.base import Language
from devloop.text.parsing.lexicon import lists, load

CUES = lists("sections", "cues", "devloop_pm.rules")
SECTIONS = lists("sections", "sections", "devloop_pm.rules")
AREAS = lists("sections", "areas", "devloop_pm.rules")
TECHNOLOGIES = lists("sections", "technologies", "devloop_pm.rules")
PRIORITIES = lists("sections", "priorities", "devloop_pm.rules")
SIGNS = lists("signs", "signs", "devloop_pm.rules")
MESSAGES = load("messages", "devloop_pm.rules")


def say(language: Language, phrase: str, **values: object) -> str:
    english, chinese = load("phrases", "devloop_pm.rules")[phrase]
    return str(chinese if language == "zh" else english).format(**values)
