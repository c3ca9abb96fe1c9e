"""The module map's words: what each module does, what it is built with and what it stands on."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest

from devloop.contracts.prd import Requirement
from devloop.project.graph import graph_of, reachable
from devloop.text.parsing.wording import is_chinese, sentence
from devloop_architect.drafts import ModuleDraft
from devloop_architect.engine import Area, Modules
from devloop_architect.rules.groups import Group
from devloop_architect.rules.notes import subjects
from devloop_architect.rules.placing import Placing
from devloop_architect.rules.technology import Choice, stack
from devloop_architect.rules.titles import in_a_list, title_of

_MOST_DUTIES = 6


def modules(placing: Placing, known: Modules, areas: Sequence[Area]) -> Iterator[ModuleDraft]:
    product, survey = placing.product, placing.product.survey
    features = defaultdict(list)
    for area in areas:
        votes = Counter(placing.held[one.id].name for one in area.requirements if one.id in placing.held)
        features[area.home or next(iter(dict(votes.most_common(1)) or placing.groups))].append(area.feature.id)
    stirred = {placing.held.get(key) for key in (*survey.touched, *(one.id for one in survey.news))}
    base = foundation(placing)
    above = reachable(graph_of(known), [base.name]) if base else set()
    general, own = _choices(placing)
    for group in sorted(placing.groups.values(), key=lambda one: one is not base):
        rewritten = group in stirred or group.responsibility is None
        families = {one.family for one in own[group]}
        chosen = [one for one in general if one.family not in families] + own[group]
        yield ModuleDraft(
            name=group.name,
            responsibility=_responsibility(placing, group) if rewritten else group.responsibility or "",
            stack=stack(product.say, group.key, chosen),
            depends_on=[base.name] if base and group.name not in above else [],
            features=features[group.name],
        )


def foundation(placing: Placing) -> Group | None:
    """The module that sets the project up."""
    platform = placing.by_key.get("platform")
    return platform if platform and any(map(placing.product.is_setup, placing.members[platform])) else None


def scope_of(placing: Placing, choice: Choice) -> Group | None:
    """The one module that a choice is for, as in "The reporting service is written in Go"."""
    said = subjects(choice.lead).keys()
    named = (one for one in placing.groups.values() if one.key not in ("platform", "storage", "shell", "cli"))
    if choice.family not in ("programming", "framework", "database") or len(placing.groups) < 3:
        return None
    return next((one for one in named if (words := subjects(one.name).keys()) and words <= said), None)


def _choices(placing: Placing) -> tuple[list[Choice], dict[Group | None, list[Choice]]]:
    scoped: dict[Group | None, list[Choice]] = defaultdict(list)
    for choice in dict.fromkeys(chain.from_iterable(placing.product.choices.values())):
        scoped[scope_of(placing, choice)].append(choice)
    return scoped[None], scoped


def _responsibility(placing: Placing, group: Group) -> str:
    """A few of its duties, from each of its features in turn."""
    product, say = placing.product, placing.product.say
    held = [one for one in placing.members[group] if not product.is_setup(one)]
    by_feature: dict[str, list[Requirement]] = defaultdict(list)
    for one in [one for one in held if one.kind == "functional"] or held:
        by_feature[one.feature_id].append(one)
    in_turn = filter(None, chain.from_iterable(zip_longest(*by_feature.values())))
    notes = sorted(map(product.note, islice(in_turn, 3 * _MOST_DUTIES)), key=lambda note: note.is_detail or note.builds)
    titles = [title_of(say, note, product.feature_of(note)) for note in notes]
    whole = [title for title in titles if not title.endswith("…")] or titles
    duties = list(dict.fromkeys(map(in_a_list, [say("base")] * (len(held) < len(placing.members[group])) + whole)))
    listed = say("semicolon").join(duties[:_MOST_DUTIES])
    if len(duties) > _MOST_DUTIES and is_chinese(listed) == (say.language == "zh"):
        listed = say("more", listed=listed)
    return sentence(listed) if listed else ""
