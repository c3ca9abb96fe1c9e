"""Holds a study to the PRD: code, and no model, says what is observed and which pattern has grounds."""

import re
from collections.abc import Iterable

from devloop.contracts.prd import Requirement
from devloop.contracts.studies import Concept, Pattern, Study
from devloop.project.contract import plain
from devloop.text.phrases import shorten, words_of
from devloop.text.quantities import fold
from devloop.text.words import split_camel_case
from devloop_architect.gate.wishes import Wishes, wished
from devloop_architect.survey import Survey

MOST_QUESTIONS, MOST_SET_ASIDE = 8, 20


def grounded(study: Study, survey: Survey) -> Study:
    concepts = [_marked(one, survey) for one in study.concepts]
    inhabited = {one.context for one in concepts if one.requirement_ids}
    concepts = [one for one in concepts if one.requirement_ids or (one.kind == "context" and one.name in inhabited)]
    patterns, reasons = _justified(study.patterns, survey)
    chosen = {fold(one.name) for one in patterns}
    set_aside = [line for line in study.set_aside if re.split("[:,]", fold(line))[0].strip() not in chosen]
    fields = {
        "concepts": tuple(concepts),
        "patterns": tuple(patterns),
        "set_aside": tuple(dict.fromkeys([*set_aside, *reasons]))[-MOST_SET_ASIDE:],
        "questions": tuple(dict.fromkeys(study.questions))[-MOST_QUESTIONS:],
    }
    return study.model_copy(update=fields)


def names(requirement: Requirement, name: str) -> bool:
    """Word for word, but for case and the plural, and not in a wish that is given up."""
    parts = [_either_number(word) for word in re.findall(r"[^\W_]+", fold(split_camel_case(name)))]
    named = re.compile(rf"(?<![a-z]){'[ _-]?'.join(parts)}(?![a-z])")
    return bool(parts) and any(map(named.search, wished(requirement.text)))


def _either_number(word: str) -> str:
    if not word.isascii():
        return re.escape(word)
    if word.endswith(("y", "ies")):
        return f"{word.removesuffix('y').removesuffix('ies')}(?:ys?|ies?)"
    return f"{word if word.endswith('ss') else word.removesuffix('s')}(?:e?s){{0,2}}"


def _marked(concept: Concept, survey: Survey) -> Concept:
    ids = _active(concept.requirement_ids, survey)
    # What a model inferred in the PRD is no evidence either.
    seen = any(names(one, concept.name) and not one.inferred for one in survey.requirements(ids))
    return concept.model_copy(update={"requirement_ids": ids, "basis": "observed" if seen else "inferred"})


def _justified(patterns: Iterable[Pattern], survey: Survey) -> tuple[list[Pattern], list[str]]:
    say, wishes = words_of(survey.language, "devloop_architect.gate"), Wishes(survey.prd)
    kept: dict[str, Pattern] = {}
    reasons = []
    for one in patterns:
        ids, problem = _active(one.requirement_ids, survey), plain(one.problem).casefold().rstrip(".")
        if not (ids and problem):
            reasons.append(say("pattern_groundless", name=one.name))
        elif refusal := wishes.ruled_out_by(one, survey.requirements(ids)):
            reasons.append(say("pattern_unwanted", name=one.name, words=shorten(refusal, 200)))
        elif problem not in kept:
            kept[problem] = one.model_copy(update={"requirement_ids": ids})
        elif kept[problem].name != one.name:
            reasons.append(say("pattern_redundant", name=one.name, other=kept[problem].name))
    return list(kept.values()), reasons


def _active(ids: Iterable[str], survey: Survey) -> tuple[str, ...]:
    return tuple(key for key in dict.fromkeys(ids) if key in survey.wanted)
