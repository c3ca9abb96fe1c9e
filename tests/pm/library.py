"""A brief with every kind of chapter, and a PRD that takes edits with no bus."""

from bs4 import BeautifulSoup

from devloop.contracts.commands import RequirementFields, StoryFields
from devloop.contracts.events import EditReceived, RequirementReceived
from devloop.contracts.prd import Requirement
from devloop.project.prd import Prd
from devloop.text.statements import split_statements
from devloop_pm import revising
from devloop_pm.agenda import Verdict
from devloop_pm.amendment import Amendment
from devloop_pm.edits import edit_agenda
from devloop_pm.intake import make_intake
from devloop_pm.material import Brief
from devloop_pm.resent.differences import Differences
from devloop_pm.rules.engine import RulesEngine
from devloop_pm.words import words
from devloop_validator.content import check_content

ENGLISH = """# Tool library

## Goals
- 90% of loans come back within 7 days.

## Personas
- Member: a neighbour who borrows up to 4 tools and pays by PayPal.
- Courier: delivers heavy tools.

## Glossary
- Loan: a tool held by a member for 7 days.
- Deposit: $20 held until the tool is back.
- Waitlist: the queue for a tool that is out.

## Borrowing
- A loan lasts 7 days.
- Members can borrow at most 4 tools at once.
- Members pay a deposit of $20 by PayPal.
- Members can join a waitlist.
- As a member, I want to renew for 5 days, so that I can finish my job.
- Couriers can mark a tool as delivered.

### FR-010 Late fees
The system shall charge $2 for each day that a tool is late.

Acceptance criteria:
- Given a tool that is 1 day late, when it is returned, then $2 is charged.
- Given a tool returned on time, then nothing is charged.

## Checkout flow
1. The member scans the QR code.
2. The member signs the waiver.
3. The system sends a receipt within 10 minutes.

## Screens
The tool page shows the photo, the name and 8 reviews.

## Open questions
- Should the waitlist expire?
- Is 7 days long enough?
- Who insures the tools?
"""
CHINESE = """# 社区工具屋

## 目标
- 90%的工具在7天内归还。

## 用户角色
- 会员：社区居民，最多借4件工具。
- 配送员：负责配送大件工具。

## 术语
- 借期：会员持有工具的7天。
- 候补：等待某件工具的队列。

## 借用
- 借期为7天。
- 会员最多可以同时借4件工具。
- 会员可以加入候补。
- 作为会员，我希望续借5天，以便完成工作。
- 配送员可以把工具标记为已送达。

## 页面
工具详情页包含照片、名称、8条评价。

## 待确认问题
- 候补是否会失效？
- 7天够不够？
"""


class Edited:
    def __init__(self, first):
        self.prd = Prd().after(first)

    def id_of(self, said):
        (key,) = [asked.id for asked in self.prd.active(Requirement) if said in asked.text]
        return key

    def story_of(self, key):
        (story,) = self.prd.stories_of[key]
        return story

    def named(self, kind):
        return {getattr(found, "name", "") or found.text: found for found in self.prd.active(kind)}

    async def edit(self, key, action="change", text="", kind=None, **story):
        say, engine = words(self.prd.language), RulesEngine()
        sent = {"call_id": f"call-{self.prd.rev + 1}", "text_hash": "", "excerpt": "", "origin": "tester"}
        sent["iso_ts"] = "2027-01-02T09:00:00Z"
        fields = {"requirement": RequirementFields(kind=kind), "story": StoryFields(**story) if story else None}
        request = EditReceived(**sent, **fields, item_id=key, base_rev=self.prd.rev, action=action)
        brief = Brief(text, split_statements(text), say.language, edits=key)
        planned = (
            make_intake(RequirementReceived(**sent), brief, await engine.plan(brief), Differences()) if text else None
        )
        await self.apply(request, edit_agenda(self.prd, self.prd.find(key), request, text, planned), text)

    async def apply(self, request, agenda, text=""):
        async def ignore(chapter):
            pass

        amendment = Amendment(self.prd, agenda, Verdict(agenda.motions, retires=list(agenda.retires)), ())
        texts = {request.call_id: text}
        chapters = revising.chapters_for(RulesEngine(), words(self.prd.language), agenda, amendment, texts)
        change = revising.make_change(request, "rules", agenda, chapters, await chapters.draft(ignore))
        issues = list(check_content(self.prd, change, texts))
        assert not issues, issues
        self.prd = self.prd.after(change)


def live_text(html):
    """What a page shows as true now: each item's last record, unless that is retired or marked as out of date."""
    page, last = BeautifulSoup(html, "html.parser"), {}
    for item in page.select("[data-item]"):
        if earlier := last.get(item["data-item"]):
            earlier.extract()
        last[item["data-item"]] = item
    marked = [mark.find_parent(attrs={"data-item": True}) or mark.parent for mark in page.select("[data-outdated]")]
    history = "[data-removed], tr:has(.removed), [data-group=lapsed], .struck, del, footer, #panel-recent"
    for node in (*marked, *page.select(history)):
        node.extract()
    return page.get_text(" ")
