from tests.architect.rules.briefs import GYM, MARKET, REPAIRS
from tests.architect.rules.designed import designed


def cited(product, kind):
    held = product.design.prd
    return [[held.find(key).text for key in one.requirement_ids] for one in product.insights if one.kind == kind]


async def test_each_stated_decision_has_an_adr_and_only_named_alternatives():
    assert {one.title: one.alternatives for one in (await designed(GYM)).adrs} == {
        "Cut modules by subject and capability": (),
        "Front end: React": (),
        "Back end: Django": (),
        "Data store: PostgreSQL": ("MongoDB",),
        "Hosting: AWS, Docker": (),
        "Never store card numbers": (),
    }


async def test_a_chinese_decision_has_an_english_slug():
    (adr,) = (one for one in (await designed(REPAIRS)).adrs if one.title == "后端：Spring Boot")
    assert "back-end-spring-boot" in adr.slug


async def test_a_changed_decision_supersedes_its_adr_alone():
    gym = await (await designed(GYM)).rewording("PostgreSQL", "MySQL")
    assert [one.title for one in gym.design.adrs.values() if one.superseded] == ["Data store: PostgreSQL"]
    assert [one.title for one in gym.adrs if one.supersedes] == ["Data store: MySQL"]


async def test_qualities_that_no_module_answers_or_no_test_decides_are_pointed_out():
    repairs = await designed(REPAIRS)
    assert cited(repairs, "unanswered") == [["系统可用性达到 99.9%。"]]
    assert ["界面要简洁美观。"] in cited(repairs, "risk")


async def test_rival_technologies_are_a_tension():
    gym = await designed(GYM)
    assert cited(gym, "tension") == []
    gym = await gym.adding("The database is MySQL.", "Technology", "constraint")
    assert cited(gym, "tension") == [["Store data in PostgreSQL, not MongoDB.", "The database is MySQL."]]


async def test_a_store_that_cannot_bear_the_stated_load_is_a_tension():
    assert cited(await designed(MARKET), "tension") == [
        ["The backend uses Node.js 20 and SQLite.", "The system must support 5,000 concurrent users."]
    ]


async def test_an_outside_service_is_a_risk_only_if_nobody_named_one():
    sms = ["Members can sign in with an SMS code."]
    assert sms in cited(await designed(GYM), "risk")
    assert sms not in cited(await designed(GYM + "- Use Twilio."), "risk")
