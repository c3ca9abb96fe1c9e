"""The part of the PRD and the design that a call is shown. Every list has a limit, so no prompt grows with the PRD."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import TypeVar

from devloop.agents.journal import LANGUAGES
from devloop.contracts.design import Module
from devloop.contracts.prd import Requirement
from devloop.project.contract import criteria
from devloop.text.phrases import shorten
from devloop.text.size import estimate_tokens
from devloop_architect.engine import Modules
from devloop_architect.model.replies import ModuleReply
from devloop_architect.survey import Survey

T = TypeVar("T")
Material = dict[str, object]

MOST_MODULES = 16
MOST_CONSTRAINTS = 12
MOST_NEIGHBOURS = 8
MOST_NAMES = 8
PIECE_TOKENS, LARGEST_PIECE = 4_000, 60
LONGEST_ASIDE = 200
"""Of a text that is shown for orientation. One that is worked on is shown whole."""


class Surroundings:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.planned: dict[str, ModuleReply] = {}
        """What this run's map says each module owns and offers. Batches that run in parallel agree through it."""
        self.homes: dict[str, str] = {}

    def about(self, **parts: object) -> Material:
        """What is empty is left out, since a small model writes about whatever it is shown."""
        prd = self.survey.prd
        given = {"language": LANGUAGES[prd.language], "product": aside(prd.title), "summary": aside(prd.summary)}
        return filled(**given, **parts)

    def with_criteria(self, requirements: Iterable[Requirement]) -> list[Material]:
        told = self.survey.prd.stories_of
        return [
            shown(one) | filled(criteria=[text for text in criteria([one], told) if text != one.text])
            for one in requirements
        ]

    def neighbours(self, requirements: Sequence[Requirement]) -> list[Requirement]:
        own = {one.id for one in requirements}
        near = interleaved(self.survey.nearest(one.text, MOST_NEIGHBOURS + 1) for one in requirements[:MOST_MODULES])
        # In a small PRD a prerequisite, such as signing in, may share no word with what needs it.
        others = chain(near, self.survey.wanted.values())
        ids = (one.id for one in others if one.id not in own and one.kind == "functional")
        return self.survey.requirements(first(ids, MOST_NEIGHBOURS))

    def constraints(self, requirements: Sequence[Requirement]) -> list[str]:
        own = {one.id for one in requirements}
        near = self.survey.nearest(" ".join(aside(one.text) for one in requirements[:MOST_NAMES]), MOST_CONSTRAINTS)
        found = (one for one in chain(near, self._constraints) if one.kind == "constraint" and one.id not in own)
        return first((aside(one.text) for one in found), MOST_CONSTRAINTS)

    def module_of(self, one: Requirement) -> str:
        unit = self.survey.before.holders.get(one.id)
        return unit.module if unit else self.homes.get(one.feature_id, "")

    def map(self, modules: Modules, requirements: Iterable[Requirement], *leading: str) -> list[Material]:
        """The modules of these requirements, those that they depend on, and others while there is room."""
        own = chain(leading, map(self.module_of, requirements))
        near = first((name for name in own if name in modules), MOST_MODULES)
        under = (name for user in near for name in modules[user].depends_on if name in modules)
        return [self._module(modules[name]) for name in first(chain(near, under, modules), MOST_MODULES)]

    def built(self, requirements: Iterable[Requirement]) -> Material:
        """The names in the contracts that hold these requirements."""
        holders = self.survey.before.holders
        contracts = [holders[one.id].contract for one in requirements if one.id in holders]
        signatures = (one.signature for contract in contracts for one in contract.interfaces)
        records = (f"{one.name}({', '.join(one.fields)})" for contract in contracts for one in contract.data)
        return filled(interfaces=_names(signatures), data=_names(records))

    def _module(self, module: Module) -> Material:
        plan = self.planned.get(module.name)
        return filled(
            name=module.name,
            responsibility=shorten(module.responsibility, 2 * LONGEST_ASIDE),
            stack=aside(module.stack),
            depends_on=module.depends_on[:MOST_NAMES],
            entities=plan and _names(plan.entities),
            offers=plan and _names(plan.offers),
        )

    @cached_property
    def _constraints(self) -> list[Requirement]:
        return [one for one in self.survey.wanted.values() if one.kind == "constraint"]


def shown(one: Requirement) -> Material:
    return {"id": one.id, "kind": one.kind, "text": one.text}


def aside(text: str) -> str:
    return shorten(text, LONGEST_ASIDE)


def filled(**parts: object) -> Material:
    return {name: part for name, part in parts.items() if part}


def first(things: Iterable[T], limit: int) -> list[T]:
    """Without repeats, and without reading on."""
    found: dict[T, None] = {}
    for one in things:
        if len(found) == limit:
            break
        found[one] = None
    return list(found)


def interleaved(groups: Iterable[Iterable[Requirement]]) -> Iterator[Requirement]:
    return filter(None, chain.from_iterable(zip_longest(*groups)))


def sample(requirements: Sequence[Requirement], limit: int) -> list[Requirement]:
    """The first few of every feature, in their own order."""
    features: Mapping[str, list[Requirement]] = defaultdict(list)
    for one in requirements:
        features[one.feature_id].append(one)
    kept = {one.id for one in islice(interleaved(features.values()), limit)}
    return [one for one in requirements if one.id in kept]


def pieces(things: Iterable[T], shows: Callable[[T], object]) -> Iterator[list[T]]:
    """As many at a time as leave room for the rest of a prompt, and for the reply, in a context of 16,000 tokens."""
    piece: list[T] = []
    used = 0
    for one in things:
        size = estimate_tokens(str(shows(one)))
        if piece and (used + size > PIECE_TOKENS or len(piece) == LARGEST_PIECE):
            yield piece
            piece, used = [], 0
        piece.append(one)
        used += size
    if piece:
        yield piece


def _names(texts: Iterable[str]) -> list[str]:
    return first(map(aside, texts), MOST_NAMES)
