import pytest
from hypothesis import given
from hypothesis import strategies as st

from devloop.text.quantities import find_quantities, fold


def amounts(text: str) -> list[tuple[float, str]]:
    return [(quantity.value, quantity.dimension) for quantity in find_quantities(text)]


def in_chinese(number: int) -> str:
    written = ""
    for digit, scale in zip(f"{number:04}", ["千", "百", "十", ""], strict=True):
        written += "零一二三四五六七八九"[int(digit)] + (scale if digit != "0" else "")
    return written.strip("零").replace("零零", "零")


@pytest.mark.parametrize(
    ("text", "value", "dimension"),
    [
        ("1.5s", 1.5, "time"),
        ("half an hour", 1800, "time"),
        ("a 15-minute slot", 900, "time"),
        ("７天", 7 * 86400, "time"),
        ("every 5 minutes", 300, "period"),
        ("每天", 86400, "period"),
        ("twenty-five files", 25, "number"),
        ("two hundred fifty", 250, "number"),
        ("10k", 10_000, "number"),
        ("最多三层", 3, "count"),
        ("$1,200.50", 1200.5, "money"),
        ("一百五元", 150, "money"),
        ("10 万元", 100_000, "money"),
        ("百分之二十", 20, "share"),
        ("20M", 20 * 1024**2, "size"),
        ("below -18°C", -18, "degrees"),
        ("2:30 pm", 14 * 60 + 30, "clock"),
        ("下午 3 点", 15 * 60, "clock"),
    ],
)
def test_an_amount_is_read_in_its_base_unit(text, value, dimension):
    assert amounts(text) == [(value, dimension)]


@pytest.mark.parametrize("text", ["OAuth2 on S3", "someone often", "统一登录", "第三方", "百度地图", "v1.2.3"])
def test_a_name_is_not_an_amount(text):
    assert amounts(text) == []


@given(st.integers(1, 100_000))
def test_units_of_one_dimension_convert(number):
    assert amounts(f"{number} seconds") == amounts(f"{number * 1000:,} ms")
    assert amounts(f"{number} weeks") == amounts(f"{number * 7}天")
    assert amounts(f"{number} years") == amounts(f"{number * 12} 个月")


@given(st.integers(1, 9999))
def test_chinese_numerals_equal_their_digits(number):
    assert amounts(f"{in_chinese(number)}次") == [(number, "count")]


@given(st.text() | st.text("0123456789.,:-$ smhk每十百万半天点İ٣"))
def test_spans_lie_in_the_text_in_order(text):
    edges = [edge for quantity in find_quantities(text) for edge in (quantity.start, quantity.end)]
    assert len(fold(text)) == len(text)
    assert [*edges, len(text)] == sorted([*edges, len(text)])
