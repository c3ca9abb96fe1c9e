"""The word that a requirement's files would be named for. It only steers a search, and is shown to nobody."""

import re

from devloop.text.clauses import split_label, story_parts
from devloop.text.words import jieba
from devloop_indexer.code.search.terms import CHINESE

_MODAL = re.compile(r"(?i)\b(?:can|cannot|must|shall|should|may|will)\b(?: not)?(?: be able to)?|可以|能够|必须|支持")
_PASSIVE = re.compile(r"(?i) (?:is|are|(?:can|must|shall|should|may|will)(?: not)? be(?! able))\b")
_END = re.compile(
    r"(?i)[,.;:(，。；：（]"
    r"| (?:after|as|at|before|by|from|if|in|into|of|on|so|that|to|unless|up|using|via|when|with|within)\b"
)
_FOR = re.compile(r"(?i)^\s*(\S+) (?:for|on|in|up|to)\b")


def subject_of(text: str) -> str:
    """The last word of the first object: "order" in "Customers can cancel an order within 2 hours"."""
    clause = story[1] if (story := story_parts(text)) else split_label(text[:600])[1]
    modal, passive = _MODAL.search(clause), _PASSIVE.search(clause)
    if passive and not (modal and modal.start() < passive.start()):
        clause = clause[: passive.start()]
    elif modal:
        clause = clause[modal.end() :]
    # A particle, as in "search for slots", belongs to the verb.
    phrase = _END.split(_FOR.sub(r"\1", clause))[0].partition(" for ")[0].strip()
    words = jieba().cut(phrase) if CHINESE.search(phrase) else phrase.split()
    return str(words[-1]) if words else ""
