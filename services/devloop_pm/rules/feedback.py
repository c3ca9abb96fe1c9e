"""Feedback is talk about a product: its wish may follow a story, and lean on it for its subject."""

import re

from devloop.text.parsing.grammar import read
from devloop.text.parsing.lexicon import GRAMMAR
from devloop_pm.rules.lexicon import SIGNS
from devloop_pm.rules.relations.remarks import remark

_PARTS = re.compile(r"[,，;；:：—]\s?(?:so |and |but )?")


def wishes(text: str) -> bool:
    """Whether a story or a question has a request in it."""
    if text.endswith(("?", "？")):
        return bool(SIGNS["suggestion"].find(text))
    orders = (read(GRAMMAR["polite"].after(part)).shape == "order" for part in _PARTS.split(text[:600])[1:])
    return bool(remark(text).words) and (any(orders) or remark(text).orders or "wish" in remark(text).signs)


def leans_on(text: str, earlier: str) -> bool:
    """As "Cap it at 5." does on the complaint before it. Apart, one has the subject and the other the change."""
    new, old = remark(text), remark(earlier)
    is_story = old.cues.isdisjoint({"can", "must", "never", "only"}) and read(earlier).shape not in ("order", "story")
    if new.adds or not old.words or not (is_story or "complaint" in old.signs):
        return False
    is_order = new.orders or new.quantities or new.signs & {"leave", "grant"} or new.cues & {"remove", "not"}
    lacks_subject = "pronoun" in new.signs or len(new.words) < 2 + ("complaint" in old.signs)
    return bool(is_order) and lacks_subject and not new.roles
