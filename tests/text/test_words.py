from devloop.text.word_lists import WordList
from devloop.text.words import search_terms, stem


def test_forms_of_a_word_share_a_stem():
    assert stem("Refunds") == stem("refunded") == "refund"


def test_a_compound_is_found_by_its_parts_and_as_a_whole():
    assert {"login", "page", stem("loginpage")} == set(search_terms("LoginPage"))


def test_chinese_is_cut_into_words():
    assert {"导出", "订单", "csv"} <= set(search_terms("导出订单为CSV"))


def test_a_word_list_matches_in_any_case_and_gives_the_words_as_typed():
    words = WordList(r"sign (in|on), iOS, f\(x\), [(]c[)], 买A股")
    text = "İ Sign In on IOS, by F(x) (C) 买a股"

    assert [found[0] for found in words.find_all(text)] == ["Sign In", "IOS", "F(x)", "(C)", "买a股"]
    assert (words.find(text).span(), words.opens(text), words.after("SIGN ON now")) == ((2, 9), None, "now")
    assert words.without("Use iOS here") == "Use   here"
