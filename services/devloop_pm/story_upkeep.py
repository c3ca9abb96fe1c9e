"""A story that is drafted again keeps its id, and all that a person wrote in it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce

from devloop.contracts.prd import STORY_FIELDS, Criterion, Earlier, Requirement, Story
from devloop_pm.amendment import Amendment, told_by_spec
from devloop_pm.rewording import Rewording
from devloop_pm.rules.chapters.stories import story_of


def succeed(
    amendment: Amendment, wanted: Mapping[str, Requirement], stale: Sequence[Story], drafted: Iterable[Story]
) -> Iterator[Story]:
    """The records of the `drafted` stories, and of the `stale` ones that they replace."""
    rev, returning = amendment.numbering.rev, _returning(amendment, wanted)
    heirless = {story.id: story for story in stale}
    tellers: dict[str, list[Story]] = defaultdict(list)
    for story in stale:
        for key in story.requirement_ids:
            tellers[key].append(story)
    for key, stories in returning.items():
        tellers[key] += stories
        heirless |= {story.id: story for story in stories}
    for story in drafted:
        alike = (told for key in story.requirement_ids for told in tellers[key] if told.id in heirless)
        if (old := heirless.get(story.id) or next(alike, None)) is None:
            yield story.model_copy(update={"id": amendment.numbering.next(Story)})
        else:
            yield _merged(amendment, heirless.pop(old.id), story)
    for story in heirless.values():
        if story.basis == "confirmed" and (ids := tuple(key for key in story.requirement_ids if key in wanted)):
            criteria = tuple(Criterion(text=wanted[key].text, basis="derived") for key in ids)
            fields = story_of(wanted[ids[0]]).model_dump(include=set(STORY_FIELDS))
            plain = story.model_copy(update=fields | {"requirement_ids": ids, "criteria": criteria})
            yield _merged(amendment, story, plain)
        elif story.status == "active":
            cited = (amendment.prd.all(Requirement)[key] for key in story.requirement_ids if story.basis == "confirmed")
            earlier = tuple(Earlier(requirement_id=asked.id, text=asked.text) for asked in cited)
            yield story.model_copy(update={"rev": rev, "status": "removed", "outdated": earlier})


def _returning(amendment: Amendment, wanted: Mapping[str, Requirement]) -> dict[str, list[Story]]:
    """Id of a requirement that is back in scope → the stories that a person wrote, and that left with it."""
    before = amendment.prd.all(Requirement)
    back = {
        heirs[0]: key
        for key, new in amendment.requirements.items()
        if key in before and before[key].kind == "out_of_scope"
        if len(heirs := new.superseded_by or (key,)) == 1 and heirs[0] in wanted
    }
    if not back:
        return {}
    left: dict[str, list[Story]] = defaultdict(list)
    for story in amendment.prd.all(Story).values():
        for key in story.requirement_ids if story.status == "removed" else ():
            # Feedback excludes a requirement by retiring it in favour of an entry that is out of scope.
            for entry in before[key].superseded_by or (key,):
                left[entry].append(story)
    last = {entry: max(story.rev for story in stories) for entry, stories in left.items()}
    return {
        key: [
            _caught_up(story, before)
            for story in left[entry]
            if story.basis == "confirmed" and story.rev == last[entry]
        ]
        for key, entry in back.items()
    }


def _caught_up(story: Story, requirements: Mapping[str, Requirement]) -> Story:
    """Follows what its requirements were reworded to while they were out of scope."""
    for earlier in story.outdated:
        if (text := requirements[earlier.requirement_id].text) != earlier.text:
            carried = Rewording(earlier.text, text).carried
            criteria = tuple(old.model_copy(update={"text": carried(old.text)}) for old in story.criteria)
            fields = {name: carried(getattr(story, name)) for name in STORY_FIELDS}
            story = story.model_copy(update=fields | {"criteria": criteria, "needs_review": True})
    return story


def _merged(amendment: Amendment, old: Story, new: Story) -> Story:
    """What the old requirements gave the story follows the new ones. What a person changed in it stays."""
    before, now = amendment.prd.all(Requirement), amendment.requirements
    cited = [before[key] for key in old.requirement_ids]
    pairs = [(asked.text, now[asked.id].text) for asked in cited if asked.id in now and asked.id in new.requirement_ids]
    rewordings = [Rewording(*pair) for pair in pairs if pair[0] != pair[1]]
    fields: dict[str, object] = {"id": old.id, "rev": amendment.numbering.rev, "status": "active", "outdated": ()}
    told_of = [now.get(key) or before[key] for key in new.requirement_ids]
    if [earlier.text for earlier in old.outdated] == [asked.text for asked in told_of]:
        return old.model_copy(update=fields | {"requirement_ids": new.requirement_ids, "feature_id": new.feature_id})
    review = not amendment.inexact.isdisjoint(new.requirement_ids)
    if old.basis != "confirmed":
        return new.model_copy(update=fields | {"needs_review": review or (old.needs_review and not rewordings)})

    def carried(text: str) -> str:
        return reduce(lambda text, rewording: rewording.carried(text), rewordings, text)

    kept = [asked for asked in cited if asked.id in new.requirement_ids]
    given = [_given_by(asked) for asked in kept]
    own = {
        name: carried(getattr(old, name))
        for name in STORY_FIELDS
        if name not in old.drafted and all(getattr(old, name) != told[name] for told in given)
    }
    documented = {text for asked in kept if (told := told_by_spec(asked)) for text in told.criteria}
    deleted = {carried(text) for text in documented.difference(criterion.text for criterion in old.criteria)}
    quoted = documented | {asked.text for asked in cited}
    written = [
        carried(criterion.text)
        for criterion in old.criteria
        if criterion.basis == "confirmed" and criterion.text not in quoted
    ]
    criteria = [criterion for criterion in new.criteria if criterion.text not in {*written, *deleted}]
    criteria += (Criterion(text=text, basis="confirmed") for text in dict.fromkeys(written))
    is_changed = bool(rewordings) or set(old.requirement_ids) != set(new.requirement_ids)
    return new.model_copy(
        update=fields
        | own
        | {
            "basis": "confirmed",
            "drafted": tuple(name for name in STORY_FIELDS if name not in own),
            "criteria": tuple(criteria) or new.criteria,
            "needs_review": review or old.needs_review or (is_changed and bool(own or written)),
        }
    )


def _given_by(requirement: Requirement) -> dict[str, object]:
    told, fields = told_by_spec(requirement), story_of(requirement).model_dump()
    return fields | {"title": told.title} if told and told.title else fields
