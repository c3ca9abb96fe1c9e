from hypothesis import given
from hypothesis import strategies as st

from devloop.text.amounts import amounts_in, lost_details, written_in

NUMBERS = st.integers(2, 999)
SENTENCES = st.sampled_from(
    [
        *("Sessions last {} days.", "A page loads within {} seconds.", "A class has at most {} places."),
        *("A file may be {} MB.", "The fee is ${}.", "订单保留 {} 天。", "每人最多借{}本书。"),
    ]
)


@given(SENTENCES, st.lists(NUMBERS, min_size=2, max_size=2, unique=True))
def test_a_changed_amount_is_found_where_it_still_stands_and_nowhere_else(sentence, numbers):
    old, new = map(sentence.format, numbers)

    lost = lost_details([old], [new])

    (written,) = written_in([new, old], lost)
    assert (str(numbers[0]) in written, written in old, written_in([new], lost)) == (True, True, [])


@given(st.lists(st.builds(str.format, SENTENCES, NUMBERS), max_size=6), st.data())
def test_an_amount_that_any_text_still_has_is_not_lost(texts, data):
    assert lost_details(texts, data.draw(st.permutations(texts))) == set()
    assert lost_details(texts, []) == amounts_in(*texts).keys()


@given(NUMBERS)
def test_the_same_number_of_another_thing_is_another_amount(number):
    lost = lost_details([f"A class has {number} seats."], [f"A review has {number} stars.", f"It takes {number} days."])

    assert written_in([f"The {number} seats are free."], lost) != []
    assert written_in([f"It gets {number} stars in {number} days."], lost) == []


def test_a_small_chinese_count_of_another_thing_is_another_amount():
    lost = lost_details(["统计分两个维度。", "每人限借3本。"], [])

    assert written_in(["为两人开设两个账户，登录3次。"], lost) == []
    assert written_in(["按两个维度统计，已借三本书。"], lost) == ["两个", "三本"]


@given(st.integers(2, 30))
def test_an_amount_is_the_same_in_another_unit(days):
    assert written_in([f"After {days * 24} hours."], lost_details([f"It lasts {days} days."], [])) != []


@given(st.text(st.sampled_from("0123456789 .,-%$天个İßﬁ１daysevn"), max_size=30) | st.text(max_size=30))
def test_whatever_is_found_was_written_so(text):
    assert all(written and written in text for written in amounts_in(text).values())


def test_a_day_of_the_month_is_no_length_of_time():
    assert written_in(["9月2日占琴。"], lost_details(["保留两天。"], [])) == []
    assert written_in(["每月2日结算。"], lost_details(["每月2日出账。"], ["每月5日出账。"])) == ["2日"]
