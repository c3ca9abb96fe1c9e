"""None of these sentences is in the training data."""

import pytest

from tests.pm.rules.drafted import Drafted

NEEDS = "Members can book a chair.\nMembers can cancel a booking.\n{}\nStaff can block a day."


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("token 自动刷新 ≤ 5s", "non_functional"),
        ("Thumbnails ≤ 2s", "non_functional"),
        ("简单 Vue 前端", "constraint"),
        ("禁止向第三方出售数据", "constraint"),
        ("The timer rings twice.", "functional"),
    ],
)
def test_a_terse_or_plain_sentence_has_its_kind(text, kind):
    assert Drafted(text).kinds == [kind]


@pytest.mark.parametrize(
    "anecdote", ["Last week two regulars turned up for the same slot.", "Yesterday a stylist lost three bookings."]
)
def test_an_anecdote_among_needs_orders_no_work(anecdote):
    assert anecdote not in Drafted(NEEDS.format(anecdote)).texts


def test_a_loose_brief_keeps_a_clear_need_under_any_heading():
    need = "Each booking is confirmed by a text message."
    assert need in Drafted(f"# Salon\n## Goals\n{need}\n## Other\nMembers can book a chair.").texts


def test_a_sentence_that_elaborates_a_quality_is_no_function():
    drafted = Drafted("The stock report must load within 3 seconds. The report is returned 95% of the time.")
    assert "functional" not in drafted.kinds
