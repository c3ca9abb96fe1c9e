"""ADRs: one for each decision that the requirements state, and one for the cut into modules."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from devloop.contracts.prd import Requirement
from devloop.text.parsing.titles import headline
from devloop.text.parsing.wording import capital, sentence, slug, spaced
from devloop.text.phrases import Words, shorten
from devloop_architect.drafts import AdrDraft
from devloop_architect.rules.lexicon import WORDS, phrases
from devloop_architect.rules.modules import scope_of
from devloop_architect.rules.placing import Placing
from devloop_architect.rules.technology import Choice, choices_in, names_of

_MOST_QUOTED, _LONGEST_QUOTE = 3, 160
_OWN_TIERS = ("front", "back", "code", "store", "hosting", "style")


def decisions(placing: Placing, requirements: Sequence[Requirement]) -> Iterator[AdrDraft]:
    product, say = placing.product, placing.product.say
    if not product.survey.before.rev:
        parts = {part: say(f"cut_{part}") for part in ("title", "context", "decision", "consequences")}
        yield AdrDraft(**parts, slug="module boundaries", alternatives=[], requirement_ids=[])
    stated: dict[tuple[str, str], list[tuple[Requirement, Choice]]] = defaultdict(list)
    for one in requirements:
        for choice in product.choices.get(one.id, ()):
            scope = scope_of(placing, choice)
            stated[choice.tier, scope.name if scope else ""].append((one, choice))
    for (tier, module), own in stated.items():
        yield _technology(say, tier, module, own)
    for one in requirements:
        if one.kind != "functional" and one.id not in product.choices and _is_policy(one):
            yield AdrDraft(
                title=headline(product.note(one).reading.label or one.text, 80),
                slug=slug(headline(one.text)) or "policy",
                context=say("adr_context", quotes=quotes(say, [one])),
                decision=sentence(one.text),
                consequences=say("after_policy"),
                alternatives=[],
                requirement_ids=[one.id],
            )


def quotes(say: Words, requirements: Sequence[Requirement]) -> str:
    quoted = (say("quoted", text=shorten(one.text, _LONGEST_QUOTE)) for one in requirements[:_MOST_QUOTED])
    return ("" if say.language == "zh" else " ").join(quoted) + "…" * (len(requirements) > _MOST_QUOTED)


def _is_policy(one: Requirement) -> bool:
    return bool(WORDS["policy"].find(one.text)) or any(choice.refused for choice in choices_in(one.text))


def _technology(say: Words, tier: str, module: str, stated: Sequence[tuple[Requirement, Choice]]) -> AdrDraft:
    requirements = list({one.id: one for one, _ in stated}.values())
    chosen = names_of(choice for _, choice in stated)
    families = {choice.family for _, choice in stated}
    passed_over = (each for one in requirements for each in choices_in(one.text) if each.refused)
    values = {"names": say.join(chosen), "tier": module or say(f"tier_{tier}")}
    return AdrDraft(
        title=capital(say("labelled", label=values["tier"], text=values["names"])),
        slug=" ".join([phrases("en")(f"tier_{tier}"), *chosen]).replace("++", "pp").replace("#", "sharp"),
        context=say("adr_context", quotes=quotes(say, requirements)),
        decision=spaced(say("adr_scoped" if module else "adr_decision", **values)),
        consequences=spaced(say(f"after_{tier if tier in _OWN_TIERS else 'service'}", **values)),
        alternatives=names_of(one for one in passed_over if one.family in families),
        requirement_ids=[one.id for one in requirements],
    )
