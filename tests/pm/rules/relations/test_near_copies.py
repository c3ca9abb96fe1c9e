"""A requirement that is restated with one detail changed is a proposed edit, and never a repeat."""

import random

import pytest

from devloop_pm.rules.relations.near_copies import nearness


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Guests can book a type A room.", "Guests can book a type I room."),
        ("Tenants can pay the rent by card.", "Tenants can pay the rent by bank transfer."),
        ("The warden unlocks the gate each morning.", "The gardener unlocks the gate each morning."),
        ("Clerks can print the customs permit 1.", "Clerks can print the customs permit 2."),
        ("I want to sort the library warranty list by date.", "I want to sort the library voucher list by date."),
        ("用户可以导出报表17。", "用户可以导出报表18。"),
        ("我希望按截止日期对快递订单排序。", "我希望按截止日期对快递预约单排序。"),
        ("教材由图书馆统一发放。", "教材由班主任统一发放。"),
    ],
)
def test_a_near_copy_is_an_edit_that_can_also_be_kept_beside_the_original(judge, old, new):
    (relation,) = judge.feedback(new, "Guides can publish a route.", old)

    assert (relation.relation, relation.earlier) == ("conflict", [old])
    assert [(reading.retires, reading.text) for reading in relation.readings] == [([], new)]


@pytest.mark.parametrize(
    "new",
    [
        "Members can delete a note in a folder.",
        "Members can create a note in a folder too.",
        "Members can delete a note in 30 days.",
        "Members can also create a note in a binder.",
    ],
)
def test_another_act_or_an_addition_is_no_near_copy(new):
    assert not nearness(new, "Members can create a note in a folder.")


def test_no_text_is_a_near_copy_of_itself_or_of_one_with_other_words():
    dice, words = random.Random(16), [f"{a}{b}{c}" for a in "bdfg" for b in ("al", "om", "ur") for c in "kpt"]
    for _ in range(200):
        chosen = dice.sample(words, 14)
        text, other = " ".join(chosen[:7]), " ".join(chosen[7:])
        place = dice.randrange(7)
        edited = " ".join([*chosen[:place], chosen[7], *chosen[place + 1 : 7]])

        assert (nearness(text, text), nearness(text, other), nearness(edited, text) > 0) == (0, 0, True)
