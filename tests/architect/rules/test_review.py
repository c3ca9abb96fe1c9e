import pytest

from devloop.contracts.prd import Advice
from tests.architect.rules.designed import constraint, designed_from, quality

STORE, CACHE = "Store data in PostgreSQL, not MongoDB.", "Keep sessions in Redis."
CLUB = {
    "Accounts": ["Members can sign in with an SMS code."],
    "Technology": [*map(constraint, (STORE, CACHE, "Tech: Vue 3", "Back end: Django", "Launch by May."))],
}


def cited(product):
    return [[product.design.prd.find(key).text for key in note.requirement_ids] for note in product.insights]


async def test_a_technology_with_its_use_has_an_adr_that_quotes_it_and_only_named_alternatives():
    assert {adr.decision: adr.alternatives for adr in (await designed_from(CLUB)).adrs} == {
        STORE: ("MongoDB",),
        CACHE: (),
        "Back end: Django": (),
    }


async def test_a_brief_that_decides_nothing_has_no_adr():
    assert (await designed_from({"Loans": ["Members can borrow a tool."]})).adrs == []


async def test_a_chinese_decision_has_an_english_slug():
    (adr,) = (await designed_from({"技术": [constraint("后端使用 Spring Boot。")]})).adrs
    assert (adr.title, "spring-boot" in adr.slug) == ("后端使用 Spring Boot", True)


@pytest.mark.parametrize(("old", "new"), [("Redis", "Memcached"), ("sessions", "scores"), ("Keep", "Never keep")])
async def test_a_changed_decision_supersedes_its_adr_alone(old, new):
    club = await (await designed_from(CLUB)).rewording(old, new)
    assert [adr.decision for adr in club.design.adrs.values() if adr.superseded] == [CACHE]
    assert [adr.decision for adr in club.adrs if adr.supersedes] == [CACHE.replace(old, new)]


async def test_a_quality_that_no_test_decides_is_pointed_out():
    vague = quality("The app is fast.", advice=[Advice(weakness="unmeasurable", phrase="fast")])
    assert cited(await designed_from({"Quality": [vague, quality("Pages load in 2 s.")]})) == [["The app is fast."]]


async def test_sms_is_a_risk_only_while_nobody_names_a_provider():
    club = await designed_from(CLUB)
    assert cited(club) == [CLUB["Accounts"]]
    assert cited(await club.adding("Use Twilio.", "Technology", "constraint")) == []
