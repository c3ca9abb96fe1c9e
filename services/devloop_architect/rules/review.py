"""An ADR for each constraint that decides on a technology, and insights where a requirement leaves something open."""

import re
from collections.abc import Iterator, Sequence

from devloop.contracts.design import Adr
from devloop.contracts.prd import Feature, Requirement
from devloop.text.clauses import split_label, title_of
from devloop.text.phrases import Words
from devloop.text.tokens import tokenize
from devloop_architect import records
from devloop_architect.blueprint import Blueprint
from devloop_architect.drafts import AdrDraft, InsightDraft, ReviewDraft
from devloop_architect.rules.technology import named_in
from devloop_architect.survey import Survey

_MOST_CITED = 20
_USE = re.compile(
    r"(?i)database|storage|cache|(?:front|back)[ -]?end|language|framework|hosting|数据库|缓存|[前后]端|语言|框架|部署"
)
_SMS = re.compile(r"(?ai)\bsms\b|\btext messages?\b|短信")
_SMS_PROVIDER = re.compile(r"(?ai)\b(?:twilio|vonage|sns|sms (?:gateway|provider))\b|阿里云|腾讯云|短信(?:网关|服务商)")


def review(say: Words, blueprint: Blueprint, survey: Survey) -> None:
    if not (requirements := records.to_review(blueprint, survey)):
        return
    standing = [adr for adr in blueprint.adrs.values() if not adr.superseded and _is_only_reworded(survey, adr)]
    decided = {key for adr in standing for key in adr.requirement_ids}
    adrs = [AdrDraft.model_validate(adr.model_dump(mode="json", include={*AdrDraft.model_fields})) for adr in standing]
    adrs += (_adr(say, survey, own) for own in requirements if own.id not in decided and _is_decision(own))
    records.apply(
        blueprint, survey, ReviewDraft(adrs=adrs, insights=list(_insights(say, blueprint, survey, requirements)))
    )


def _is_decision(requirement: Requirement) -> bool:
    """A bare name, such as "Tech: Redis 7", says nothing of its use, and "Cache: Redis 7" does."""
    if requirement.kind != "constraint" or requirement.definition or not (named := named_in(requirement.text)):
        return False
    label, rest = split_label(requirement.text)
    for technology in named:
        rest = rest.replace(technology.name, " ")
    return bool(_USE.search(label) or re.search(r"[^\W\d]", re.sub(r"\band\b|[和与及]", "", rest)))


def _adr(say: Words, survey: Survey, requirement: Requirement) -> AdrDraft:
    named = named_in(requirement.text)
    chosen = " ".join(technology.name for technology in named if technology.is_chosen)
    return AdrDraft(
        title=title_of(requirement.text),
        slug=chosen.replace("++", "pp").replace("#", "sharp"),
        context=say("adr_context", feature=survey.prd.all(Feature)[requirement.feature_id].name),
        decision=requirement.text,
        consequences=say("adr_consequences"),
        alternatives=[technology.name for technology in named if technology.is_rejected],
        requirement_ids=[requirement.id],
    )


def _is_only_reworded(survey: Survey, adr: Adr) -> bool:
    """Whether some of its requirements changed, and each only as "must use" does into "has to use"."""
    was, touched = survey.before.prd.all(Requirement), survey.touched.intersection(adr.requirement_ids)
    return bool(touched) and all(
        key in survey.wanted and _gist(was[key]) == _gist(survey.wanted[key]) for key in touched
    )


def _gist(requirement: Requirement) -> tuple[str, str]:
    tokens = (token for token in tokenize(requirement.text) if token.kind not in ("stop", "a", "must", "end", "comma"))
    return requirement.kind, "".join(token.concept for token in tokens)


def _insights(
    say: Words, blueprint: Blueprint, survey: Survey, requirements: Sequence[Requirement]
) -> Iterator[InsightDraft]:
    qualities = (own for own in requirements if own.kind == "non_functional" and not re.search(r"\d", own.text))
    found = {"unverifiable": [own for own in qualities if any(a.weakness == "unmeasurable" for a in own.advice)]}
    texting = [own for own in requirements if own.kind == "functional" and _SMS.search(own.text)]
    if texting and not any(_SMS_PROVIDER.search(own.text) for own in survey.wanted.values()):
        found["sms"] = texting
    holders = blueprint.holders()
    for phrase, cited in found.items():
        if ids := [own.id for own in cited[:_MOST_CITED]]:
            text = say(phrase, quotes=say.join([f"“{title_of(own.text, 160)}”" for own in cited[:3]]))
            modules = list(dict.fromkeys(holders[key].module for key in ids))
            yield InsightDraft(kind="risk", text=text, requirement_ids=ids, modules=modules)
