"""A project whose PM runs are made in this process, with no bus and no pages, and checked as the validator does."""

import asyncio
import json
from types import SimpleNamespace

from devloop.agents.journal import Recorded
from devloop.agents.prompt import compact
from devloop.contracts import events
from devloop.contracts.commands import RequirementFields, StoryFields
from devloop.contracts.prd import Feature, Requirement
from devloop.project.prd import Prd
from devloop.project.statements import stated_by, statements
from devloop.text.language import detect_language
from devloop_pm import revising, run
from devloop_pm.amendment import Amendment
from devloop_pm.hearing import hear
from devloop_pm.model.engine import ModelEngine
from devloop_pm.rules.engine import RulesEngine
from devloop_pm.weighing import weigh
from devloop_pm.words import words
from devloop_validator.authority import check_authority
from devloop_validator.content import check_content
from tests.support.author import FAULTS, reply_to


class AuthorJournal:
    """Has the stand-in's author answer each draft. `reword` gives its wording of a statement."""

    engine, at_once = "agent", 1

    def __init__(self):
        self.reword, self._replies = lambda statement: statement, []

    async def draft(self, step, instructions, material, schema, check=lambda _: (), mends=None):
        shown = json.loads(compact(material))
        if "statements" in shown and "it_is_the_new_text_of" not in shown:
            shown["statements"] = list(map(self.reword, shown["statements"]))
        for _ in range(2):
            reply = schema.model_validate(reply_to({"schema": {"title": schema.__name__}, "input": shown}))
            if not (faults := list(check(reply))):
                self._replies.append(reply)
                return Recorded(reply, f"{len(self._replies) - 1:064}")
            shown[FAULTS] = faults
        raise AssertionError(faults)

    async def read(self, reply_hash, schema):
        return self._replies[int(reply_hash)]


class OfflineProject:
    def __init__(self, engine="rules"):
        self.journal = AuthorJournal()
        self.choose(engine)
        self.prd, self.runs, self.publications, self.interventions = Prd(), {}, [], {}
        self.settings, self.work = SimpleNamespace(name=""), SimpleNamespace(asked={})

    def choose(self, engine):
        self.engine = RulesEngine() if engine == "rules" else ModelEngine(self.journal)

    def send(self, text, filename=None):
        """Returns the changes that then wait for a decision."""
        self._run(events.RequirementReceived, text, filename=filename)
        return self.waiting

    @property
    def waiting(self):
        reviews = (asked.about for asked in self.interventions.values())
        return [line for review in reviews for line in review.lines or [review] if not line.is_uncontested]

    def decide(self, option):
        """Answers all that waits, and whatever that raises in turn."""
        for _ in range(50):
            if not self.interventions:
                return
            key, asked = next(iter(self.interventions.items()))
            self._run(
                events.DecisionReceived, decided=asked.requirement_ids * (option != "keep"), answers=key, option=option
            )
            del self.interventions[key]
        raise AssertionError(f"It never stops asking: {self.waiting}")

    def edit(self, key, text="", **fields):
        changes = {"story": StoryFields(**fields)} if key[0] == "S" else {"requirement": RequirementFields(**fields)}
        self._run(events.EditReceived, text, [key], item_id=key, base_rev=self.prd.rev, action="change", **changes)

    def remove(self, key):
        self._run(events.EditReceived, decided=[key], item_id=key, base_rev=self.prd.rev, action="remove")

    def sort(self, text, role):
        (said,) = [said for said in statements(self.prd) if text in said.entry.statement.text]
        decided = [said.id, *(requirement.id for requirement in stated_by(self.prd, said.entry))]
        self._run(events.SortingReceived, decided=decided, roles={said.id: role})

    @property
    def texts(self):
        return dict(self.prd.wordings)

    def requirement(self, text):
        (found,) = [requirement for requirement in self.prd.active(Requirement) if text in requirement.text]
        return found

    def feature_of(self, item):
        return self.prd.all(Feature)[item.feature_id].name

    def story_of(self, key):
        (story,) = self.prd.stories_of[key]
        return story

    def _run(self, kind, text="", decided=(), **fields):
        call = {"call_id": f"call-{len(self.runs)}", "origin": "tester", "iso_ts": "2027-01-01T09:00:00Z"}
        request = kind(**call, text_hash="", text=text, excerpt="", **fields)
        self.runs[request.call_id] = SimpleNamespace(request=request, assessment=None)
        asyncio.run(self._draft(request, decided))

    async def _draft(self, request, decided):
        async def text_of(sent):
            return sent.text

        async def same(value):
            return value

        prd, own = self.prd, self.runs[request.call_id]
        say = words(prd.language if prd.rev else detect_language(request.text))
        reporter = SimpleNamespace(project=self, run=own, text_of=text_of, fetch=same)
        agenda = await hear(reporter, self.engine, say, request.text, ())
        verdict = await weigh(self.engine, say, prd, agenda, ())
        waiting = {asked.about.call_id for key, asked in self.interventions.items() if key != request.answers}
        amendment = Amendment(prd, agenda, verdict, waiting)
        publishing = run._is_news(request, agenda, verdict, amendment)
        assessment = revising.assess(say, agenda, verdict, publishing=publishing)
        own.assessment = assessment.model_dump_json()
        for place, dispute in enumerate(assessment.disputes):
            ids = tuple(cited.id for cited in (*dispute.against, *(new.edits for new in dispute.proposals)) if cited)
            asked = SimpleNamespace(call_id=request.call_id, dispute=place, requirement_ids=ids, about=dispute)
            self.interventions[f"{request.call_id}-{place}"] = asked
        if publishing:
            texts = {key: sent.request.text for key, sent in self.runs.items()}
            chapters = revising.chapters_for(self.engine, say, agenda, amendment, texts)
            change = revising.make_change(request, self.engine.name, agenda, chapters, await chapters.draft(same))
            assert [*check_content(prd, change, texts), *check_authority(prd, change, decided)] == []
            self.prd = prd.after(change)
            self.publications.append(SimpleNamespace(revision=SimpleNamespace(change=change)))
