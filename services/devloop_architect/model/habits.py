"""Mends what models do to a draft in spite of their prompt. A real fault is left for the validator."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from devloop_architect.drafts import ReviewDraft, UnitDraft
from devloop_architect.engine import Area, Modules
from devloop_architect.gate.wishes import topics
from devloop_architect.model.replies import ModuleReply, ModulesReply

SMALLEST_LUMP = 3
NOTHING = frozenset(["", "none", "n/a", "null", "-", "[]", "无", "没有"])
_ID = re.compile(r"(?i)(?<![a-z])([a-z])-?0*(\d+)")


def key(name: str) -> str:
    return " ".join(name.split()).casefold()


def spelled(name: str, names: Iterable[str]) -> str:
    return next((one for one in names if key(one) == key(name)), " ".join(name.split()))


def said(lines: Iterable[str]) -> list[str]:
    return [line.strip() for line in lines if key(line).rstrip(".。") not in NOTHING]


def cited(written: Iterable[str], given: Iterable[str]) -> list[str]:
    """`r-4` and `R-004: Sign in` mean R-004. An id that was not given is dropped."""
    ids = {found: one for one in given for found in _ID.findall(one.upper())}
    return list(dict.fromkeys(ids[found] for text in written for found in _ID.findall(text.upper()) if found in ids))


def mended_modules(reply: ModulesReply, areas: Sequence[Area], known: Modules) -> list[ModuleReply]:
    """A feature may be given by name, a dependency by one of its features, and a module twice."""
    by_name = {key(area.feature.name): area.feature.id for area in areas}

    def features(written: Iterable[str]) -> list[str]:
        return cited((by_name.get(key(text), text) for text in written), (area.feature.id for area in areas))

    modules: dict[str, ModuleReply] = {}
    for one in (one for one in reply.modules if one.name.strip()):
        name, own, needs = spelled(one.name, [*known, *modules]), features(one.features), said(one.depends_on)
        if twin := modules.get(name):
            one, own, needs = twin, twin.features + own, twin.depends_on + needs
        stack = one.stack.strip() or (known[name].stack if name in known else "")
        modules[name] = one.model_copy(update={"name": name, "features": own, "depends_on": needs, "stack": stack})
    names = [*known, *modules]
    claims = [(feature, name) for name, one in reversed(modules.items()) for feature in one.features]
    # Of two modules that claim a feature, the one named after it has it, or else the first.
    homes = dict(claims) | {feature: name for feature, name in claims if by_name.get(key(name)) == feature}
    stacks = key(" ".join(one.stack for one in modules.values()))

    def dependencies(one: ModuleReply) -> Iterable[str]:
        for need in (spelled(text, names) for text in one.depends_on):
            if need in names:
                yield need
            elif meant := [homes[feature] for feature in features([need]) if feature in homes]:
                yield from meant
            elif not re.search(rf"(?<!\w){re.escape(key(need))}(?!\w)", stacks):
                yield need

    def settled(one: ModuleReply) -> ModuleReply:
        own = [feature for feature in one.features if homes[feature] == one.name]
        return one.model_copy(update={"features": own, "depends_on": list(dependencies(one))})

    mended = list(map(settled, modules.values()))
    # One that only repeats the features of others would draw units away from them.
    needed = {*known, *homes.values(), *(need for one in mended for need in one.depends_on)}
    return [one for one in mended if one.name in needed]


def mended_unit(unit: UnitDraft, own: Collection[str], others: Collection[str], modules: Modules) -> UnitDraft:
    ids = cited(unit.requirement_ids, own)
    needs = [one for one in cited(unit.needs, [*own, *others]) if one not in ids]
    title = "" if key(unit.title) == key(unit.module) else unit.title
    mended = {"requirement_ids": ids, "needs": needs, "module": spelled(unit.module, modules)}
    return unit.model_copy(update=mended | {"title": title, "checks": said(unit.checks)})


def unlumped(unit: UnitDraft, texts: Mapping[str, str]) -> UnitDraft:
    """A small model cites a whole batch and writes the contract of one. A unit keeps those that it speaks of."""
    if len(unit.requirement_ids) < SMALLEST_LUMP:
        return unit
    lines = [unit.title, unit.goal, *unit.checks, *(f"{one.signature} {one.purpose}" for one in unit.interfaces)]
    written = topics([*lines, *(" ".join([one.name, *one.fields]) for one in unit.data)])
    words = {one: topics([texts[one]]) for one in unit.requirement_ids}
    times = Counter(word for own in words.values() for word in own)
    telling = {one: {word for word in own if times[word] == 1} for one, own in words.items()}
    kept = [one for one, own in telling.items() if not own or own & written]
    return unit.model_copy(update={"requirement_ids": kept or unit.requirement_ids})


def mended_review(review: ReviewDraft, given: Collection[str], modules: Modules) -> ReviewDraft:
    """A record that cites nothing could never lapse, and is most often the prompt's example."""
    adrs = [
        one.model_copy(update={"requirement_ids": ids, "alternatives": said(one.alternatives)})
        for one in review.adrs
        if (ids := cited(one.requirement_ids, given))
    ]
    insights = [
        one.model_copy(update={"requirement_ids": ids, "modules": [spelled(name, modules) for name in one.modules]})
        for one in review.insights
        if said([one.text]) and (ids := cited(one.requirement_ids, given))
    ]
    return ReviewDraft(adrs=adrs, insights=insights)
