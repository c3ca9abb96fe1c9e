import random
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.varied import Backlog
from devloop.text.shortlist import Shortlist, canonical


def shortlist_of(*texts: str) -> Shortlist:
    shortlist = Shortlist()
    for text in texts:
        shortlist.add(text, text)
    return shortlist


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("Drop log in", "Members sign in by email."),
        ("砍掉登录", "Members sign in by email."),
        ("换成 Svelte", "必须使用 Angular"),
    ],
)
def test_synonyms_and_rival_technologies_are_reached(query, wanted):
    shortlist = shortlist_of("Members sign in by email.", "必须使用 Angular", "Invoices are printed.")
    assert shortlist.nearest(query, 5) == [wanted]


def test_a_text_that_shares_only_small_words_is_left_out():
    assert shortlist_of("The system must print a receipt.").nearest("The system must lock a door.", 5) == []


def test_faint_likenesses_fill_a_long_list_only():
    shortlist = shortlist_of("Members renew yearly.", "Invoices are printed.")
    assert shortlist.nearest("Cheaper membership", 40) == ["Members renew yearly."]
    assert shortlist.nearest("Cheaper membership", 5) == []


def test_a_rare_word_outranks_a_common_one():
    shortlist = shortlist_of("Export orders", "Print orders", "Archive orders", "Scan barcodes")
    assert shortlist.nearest("Barcodes on orders", 1) == ["Scan barcodes"]


def test_the_oldest_of_thousands_is_found_though_all_its_words_are_common():
    verbs = ["export", "print", "archive", "approve", "share", "delete", "upload", "sign", "merge", "copy"]
    things = ["orders", "invoices", "quotes", "tickets", "leads", "assets", "parcels", "claims", "loans", "shifts"]
    crowd = [f"Clerks can {verb} {thing} in region {n}." for n, verb, thing in product(range(50), verbs, things)]
    planted = "Only admins can merge loans."
    assert planted in shortlist_of(planted, *crowd).nearest("Anyone can merge loans.", 40)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Export  to CSV.", "export to csv"),
        ("保留７天。", "保留 7 天"),
        ("\ufeffA, b", "a，b!"),
        ("导出\r\nPDF", "导出PDF"),
    ],
)
def test_case_width_spacing_and_end_punctuation_do_not_matter(one, other):
    assert canonical(one) == canonical(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("at -5", "at 5"),
        ("1.5 s", "15 s"),
        ("1, 500", "1,500"),
        ("1 2", "12"),
        ("x > 5", "x >= 5"),
        ("C++", "C#"),
        ("10²", "102"),
        ("now here", "nowhere"),
        ("选项 1、500", "选项 1,500"),
    ],
)
def test_what_changes_the_meaning_is_kept(one, other):
    assert canonical(one) != canonical(other)


@given(st.text(st.characters(min_codepoint=0x20, max_codepoint=0x7E) | st.sampled_from("登录天，。")))
def test_retyping_a_text_leaves_its_canonical_form(text):
    wide = "".join(chr(ord(char) + 0xFEE0) if "!" <= char <= "~" else char for char in text)
    assert canonical(f" {wide.upper().replace(' ', '  ')}。") == canonical(text) == canonical(canonical(text))


@given(st.lists(st.decimals(-999, 999, places=2), min_size=2, max_size=2, unique=True))
def test_different_numbers_never_fold_together(numbers):
    assert canonical(f"Keep it at {numbers[0]}.") != canonical(f"Keep it at {numbers[1]}.")


def test_a_list_that_goes_on_from_an_earlier_one_answers_as_a_fresh_one_does():
    dice, backlog = random.Random(1), Backlog(400)
    pool = [text for _, text in backlog.requirements]
    held = {f"R-{number}": text for number, text in enumerate(pool[:250])}
    for number, text in enumerate(pool[250:280], 250):
        match dice.choice(["add", "add", "add", "reword", "remove"]):
            case "add":
                held[f"R-{number}"] = text
            case "reword":
                held[dice.choice(list(held))] = text
            case "remove":
                del held[dice.choice(list(held))]
        carried, fresh = Shortlist.of(list(held), list(held.values())), Shortlist()
        for pair in held.items():
            fresh.add(*pair)

        for query in (text, dice.choice(pool), "Barcodes print."):
            assert carried.nearest(query, 40) == fresh.nearest(query, 40)
        # What one run adds must not reach the next.
        carried.add("N1", dice.choice(pool))


def test_texts_in_the_same_words_are_found_oldest_first():
    shortlist = shortlist_of("Export to CSV.", "Export to PDF.", "export  to csv")
    assert shortlist.worded_as("EXPORT TO CSV!") == ("Export to CSV.", "export  to csv")
