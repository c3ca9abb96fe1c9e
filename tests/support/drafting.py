"""A PRD straight from the rules engine, for tests that need no bus."""

from devloop.contracts.prd import Input
from devloop.text.language import detect_language
from devloop.text.statements import split_statements
from devloop_pm.chapters import draft_chapters
from devloop_pm.engine import Brief
from devloop_pm.outline import make_outline
from devloop_pm.rules.engine import RulesEngine


async def draft_prd(text, filename=None):
    async def ignore(chapter):
        pass

    engine = RulesEngine()
    brief = Brief(text, split_statements(text), detect_language(text), filename=filename)
    sent = Input(
        rev=1,
        call_id="call-1",
        origin="tester",
        iso_ts="2027-01-01T09:00:00Z",
        filename=filename,
        engine="rules",
        text=text,
        ledger=(),
    )
    return await draft_chapters(engine, make_outline(brief, await engine.plan(brief), sent), ignore)
