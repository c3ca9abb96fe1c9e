"""A change may give only what differs in a story, or one part of an entry. Here they are made whole."""

from collections.abc import Collection, Iterator
from typing import Any

from pydantic import ValidationError

from devloop.agents.prompt import compact
from devloop.agents.replies import filled
from devloop.contracts.prd import STORY_FIELDS, Named, Story
from devloop_pm.model import replies
from devloop_pm.model.showing import CHAPTERS, PARTS, shown
from devloop_pm.model.upkeep import Target, named_entries

Fields = dict[str, Any]


def completed(target: Target, change: replies.Change, seen: Collection[str]) -> tuple[replies.Chapters, list[str]]:
    """Its chapters with every story and entry whole, and the faults that kept any from being so."""
    chapters = change.model_dump(include=set(replies.Chapters.model_fields))
    faults: list[str] = []
    chapters["stories"] = []
    for story in change.stories:
        fields = _story(target, story)
        old = target.findings.get(story.id) if story.id in seen else None
        held = {str(place): test.text for place, test in enumerate(old.criteria, 1)} if isinstance(old, Story) else {}
        fields["criteria"] = [held.get(text, text) for text in story.criteria]
        if strange := [text for text in story.criteria if text.isdigit() and text not in held]:
            faults.append(
                f"You were shown no criterion {', '.join(strange)} of {story.id or 'a new story'}. Write it out."
            )
        elif missing := [name for name in ("title", "actor", "want") if name not in fields]:
            faults.append(
                f"The story of {', '.join(story.cites)} needs its {', '.join(missing)}, or an old one's `id`."
            )
        else:
            chapters["stories"].append(fields)
    given = {(chapter, entry.name.casefold()) for chapter, entry in named_entries(change)}
    for key in dict.fromkeys(part.of for part in change.parts):
        old = target.findings.get(key) if key in seen else None
        if not (isinstance(old, Named) and (names := type(old).model_fields.keys() & PARTS)):
            faults.append(f"`parts` names {key}, which is not the id of a shown persona, flow or view.")
        elif key in change.remove or (CHAPTERS[type(old)], old.name.casefold()) in given:
            faults.append(f"{key} is removed or written whole, so give no `parts` of it.")
        else:
            name, entry = names.pop(), shown(old)
            parts = _standing(target, entry.get(name, ()))
            faults += (fault for part in change.parts if part.of == key for fault in _place(part, name, parts))
            del entry["id"]
            chapters[CHAPTERS[type(old)]] += (entry | {name: parts},)
    try:
        return (replies.Chapters() if faults else replies.Chapters.model_validate(chapters)), faults
    except ValidationError as error:
        places = (f"{fault['loc'][0]}, {fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
        return replies.Chapters(), [f"One of `parts` does not fit its entry ({place})." for place in places]


def unread_stories(target: Target, change: replies.Change, read: Collection[str]) -> Iterator[str]:
    """Faults. Words that the model has not `read` may not outlive the rule that they tell of."""
    given = {story.id: story for story in change.stories}
    for key in sorted({*change.still_true, *given}.difference(read)):
        old = target.findings.get(key)
        kept = (name for name in ("title", "want", "benefit") if not getattr(given.get(key), name, ""))
        if isinstance(old, Story) and target.changes_a_rule_of(old) and any(getattr(old, name) for name in kept):
            yield f"You saw only part of {key}, whose requirement changes. Write it whole: {compact(shown(old))}"


def _story(target: Target, story: replies.StoryChange) -> Fields:
    old = target.findings.get(story.id)
    kept = old.model_dump(include=set(STORY_FIELDS)) if isinstance(old, Story) else {}
    return filled(**kept) | filled(**story.model_dump()) | story.model_dump(include={"cites"})


def _standing(target: Target, parts: Collection[Fields]) -> list[Fields]:
    """Less what cites only requirements that go."""
    cited = ((part, list(filter(target.claim, part.get("cites", ())))) for part in parts)
    return [part | {"cites": ids} for part, ids in cited if ids or not part.get("cites")]


def _place(part: replies.Part, name: str, parts: list[Fields]) -> list[str]:
    """Puts it among the `parts`, or gives its faults."""
    caption = "text" if name == "needs" else "label"
    labels = [old[caption].casefold() for old in parts]
    meant = part.replaces or part.label * (part.label.casefold() in labels)
    if unclear := [label for label in (meant, part.before) if label and labels.count(label.casefold()) != 1]:
        known = "; ".join(old[caption] for old in parts)
        return [
            f"“{label}” must be the label of exactly one part of {part.of}, which has: {known}" for label in unclear
        ]
    place = labels.index(meant.casefold()) if meant else len(parts)
    old = parts[place] if meant else {}
    new = old | filled(**part.model_dump(include={"kind", "items", "otherwise"}))
    new |= {caption: part.label, "cites": list(dict.fromkeys([*old.get("cites", ()), *part.cites]))}
    if new.get("kind") != "decision" and not part.otherwise:
        new.pop("otherwise", None)
    if meant:
        del parts[place]
    if part.before:
        following = labels.index(part.before.casefold())
        place = following - (place < following)
    parts.insert(place, new)
    return []
