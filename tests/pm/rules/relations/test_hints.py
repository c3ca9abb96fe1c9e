import pytest

PRD = {
    "hold": "A kayak is held for 20 minutes.",
    "deposit": "Paddlers must leave a deposit before launching.",
    "tides": "Tide tables come from the harbour office through Tidewise.",
    "routes": "Only guides can publish a river route.",
    "tracks": "Paddlers' tracks must never be sold to sponsors.",
    "map": "The map shows the satellite layer by default.",
    "timer": "The rental timer stops when the kayak reaches a dock.",
    "lockers": "Lockers are assigned automatically.",
    "age": "Paddlers must be at least 14 years old.",
    "waiver": "Waivers are filed on paper only.",
    "forecast": "The home screen has a wind forecast.",
    "jackets": "Life jackets must never be lent out overnight.",
}
HINTS = {
    "a complaint and a number": ("hold", "Holds are too short for people who come by bus, give them 45 minutes."),
    "the old number beside a new one": ("hold", "20 minutes isn't workable, 35 would be."),
    "a word for what is measured": ("age", "Lower the age to 12."),
    "a step let off": ("deposit", "Regulars can launch straight away and settle the deposit afterwards."),
    "a product that no list has": ("tides", "The club now takes its tide tables from Seacast."),
    "other people for an only": ("routes", "Our regulars know the river best, so let them publish routes."),
    "the forbidden act": ("tracks", "A paddle maker wants a deal where we sell last summer's tracks."),
    "another default": ("map", "Default to the chart on the map."),
    "keeping up what is to end": ("timer", "Keep the timer running at the dock."),
    "by hand against automatic": ("lockers", "People should pick lockers themselves."),
    "another way beside the only one": ("waiver", "Take waivers on a tablet as well."),
    "a removal in passing": ("forecast", "The wind forecast is always wrong, so let's just lose it."),
}
LOOK_ALIKES = {
    "the same sentence about something else": "A paddleboard is held for 10 minutes.",
    "a warning of a limit": "Warn paddlers 5 minutes before a held kayak is released.",
    "another act on a guarded thing": "Paddlers can bookmark a river route.",
    "another guarded act": "Only guides can add a kayak.",
    "a change that people may make": "Paddlers can switch the map to full screen.",
    "a ban on a case of its own": "A damaged kayak must not be held.",
    "an addition": "Also put sunset times on the home screen.",
    "a change to something that the PRD lacks": "Shorten the quiz to 5 minutes.",
}


@pytest.mark.parametrize(("key", "feedback"), HINTS.values(), ids=HINTS)
def test_a_hint_at_a_change_is_asked_about(judge, key, feedback):
    assert judge.verdicts(feedback, *PRD.values()) == {"conflict": {PRD[key]}}


@pytest.mark.parametrize("feedback", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_is_left_alone(judge, feedback):
    assert judge.verdicts(feedback, *PRD.values()) == {}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("只有店长可以修改花束价格。", "花艺师也可以改花价。"),
        ("超时取花收取保管费。", "保管费不收了。"),
        ("花店每天 9:00 开门。", "开门改到早上八点。"),
    ],
)
def test_spoken_chinese_is_matched_by_its_characters(judge, old, new):
    assert judge.verdicts(new, old, "顾客可以预订花束。") == {"conflict": {old}}


def test_a_doubt_lets_the_person_keep_both(judge):
    [conflict] = judge.feedback("Keep the timer running at the dock.", *PRD.values())
    assert [way.retires for way in conflict.readings] == [[]]


def test_a_hint_is_not_enough_inside_one_brief(judge):
    assert judge.brief(PRD["timer"], "Keep the timer running at the dock.") == []


def test_a_weekly_and_a_quarterly_thing_are_two_things(judge):
    assert judge.brief("Guides can print the weekly roster.", "Guides can print the quarterly roster.") == []


def test_another_act_on_what_a_ban_protects_is_left_alone(judge):
    ban = "Signed incident sheets must never be edited or deleted."
    assert judge.verdicts("I need to print incident sheets.", ban, *PRD.values()) == {}
