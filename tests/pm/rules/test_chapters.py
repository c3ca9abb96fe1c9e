"""The chapters of a brief whose statements are already sorted, so that no classifier's choice is tested here."""

import pytest

from devloop.contracts.prd import Requirement, Source
from devloop.contracts.statements import LedgerEntry
from devloop.text.language import detect_language
from devloop.text.statements import split_statements
from devloop_pm.material import Brief, Outline
from devloop_pm.rules import product
from devloop_pm.rules.chapters import background, flows, metrics, stories, views
from devloop_pm.rules.screens import views_of


def brief_of(text, **fields):
    return Brief(text, split_statements(text), detect_language(text), **fields)


def outline_of(text, *, role=None, kind="functional", unsure=()):
    """Each statement is context with that role, or else a requirement."""
    brief, requirements, ledger = brief_of(text), {}, []
    for said in brief.statements:
        key, guess = f"R-{said.number}", "requirement" if said.number in unsure else None
        if role or guess or said.form == "heading" or said.text.endswith((":", "：")):
            own = "heading" if said.form == "heading" else role or "note"
            ledger.append(LedgerEntry(statement=said, became="context", role=own, guess=guess))
            continue
        source = Source(call_id="call", origin="tester", quote=text[said.start : said.end])
        requirements[key] = Requirement(
            id=key, rev=1, text=said.text, kind=kind, feature_id="F-1", actor="", inferred=False, source=source
        )
        ledger.append(LedgerEntry(statement=said, became="requirement", requirement_ids=(key,)))
    return Outline(brief, "Kiln", "", {}, requirements, ledger, (), ())


def story(text):
    (requirement,) = outline_of(text).requirements.values()
    return stories.story_of(requirement)


def flows_of(text, **how):
    outline = outline_of(text, **how)
    drawn = flows.flows(outline, outline.ledger, outline.requirements)
    return {flow.name: [(step.kind, step.label) for step in flow.steps] for flow in drawn}


def screens_of(text):
    outline = outline_of(text)
    return {name: element.items for name, element in views.screens(outline, outline.ledger, outline.requirements)}


@pytest.mark.parametrize(
    "text", ["Guests cannot fire a kiln without a deposit.", "游客未交押金不能烧窑。", "PDF export"]
)
def test_a_plain_requirement_is_given_no_actor_want_or_benefit(text):
    told = story(text)
    assert (told.actor, told.want, told.benefit) == ("", "", "")
    assert (told.title, told.criteria) == (text.rstrip(".。"), [text])


def test_a_written_story_keeps_its_parts():
    told = story("As a potter, I want to book a kiln, so that I can fire.")
    assert (told.title, told.actor, told.want, told.benefit) == ("Book a kiln", "potter", "book a kiln", "I can fire")


def test_written_criteria_are_the_storys():
    (plain,) = outline_of("Potters can book a kiln.").requirements.values()
    written = plain.model_copy(update={"criteria": ("A slot is held", "No slot is sold twice")})
    assert stories.story_of(written).criteria == ["A slot is held", "No slot is sold twice"]


def test_numbered_steps_are_a_flow_with_the_systems_steps_in_its_lane():
    text = "## Booking flow\n\n1. The potter picks a slot.\n2. The system holds it.\n3. A receipt is sent.\n"
    assert flows_of(text) == {
        "Booking flow": [
            ("action", "The potter picks a slot"),
            ("system", "The system holds it"),
            ("system", "A receipt is sent"),
        ]
    }
    assert flows_of(text, unsure=[3]) == {}


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Firing: load the shelves → the app locks the door → unload", ["action", "system", "action"]),
        ("A potter first picks a slot, then pays, and finally the system confirms it.", ["action", "action", "system"]),
        ("First, pick a slot. Then the system holds it.", ["action", "system"]),
        ("会员先选择窑炉，然后支付押金，最后系统发送回执。", ["action", "action", "system"]),
    ],
)
def test_a_sentence_may_spell_out_steps(text, kinds):
    (steps,) = flows_of(text).values()
    assert [kind for kind, _ in steps] == kinds
    assert all(label in text for _, label in steps)


@pytest.mark.parametrize(
    "text",
    [
        "## Booking\n\n1. Potters can book.\n2. Potters can cancel.\n3. Owners can close a day.",
        "If the first firing fails, then the deposit is returned.",
        "Rename the levels: low → bisque, high → glaze",
        "优先显示空闲窑炉，再显示其他窑炉。",
    ],
)
def test_no_flow_is_made_from_what_is_no_sequence(text):
    assert flows_of(text) == {}


def test_a_screen_is_drawn_where_a_page_is_named_and_filled():
    assert screens_of("The kiln page shows the temperature, the owner and the next slot.") == {
        "Kiln page": ("the temperature", "the owner", "the next slot")
    }
    assert screens_of("## 窑炉详情\n\n该页面展示：\n\n- 温度\n- 使用人\n") == {"窑炉详情": ("温度", "使用人")}


@pytest.mark.parametrize(
    "text", ["Potters can add and list glazes.", "The kiln page shows no price and no owner.", "The page has a, b."]
)
def test_no_screen_is_guessed(text):
    assert screens_of(text) == {}


def test_routes_and_commands_are_only_those_written():
    text = "Forget a glaze. GET /kilns/{id} gives a kiln. Never offer DELETE /kilns. Run `kiln fire --cone N`."
    outline = outline_of(text)
    found = [(kind, element.label) for kind, element in views.operations(outline, outline.requirements)]
    assert found == [("api", "GET /kilns/{id}"), ("cli", "kiln fire --cone N")]


def test_a_product_with_no_screen_has_a_view_of_its_commands():
    assert [view.kind for view in views_of(brief_of("Build a CLI tool called tidy."), ["Files"])] == ["cli"]
    assert [view.kind for view in views_of(brief_of("Potters can book a kiln."), ["Kilns"])] == ["screen"]


def test_personas_are_those_that_the_text_names():
    described = background.personas(outline_of("- Potter: fires weekly.\n- Age: 34", role="persona"))
    assert [(persona.name, persona.description) for persona in described] == [("Potter", "fires weekly.")]
    (acting,) = background.personas(outline_of("Owners can close a day. An owner can add a kiln. Kilns cool slowly."))
    assert [need.text for need in acting.needs] == ["Owners can close a day", "An owner can add a kiln"]


def test_terms_are_those_that_the_text_defines():
    outline = outline_of("- Bisque: a first firing.\n- Use the RTD and a kiln control unit (KCU).", role="term")
    assert {term.name: term.definition for term in background.terms(outline)} == {
        "Bisque": "a first firing.",
        "KCU": "kiln control unit",
    }


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("A search must not take more than 2 seconds.", ["not take more than 2 seconds"]),
        ("The site serves 500 concurrent users.", ["500 concurrent users"]),
        ("页面加载时间不超过 3 秒。", ["不超过 3 秒"]),
        ("It runs on Vue 3.", []),
    ],
)
def test_a_metric_quotes_its_clause_and_its_amount(text, targets):
    found = list(metrics.metrics(outline_of(text, kind="non_functional")))
    assert [metric.target for metric in found] == targets
    assert all(metric.name == text[:-1] and not metric.method for metric in found)


def test_what_the_engine_is_unsure_of_is_in_no_chapter():
    outline = outline_of("Halve the queue. Reach 90% use.", role="goal", unsure=[2])
    assert [goal.text for goal in background.goals(outline)] == ["Halve the queue."]
    assert not list(metrics.metrics(outline))


def test_a_goal_keeps_the_words_that_lead_in_to_it():
    (goal,) = background.goals(outline_of("We do not aim to:\n\n- sell clay", role="goal"))
    assert goal.text == "We do not aim to: sell clay"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("# PRD: Kiln Share (draft)\n\nPotters can book.", "Kiln Share"),
        ("# Special Glazes\n\nPotters can book.", "Special Glazes"),
        ("# 需求规格说明书\n\n项目名称：窑炉共享", "窑炉共享"),
        ("We need a kiln booking app for the studio.", "Kiln booking app"),
        ("We do not need a mobile app. Potters can book a kiln.", "New product"),
    ],
)
def test_the_products_title_is_quoted(text, title):
    brief = brief_of(text)
    assert product.title_of(brief, next((said for said in brief.statements if said.form == "heading"), None)) == title


def test_the_summary_is_a_sentence_of_the_brief_or_nothing():
    assert product.summary_of(brief_of("Hello. Ember is a kiln booking app.")) == "Ember is a kiln booking app."
    assert product.summary_of(brief_of("Potters can book. Owners can close a day.")) == ""
