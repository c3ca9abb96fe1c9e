import pytest

from devloop.text.language import detect_language, width


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Create a snake game.", "en"),
        ("做一个 TODO API 加 Vue 前端", "zh"),
        ("Customers in Beijing can pay with WeChat (微信) or with a card.", "en"),
        ("支持导出。\n```\nconst rows = await fetch(url).then(toJson).then(render)\n```", "zh"),
        ("", "en"),
    ],
)
def test_the_prose_decides_the_language(text, language):
    assert detect_language(text) == language


def test_a_chinese_character_is_two_columns_wide():
    assert width("导出 CSV") == 8
