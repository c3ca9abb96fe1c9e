from devloop.text.words import search_terms, stem


def test_forms_of_a_word_share_a_stem():
    assert stem("Refunds") == stem("refunded") == "refund"


def test_a_compound_is_found_by_its_parts_and_as_a_whole():
    assert {"login", "page", stem("loginpage")} == set(search_terms("LoginPage"))


def test_chinese_is_cut_into_words():
    assert {"导出", "订单", "csv"} <= set(search_terms("导出订单为CSV"))
