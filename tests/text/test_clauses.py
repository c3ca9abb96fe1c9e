import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from devloop.text.clauses import actor_of, is_whole_clause, split_label, story_parts, title_of
from devloop.text.language import width

ENGLISH = st.lists(st.sampled_from(["members", "who", "borrow", "a", "ladder,", "for", "3", "weekends"]), max_size=30)
CHINESE = st.lists(st.sampled_from(["会员", "借用", "梯子，", "的", "3 天", "周末"]), max_size=30)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Guests cannot book a kiln without a deposit.", "Guests cannot book a kiln without a deposit"),
        ("Potters can book a kiln. It costs 4 euros.", "Potters can book a kiln"),
        ("As a potter, I want to be able to book a kiln, so that I can fire.", "Book a kiln"),
        ("As a potter I don't want to see adverts", "I don't want to see adverts"),
        ("As a potter, I want my bookings listed", "I want my bookings listed"),
        ("作为陶艺师，我希望能够预约窑炉，以便按时烧制。", "预约窑炉"),
        ("游客不能预约窑炉。押金另计。", "游客不能预约窑炉"),
        (
            "If a firing that was booked more than a fortnight ago is still unpaid on its morning, the slot is freed.",
            "If a firing that was booked more than a fortnight ago is still unpaid on its morning, the slot is freed",
        ),
        (
            "Potters can book any kiln in the studio for a whole day, provided that they passed the safety course.",
            "Potters can book any kiln in the studio for a whole day…",
        ),
    ],
)
def test_a_title_is_the_persons_own_clause(text, title):
    assert title_of(text) == title


@seed(15)
@given(st.one_of(st.text(max_size=300), ENGLISH.map(" ".join), CHINESE.map("".join)))
def test_a_title_is_part_of_its_text(text):
    assert title_of(text).removesuffix("…") in text


@seed(15)
@given(ENGLISH, st.sampled_from(["cannot", "never", "don't", "must not", "without"]), ENGLISH)
def test_an_english_title_keeps_its_negation(before, negation, after):
    assert f"{negation} renew" in title_of(" ".join([*before, negation, "renew", *after]))


@seed(15)
@given(CHINESE, st.sampled_from(["不得", "禁止", "无法"]), CHINESE)
def test_a_chinese_title_keeps_its_negation(before, negation, after):
    assert f"{negation}续借" in title_of("".join([*before, negation, "续借", *after]))


@seed(15)
@given(st.one_of(ENGLISH.map(" ".join), CHINESE.map("".join)))
def test_a_title_is_short_and_shows_where_it_was_cut(text):
    title = title_of(text, 40)
    assert width(title) <= 40
    assert title.endswith("…") or title == (text.rstrip(",，") or text)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("As a potter, I want to book a kiln so that I can fire.", ("potter", "book a kiln", "I can fire")),
        ("US-3: As an owner I need a ledger.", ("owner", "I need a ledger", "")),
        ("作为一名店主，我希望导出账本，以便报税。", ("店主", "导出账本", "报税")),
        ("As soon as a kiln cools, its door unlocks.", None),
        ("Potters can book a kiln.", None),
    ],
)
def test_only_a_sentence_written_as_a_story_has_parts(text, parts):
    assert story_parts(text) == parts


def test_a_want_in_other_words_is_a_whole_clause():
    assert is_whole_clause("I need a ledger")
    assert not is_whole_clause("import a ledger")


@pytest.mark.parametrize(
    ("text", "actor"),
    [
        ("Members can book a kiln.", "Members"),
        ("Only a studio manager can close a day.", "studio manager"),
        ("管理员可以关闭窑炉。", "管理员"),
        ("Orders can contain glazes.", ""),
        ("A reminder can be sent.", ""),
        ("The kiln must cool.", ""),
    ],
)
def test_an_actor_is_named_only_where_the_sentence_opens_with_one(text, actor):
    assert actor_of(text) == actor


def test_a_label_is_a_name_and_not_a_clause():
    assert split_label("FR-3: Search: Finds a glaze.") == ("Search", "Finds a glaze.")
    assert split_label("搜索：查找釉料") == ("搜索", "查找釉料")
    assert split_label("Potters can pick: red or blue") == ("", "Potters can pick: red or blue")


@pytest.mark.parametrize("tag", ["#G02# ", "[Menus] ", "[P1][web] ", "US12 ", "#41 ", "【菜单】"])
def test_a_tag_does_not_hide_a_story(tag):
    assert story_parts(f"{tag}As a cook, I want to print a menu.") == ("cook", "print a menu", "")
