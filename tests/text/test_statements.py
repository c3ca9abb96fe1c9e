import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from devloop.text.statements import split_statements

PIECES = [
    *[
        "# ",
        "## ",
        "- ",
        "* ",
        "  ",
        "1. ",
        "2.1 ",
        "（1）",
        "一、",
        "> ",
        "```",
        "|",
        "|---|",
        "**",
        "`",
        "---",
        "![a](b)",
    ],
    *[
        "\n",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        "\t",
        "\ufeff",
        "\u2028",
        "\x0c",
        "\0",
        ". ",
        "。",
        ":",
        "：",
        "?",
        "(",
        ")",
        "\\",
    ],
    *["Users can pay", "e.g.", "Orders", "and", "3.5", "用户可以下单", "如下"],
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join)


def said(text):
    return [one.text for one in split_statements(text)]


def parents(text):
    statements = split_statements(text)
    return {one.text: statements[one.parent - 1].text for one in statements if one.parent}


@seed(7)
@settings(max_examples=400, deadline=None, database=None)
@given(texts)
def test_every_word_is_in_exactly_one_statement(text):
    position = 0
    for number, one in enumerate(split_statements(text), 1):
        assert one.number == number
        assert position <= one.start < one.end <= len(text)
        assert not any(map(str.isalnum, text[position : one.start]))
        assert one.text.strip()
        assert one.parent is None or one.parent < number
        position = one.end
    assert not any(map(str.isalnum, text[position:]))


def test_sentences_end_at_stops_but_not_inside_abbreviations_or_numbers():
    assert said("Use a cache, e.g. Redis 7.2. It must be warm! 用户可以下单。支持退款。") == [
        "Use a cache, e.g. Redis 7.2.",
        "It must be warm!",
        "用户可以下单。",
        "支持退款。",
    ]


def test_wrapped_lines_are_joined_and_separate_lines_are_not():
    assert said("Guests can reserve a table for up to eight people and\nchoose a seat.") == [
        "Guests can reserve a table for up to eight people and choose a seat."
    ]
    assert said("Dark mode\nCSV export") == ["Dark mode", "CSV export"]


@pytest.mark.parametrize("marker", ["- ", "* ", "+ ", "• ", "1. ", "1) ", "1.) ", "（1）", "①", "- [ ] "])
def test_a_list_marker_is_no_part_of_the_text(marker):
    assert said(f"{marker}Guests can pay.\n{marker}Hosts can refund.") == ["Guests can pay.", "Hosts can refund."]


def test_a_byte_order_mark_and_windows_line_ends_change_nothing():
    text = "# Shop\n\nThe cart shows:\n- Name\n- Price\n\n| A | B |\n|---|---|\n| x | y |\n"
    for typed in ("\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", "\r")):
        assert (said(typed), parents(typed)) == (said(text), parents(text))


def test_a_statement_stands_under_its_heading_lead_in_or_outer_item():
    assert parents("# Shop\n\nThe cart shows:\n- Items\n  - Price\n- Total") == {
        "The cart shows:": "Shop",
        "Items": "The cart shows:",
        "Price": "Items",
        "Total": "The cart shows:",
    }


def test_each_lone_bullet_is_a_caption_for_the_paragraph_after_it():
    assert parents("- 签到\n\n每天可以签到一次。\n\n- 抽奖\n\n积分可以抽奖。") == {
        "每天可以签到一次。": "签到",
        "积分可以抽奖。": "抽奖",
    }


def test_a_numbered_item_is_a_sibling_of_the_numbered_heading_before_it():
    found = parents("一、功能\n1. 入库\n（1）可以扫码。\n2. 预警：库存不足时通知。")
    assert found["预警：库存不足时通知。"] == "功能"


def test_a_row_keeps_its_empty_cells_and_stands_under_the_header():
    assert parents("| A | B | C |\n|---|---|---|\n| x | | z |") == {"x |  | z": "A | B | C"}


def test_code_is_one_statement_and_markup_is_dropped_elsewhere():
    statements = split_statements("Run **`make`** first.\n\n```sh\n# not a heading\nmake. Then\n```")
    assert [(one.form, one.text) for one in statements] == [
        ("sentence", "Run make first."),
        ("code", "# not a heading\nmake. Then"),
    ]


def test_a_leader_is_noise():
    assert [one.text for one in split_statements("Menus -------- weekly")] == ["Menus weekly"]


@pytest.mark.parametrize(
    "openings", [("[09:59] Ann:", "[10:02] Ann:"), ("Ann:", "Bo Lee:"), ("9:59 Ann:", "10:02 Bo:"), ("Ann:", "阿芳：")]
)
def test_the_messages_of_a_pasted_chat_stay_apart(openings):
    first, second = openings
    lines = [f"{first} we looked at what the tags would cost us, so forget that", f"{second} only I can delete."]

    assert said("\n".join(lines)) == lines


def test_the_lines_of_a_note_stay_apart_however_they_end():
    lines = ["Present: Ann, Bo", "Bo was late, and was spoken to", "Pickups are capped at 12", "Ann orders gloves"]

    assert said("\n".join(lines)) == lines


def test_html_in_a_fence_inside_a_longer_fence_stays_as_typed():
    code = "Add this:\n```jsx\n<h1>Shed</h1>\n```\nThen <p>save</p>."
    assert [said.text for said in split_statements(f"````\n{code}\n````")] == [code]
