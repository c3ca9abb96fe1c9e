import pytest

from devloop.text.advice import advise


@pytest.mark.parametrize(
    ("text", "weakness", "phrase"),
    [
        ("Search must be Fast.", "unmeasurable", "Fast"),
        ("页面加载要尽量快。", "unmeasurable", "尽量快"),
        ("Import CSV, XML, etc.", "ambiguous", "etc"),
        ("Notify the buyer and/or the seller.", "ambiguous", "and/or"),
        ("The retention period is TBD.", "ambiguous", "TBD"),
        ("失败后适当重试。", "ambiguous", "适当"),
        ("可以设置背景、头像等。", "ambiguous", "等"),
        ("Buyers can pay and sellers must ship.", "compound", "and sellers must"),
        ("买家可以下单，同时卖家必须发货。", "compound", "同时卖家必须"),
    ],
)
def test_a_weakness_comes_with_the_words_that_cause_it(text, weakness, phrase):
    assert [(advice.weakness, advice.phrase) for advice in advise(text, "functional")] == [(weakness, phrase)]


@pytest.mark.parametrize(
    "text",
    [
        "Search must be fast: under 200 ms.",
        "Guests can order breakfast and fetch a key.",
        "Agents can save a quick reply.",
        'The button says "Maybe".',
        "I want to filter orders, so that I can find one quickly and can reorder it.",
        "Users can add, edit and delete notes.",
        "用户可以查看会员等级。",
    ],
)
def test_a_sound_requirement_gets_no_advice(text):
    assert advise(text, "functional") == ()


def test_what_is_out_of_scope_may_be_vague():
    assert advise("Fancy animations, etc.", "out_of_scope") == ()
