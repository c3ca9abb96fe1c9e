"""Feedback is talk about a product: its wish may follow a story, and lean on it for its subject."""

import re

from devloop_pm.rules.grammar import read
from devloop_pm.rules.lexicon import GRAMMAR
from devloop_pm.rules.relations.remarks import SIGNS, remark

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
    if "addition" in new.signs or not old.words:
        return False
    is_story = old.cues.isdisjoint({"can", "must", "never", "only"}) and read(earlier).shape not in ("order", "story")
    is_order = bool(new.quantities or new.signs & {"change", "leave"} or new.cues & {"drop", "remove", "change", "not"})
    if "complaint" in old.signs:
        return is_story or is_order
    return ("pronoun" in new.signs or len(new.words) < 2) and is_story and (is_order or "grant" in new.signs)
