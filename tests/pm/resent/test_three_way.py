import random

import pytest

from devloop_pm.resent.three_way import merge_lists, merge_words


@pytest.mark.parametrize(
    ("ours", "theirs", "merged"),
    [
        ("Keep a file for 7 working days.", "Keep a file for 10 days", "Keep a file for 10 working days."),
        ("Audit: Keep a file for 7 days.", "Keep each file for 7 days.", "Audit: Keep each file for 7 days."),
        ("Keep a log for 10 days.", "Keep a file for 10 days.", "Keep a log for 10 days."),
        ("Keep a file for 5 days.", "Keep a file for 10 days.", None),
        ("Keep a file for 7 weeks.", "Keep a file for 10 days.", None),
        ("Keep a file for 7.5 days.", "Keep a file for 7 days at most.", "Keep a file for 7.5 days at most."),
        ("Keep a file for 7 days at least.", "Keep a file for 7 days or more.", None),
        ("Keep a file.", "Keep a file for 7 days at most.", None),
    ],
)
def test_changes_of_different_words_are_merged(ours, theirs, merged):
    assert merge_words("Keep a file for 7 days.", ours, theirs) == merged


def test_a_merge_has_every_word_that_either_side_wrote_and_none_that_either_took_out():
    dice, base, merges = random.Random(0), [f"w{letter}" for letter in "abcdefghij"], 0

    def edited(mark):
        words = list(base)
        for count in range(dice.randint(0, 2)):
            start = dice.randrange(len(words))
            words[start : start + dice.randint(0, 2)] = [mark * (count + 1)] * dice.randint(0, 1)
        return words

    for _ in range(500):
        ours, theirs = edited("x"), edited("y")
        merged = merge_words(*map(" ".join, (base, ours, theirs)))
        assert merged == merge_words(*map(" ".join, (base, theirs, ours)))
        assert merged is not None or base not in (ours, theirs)
        if merged is not None:
            merges += base not in (ours, theirs)
            assert set(merged.split()) == ({*ours, *theirs} - set(base)) | (set(ours) & set(theirs))
    assert merges > 50


def test_a_list_keeps_what_we_added_and_loses_what_either_side_took_out():
    assert merge_lists("abc", "bcx", "abY") == ["b", "Y", "x"]
