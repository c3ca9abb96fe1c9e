import pytest

from devloop_gateway.documents import read_document
from tests.documents.reading import refusal

ENGLISH = "# Café\n\nUsers can’t pay twice.\n\n- A menu shows prices in €."
SIMPLIFIED = "# 记账\n\n用户可以记录每天的支出。\n\n- 管理员可以导出报表。"
TRADITIONAL = "# 記帳\n\n使用者可以記錄每天的支出。\n\n- 管理員可以匯出報表。"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((ENGLISH, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")),
        *((SIMPLIFIED, encoding) for encoding in ("utf-8", "utf-16", "utf-32", "gbk")),
        (SIMPLIFIED + "𠮷", "gb18030"),
        (TRADITIONAL, "big5"),
    ],
)
def test_any_editor_gives_the_same_text(text, encoding, line_end):
    assert read_document("BRIEF.MD", text.replace("\n", line_end).encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("做一个记账应用", "gbk"),
        ("用户可以登录。", "gbk"),
        ("做一個記帳應用", "big5"),
        ("The user’s cart", "cp1252"),
        ("Größe ändern", "cp1252"),
    ],
)
def test_one_short_line_is_enough_to_tell_the_encoding(text, encoding):
    assert read_document("brief.txt", text.encode(encoding)) == text


def test_a_charset_that_the_brief_only_mentions_is_not_obeyed():
    text = '页面必须声明 <meta charset="gb2312">，用户可以登录。'
    assert read_document("brief.md", text.encode()) == text


@pytest.mark.parametrize(
    "content",
    [
        "Пользователь может войти в систему.".encode("cp1251"),
        "Users can’t pay twice. ".encode() + "Café owners can.".encode("cp1252"),
        SIMPLIFIED.encode() + "\n用户可以登录。".encode("gbk"),
        ("Users can log in.\n" * 15_000 + "登录").encode("gbk"),
        ("Users can log in.\n" * 1_000 + "Users can’t pay twice.").encode("gbk"),
        "Użytkownik może się zalogować.".encode("cp1250"),
        bytes(range(256)) * 4,
    ],
)
def test_text_that_would_be_garbled_is_refused(content):
    assert "UTF-8" in refusal("brief.txt", content)


@pytest.mark.parametrize("filename", ["brief", "Brief v1.2", "brief.rst"])
def test_a_file_with_no_telling_suffix_is_text(filename):
    assert read_document(filename, b"Users can log in.") == "Users can log in."
