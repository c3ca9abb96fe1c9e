"""What differs between two records of one item, line by line, for the changelog."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from devloop.contracts import prd as records
from devloop.contracts.prd import Item
from devloop.text.phrases import Words

_TEXTS = ("actor", "want", "benefit", "definition", "description", "method", "purpose", "summary")


class Line(NamedTuple):
    label: str
    was: str
    now: str


def differences(say: Words, old: Item, new: Item) -> Iterator[Line]:
    """Besides its text, name or title, which the changelog always shows."""
    was, now = _fields(say, old), _fields(say, new)
    for name in filter(was.__contains__, now):
        gone = [text for text in was[name] if text and text not in now[name]]
        came = [text for text in now[name] if text and text not in was[name]]
        for pair in zip_longest(gone, came, fillvalue=""):
            yield Line(say(f"field_{name}"), *pair)


def _fields(say: Words, item: Item) -> dict[str, list[str]]:
    fields = {name: [getattr(item, name)] for name in _TEXTS if hasattr(item, name)}
    labels = []
    match item:
        case records.Requirement():
            fields["kind"] = [say(f"kind_{item.kind}")]
            fields["priority"] = [say(item.priority)] if item.priority != "unset" else []
            fields["feature"] = [item.feature_id]
            labels = ["inferred"] * item.inferred
        case records.Story():
            fields["criterion"] = [criterion.text for criterion in item.criteria]
            labels = ["to_review"] * item.needs_review
        case records.Persona():
            fields["need"] = [need.text for need in item.needs]
        case records.Flow():
            fields["step"] = [" / ".join(filter(None, (step.label, step.otherwise))) for step in item.steps]
        case records.View():
            parts = ((element.label, say.join(list(element.items))) for element in item.elements)
            fields["element"] = [" · ".join(filter(None, part)) for part in parts]
    if isinstance(item, records.Finding):
        labels += ["outdated"] * bool(item.outdated) + [item.basis] * (item.basis != "stated")
    if isinstance(item, records.Term):
        fields["cited"] = [say.join(list(item.requirement_ids))]
    return fields | {"label": list(map(say, labels))}
