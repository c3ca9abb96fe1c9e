"""Where the requirements and the design are in tension. Each kind is said once, so that each is read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from devloop.contracts.design import InsightKind
from devloop.contracts.prd import Requirement
from devloop.text.parsing.wording import spaced
from devloop_architect.drafts import InsightDraft
from devloop_architect.rules.decisions import quotes
from devloop_architect.rules.lexicon import ONE_SIDE, OTHER_SIDE, PROVIDERS, SERVICES, WORDS
from devloop_architect.rules.modules import scope_of
from devloop_architect.rules.notes import Note
from devloop_architect.rules.placing import Placing
from devloop_architect.rules.technology import Choice, names_of

Finding = tuple[InsightKind, str, Sequence[Requirement]]
_MOST_CITED = 20
_SIDE_BY_SIDE = ("", "script")


def insights(placing: Placing, requirements: Sequence[Requirement]) -> Iterator[InsightDraft]:
    for finder in (_rivals, _pulls, _qualities, _services):
        for kind, text, cited in finder(placing, requirements):
            ids = [one.id for one in cited[:_MOST_CITED]]
            modules = dict.fromkeys(placing.held[key].name for key in ids if key in placing.held)
            yield InsightDraft(kind=kind, text=text, requirement_ids=ids, modules=list(modules))


def _rivals(placing: Placing, requirements: Sequence[Requirement]) -> Iterator[Finding]:
    """Two that one sentence names are meant to go together."""
    product, reviewed = placing.product, {one.id for one in requirements}
    jobs: dict[tuple[object, ...], dict[str, list[Choice]]] = defaultdict(lambda: defaultdict(list))
    for key, choices in product.choices.items():
        for one in (one for one in choices if one.family not in _SIDE_BY_SIDE):
            jobs[one.family, one.tier == "front", scope_of(placing, one)][key].append(one)
    for stated in jobs.values():
        names = names_of(one for own in stated.values() for one in own)
        if len(names) > max(len(names_of(own)) for own in stated.values()) and not reviewed.isdisjoint(stated):
            text = spaced(product.say("rivals", names=product.say.join(names)))
            yield "tension", text, product.survey.requirements(stated)


def _pulls(placing: Placing, requirements: Sequence[Requirement]) -> Iterator[Finding]:
    say, wanted = placing.product.say, placing.product.survey.wanted.values()
    for name in ONE_SIDE:
        for near, far in ((ONE_SIDE, OTHER_SIDE), (OTHER_SIDE, ONE_SIDE)):
            one = next((one for one in requirements if one.kind != "functional" and near[name].find(one.text)), None)
            if one and (other := next((two for two in wanted if two is not one and far[name].find(two.text)), None)):
                text = say("tension", one=quotes(say, [one]), other=quotes(say, [other]), why=say(f"why_{name}"))
                yield "tension", text, [one, other]
                break


def _qualities(placing: Placing, requirements: Sequence[Requirement]) -> Iterator[Finding]:
    say = placing.product.say
    notes = [placing.product.note(one) for one in requirements if one.kind == "non_functional"]
    if vague := [note.requirement for note in notes if _is_vague(note)]:
        yield "risk", say("unverifiable", quotes=quotes(say, vague)), vague
    operations = placing.by_key.get("operations")
    if spread := [one.requirement for one in notes if one.bounded and placing.held.get(one.id, "") is operations]:
        yield "unanswered", say("unanswered", quotes=quotes(say, spread)), spread


def _is_vague(note: Note) -> bool:
    return not note.limits and any(one.weakness == "unmeasurable" for one in note.requirement.advice)


def _services(placing: Placing, requirements: Sequence[Requirement]) -> Iterator[Finding]:
    product, say = placing.product, placing.product.say
    functions = [one for one in requirements if one.kind == "functional"]
    needing = {name: [one for one in functions if words.find(one.text)] for name, words in SERVICES.items()}
    for name, users in needing.items():
        users[:_MOST_CITED] = sorted(users[:_MOST_CITED], key=lambda one: len(one.text))
        if users and not any(PROVIDERS[name].find(one.text) for one in product.survey.wanted.values()):
            yield "risk", say("service", quotes=quotes(say, users[:1]), service=say(f"service_{name}")), users
    if "store" in product.tiers or product.style in ("library", "cli") or product.is_game:
        return
    makers = (one for one in functions if product.note(one).creates and product.note(one).reading.shape != "system")
    if (maker := next(makers, None)) and not any(WORDS["kept"].find(one.text) for one in product.opening):
        yield "risk", say("service", quotes=quotes(say, [maker]), service=say("service_store")), [maker]
