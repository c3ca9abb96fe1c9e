"""What holds for the product as a whole. Nothing here reads every requirement closely, so a patch stays quick."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import islice

from devloop.contracts.prd import Element, Feature, Requirement, View
from devloop.text.parsing.lexicon import KINDS
from devloop.text.parsing.signatures import Style, program_name, style_of
from devloop.text.parsing.wording import capital
from devloop_architect.rules.lexicon import WORDS, phrases
from devloop_architect.rules.notes import Note
from devloop_architect.rules.technology import Choice, choices_in
from devloop_architect.survey import Survey

_OPENING, _SMALL = 200, 5


class Product:
    def __init__(self, survey: Survey) -> None:
        self.survey, self.say, self.features = survey, phrases(survey.language), survey.prd.all(Feature)
        self.views = list(survey.prd.active(View))
        self.has_screens = any(one.kind == "screen" for one in self.views)
        self.size = sum(one.kind == "functional" for one in survey.wanted.values())
        self.is_small = self.size <= _SMALL
        self._notes: dict[str, Note] = {}

    def note(self, requirement: Requirement) -> Note:
        # Threads share the notes, which are told apart by identity, so the first one made must stay.
        known = self._notes.get(requirement.id)
        return known or self._notes.setdefault(requirement.id, Note(requirement, is_alone=self.size == 1))

    def feature_of(self, note: Note) -> str:
        return self.features[note.requirement.feature_id].name

    @cached_property
    def opening(self) -> list[Requirement]:
        return list(islice(self.survey.wanted.values(), _OPENING))

    @cached_property
    def choices(self) -> dict[str, list[Choice]]:
        """Requirement id → the technologies that it asks for. "Build a shop in Django" asks for one too."""
        stating = [one for one in self.opening[:3] if self.note(one).builds]
        stating += (one for one in self.survey.wanted.values() if one.kind == "constraint")
        found = {one.id: [choice for choice in choices_in(one.text) if not choice.refused] for one in stating}
        return {key: own for key, own in found.items() if own}

    @cached_property
    def tiers(self) -> set[str]:
        return {one.tier for own in self.choices.values() for one in own}

    def is_setup(self, one: Requirement) -> bool:
        """Whether it says what the project is built with or runs on."""
        if one.kind != "constraint":
            return False
        return one.id in self.choices or bool(WORDS["setup"].find(one.text) and not KINDS["prohibits"].find(one.text))

    @cached_property
    def style(self) -> Style | None:
        """How the product is called, beside its screens. A product with screens has routes only if it has a server."""
        if view := next((one for one in self.views if one.kind != "screen"), None):
            return style_of(view)
        if self.tiers & {"back", "store", "style"}:
            return "api"
        if any(WORDS["local"].find(one.text) for one in self.opening) or self.is_game:
            return None
        return "api" if len({one.actor for one in self.opening if one.actor}) > 1 else None

    @cached_property
    def name(self) -> str:
        """Its title, less any "Make a" and "in Go"."""
        title = self.survey.prd.title
        if WORDS["commissions"].opens(title):
            title = capital(re.split(" (?:with|that|for) ", WORDS["commissions"].after(title))[0]) or title
        leads = (re.sub(r" (?:in|with|using|on) $", "", one.lead) for one in choices_in(title))
        return next((lead for lead in leads if lead and title[len(lead)] == " "), title)

    @cached_property
    def is_game(self) -> bool:
        return bool(WORDS["game"].find(self.survey.prd.title))

    @cached_property
    def program(self) -> str:
        return program_name(self.survey.prd.title, [one.text for one in self.opening])

    @cached_property
    def elements(self) -> dict[str, list[tuple[View, Element]]]:
        """Requirement id → what it puts in the PRD's views."""
        found = defaultdict(list)
        for view in self.views:
            for element in view.elements:
                for key in element.requirement_ids:
                    found[key].append((view, element))
        return found
