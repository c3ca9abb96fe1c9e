"""A first revision straight from the rules engine, for tests that need no bus."""

from devloop.contracts.events import RequirementReceived
from devloop.project.prd import Prd
from devloop.text.language import detect_language
from devloop.text.statements import split_statements
from devloop_pm import revising
from devloop_pm.agenda import agenda_of
from devloop_pm.amendment import Amendment
from devloop_pm.intake import make_intake
from devloop_pm.material import Brief
from devloop_pm.resent.differences import Differences
from devloop_pm.rules.engine import RulesEngine
from devloop_pm.specs.planning import plan_brief
from devloop_pm.weighing import weigh
from devloop_pm.words import words


async def draft_prd(text, filename=None):
    async def ignore(chapter):
        pass

    engine, say = RulesEngine(), words(detect_language(text))
    request = RequirementReceived(
        call_id="call-1", text_hash="", excerpt="", origin="tester", iso_ts="2027-01-01T09:00:00Z", filename=filename
    )
    brief = Brief(text, split_statements(text), say.language, filename=filename)
    agenda = agenda_of(make_intake(request, brief, await plan_brief(engine, brief), Differences()))
    amendment = Amendment(Prd(), agenda, await weigh(engine, say, Prd(), agenda, ()), ())
    chapters = revising.chapters_for(engine, say, agenda, amendment, {request.call_id: text})
    return revising.make_change(request, "rules", agenda, chapters, await chapters.draft(ignore))
