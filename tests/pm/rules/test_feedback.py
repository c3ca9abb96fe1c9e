import pytest

from tests.pm.rules.drafted import Drafted

CLUB = Drafted("- Paddlers can rent a kayak.\n- A kayak is held for 20 minutes.\n- Guides can publish a route.")


@pytest.mark.parametrize(
    "text",
    [
        "Could the route page show the distance?",
        "下雨天经常忘带雨具，能不能加个天气提醒？",
    ],
)
def test_a_wish_stays_with_the_story_around_it(text):
    assert Drafted(text, after=CLUB).texts == [text]


def test_a_wish_with_a_subject_of_its_own_stands_alone():
    texts = Drafted("The font is too small. Guides can print a route.", after=CLUB).texts
    assert "Guides can print a route." in texts


@pytest.mark.parametrize("text", ["Paddlers complain that the map is slow.", "Can paddlers rent twice?"])
def test_a_story_or_a_question_alone_asks_for_nothing(text):
    assert Drafted(text, after=CLUB).texts == []


@pytest.mark.parametrize("text", ["Make it better.", "Please improve things a bit", "优化一下", "再做得好看一点"])
def test_vague_words_ask_for_nothing(text):
    assert Drafted(text, after=CLUB).texts == Drafted(text).texts == []


def test_an_exclusion_does_not_take_in_the_wish_after_it():
    drafted = Drafted("Voucher tracking is out of scope. Drop the route.", after=CLUB)

    assert drafted.texts == ["Voucher tracking is out of scope."]
    assert [(edit.operation, edit.target) for edit in drafted.plan.edits] == [("retire", "R-3")]


@pytest.mark.parametrize("text", ["The horn must sound twice.", "A kayak is held for a while."])
def test_a_must_or_the_words_of_a_requirement_are_enough_in_feedback(text):
    assert Drafted(text, after=CLUB).texts == [text]
