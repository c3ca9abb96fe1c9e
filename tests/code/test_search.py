import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from devloop.project.errors import Invalid
from devloop_indexer.code.project_files import read_glossary
from devloop_indexer.code.search import search
from devloop_indexer.code.search.index import FOLDER
from devloop_indexer.code.search.messages import messages
from tests.support.repos import Repo

SHOP = {
    "src/people.ts": """
        import { get } from './http'

        export function userPhoneSearch(phone: string) {
          return get(phone)
        }
    """,
    "src/http.ts": "// 请求失败时自动重试\nexport function get(url: string) {}",
    "src/user-phone-search.css": ".box { color: red }",
    "api/lookup.py": "def user_phone_search():\n    pass",
    "api/billing.py": "def refund_invoice(user):\n    pass",
}


@pytest.fixture
def shop(tmp_path):
    return Repo(tmp_path / "shop", SHOP, git=False)


def found(repo, text, **options):
    return [hit.path for hit in search(repo.analyze(), text, **options)]


def test_every_spelling_of_a_name_finds_every_other(shop):
    answers = [found(shop, text) for text in ("userPhoneSearch", "user-phone-search", "USER_PHONE_SEARCH")]
    assert answers[0] == answers[1] == answers[2]
    assert set(answers[0][:3]) == {"src/people.ts", "src/user-phone-search.css", "api/lookup.py"}


def test_a_hit_shows_the_line_that_declares_the_name(shop):
    hit = next(hit for hit in shop.json("search", "phone", "searches")["hits"] if hit["path"] == "src/people.ts")
    assert (hit["line"], hit["symbol"]) == (3, "userPhoneSearch")
    assert hit["snippet"] == "export function userPhoneSearch(phone: string) {"


def test_chinese_finds_a_chinese_comment(shop):
    [hit] = search(shop.analyze(), "自动重试的逻辑")
    assert (hit.path, hit.why) == ("src/http.ts", "text has 自动重试")


def test_a_glossary_leads_from_chinese_to_english_and_back(shop):
    glossary = {"退款": "refund", "重试": ["retry"]}
    assert found(shop, "申请退款") == []
    [hit] = search(shop.analyze(), "申请退款", glossary=glossary)
    assert (hit.path, hit.why) == ("api/billing.py", "text has 退款 → refund")
    assert found(shop, "retries", glossary=glossary) == ["src/http.ts"]


@pytest.mark.parametrize(
    "catalogue",
    [
        {"locales/zh-CN.json": '{"pay": {"a1": "申请退款"}}', "locales/en.json": '{"pay": {"a1": "Refund"}}'},
        {"src/lang/zh.ts": "export default {\n // a: '别的'\n pay: { refund: `申请退款` } }"},
        {"config/zh.yml": "zh:\n  a1: 申请退款", "config/en.yml": "en:\n  a1: Refund"},
        {"po/zh_CN/app.po": 'msgid "Refund"\nmsgstr ""\n"申请"\n"退款"'},
        {"res/messages_zh_CN.properties": r"a1=\u7533\u8bf7\u9000\u6b3e", "res/messages.properties": "a1 = Refund"},
    ],
    ids=["json", "typescript", "yaml", "gettext", "properties"],
)
def test_translation_files_lead_from_chinese_to_english_code(shop, catalogue):
    assert found(shop, "退款") == []
    shop.write(catalogue)
    assert "api/billing.py" in found(shop, "退款")
    assert "api/billing.py" in found(shop, "买家可以申请退款")


def test_any_text_is_read_as_a_translation_file():
    chance = random.Random(6)
    pieces = [*"{}[]:,\"'`\\\n\t -&*#?=", "a", "退", "\\ud800", "/*", "//", "msgid ", "msgstr ", "\0", "\n  b: "]
    for _ in range(500):
        text = "".join(chance.choices(pieces, k=30))
        for name in ("zh.json", "zh.yml", "zh.po", "zh.properties"):
            assert all(isinstance(value.encode(), bytes) for _, value in messages(name, text))


@pytest.mark.parametrize("text", ["refund AND NOT invoice", 'name:"refund', "-refund", "(refund^9 [a TO *] \\ \udcff"])
def test_query_syntax_is_only_text(shop, text):
    assert found(shop, text)[0] == "api/billing.py"


def test_an_empty_question_is_refused_and_punctuation_finds_nothing(shop):
    with pytest.raises(Invalid, match="empty"):
        found(shop, " ")
    with pytest.raises(Invalid, match="limit"):
        found(shop, "user", limit=0)
    assert found(shop, "*") == []


def test_an_edit_is_indexed_without_reading_the_other_files(shop, monkeypatch):
    found(shop, "refund")
    shop.write({"api/billing.py": "def chargeback(): ...", "api/lookup.py": None})
    analysis, read = shop.analyze(), []
    text = type(analysis).text
    monkeypatch.setattr(type(analysis), "text", lambda self, path: read.append(path) or text(self, path))
    assert search(analysis, "refund lookup") == []
    assert read == ["api/billing.py"]
    assert found(shop, "chargeback") == ["api/billing.py"]


@pytest.mark.parametrize("pattern", ["meta.json", "*.idx", "*.term", "*.fast", "*.fieldnorm", "*.store"])
def test_a_damaged_index_is_rebuilt(shop, pattern):
    found(shop, "refund")
    [file] = (shop.analyze().cache / FOLDER).glob(pattern)
    file.write_bytes(file.read_bytes()[:20])
    assert found(shop, "refund") == ["api/billing.py"]


def test_commands_that_start_together_all_answer(shop):
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: shop.json("search", "refund"), range(4)))
    assert [[hit["path"] for hit in answer["hits"]] for answer in answers] == [["api/billing.py"]] * 4


def test_the_commands_load_nothing_slow(shop):
    script = (
        "import sys, devloop_cli.app, devloop_cli.code.tests, devloop_cli.code.search as command;"
        "command.search('重试'); print(*sys.modules)"
    )
    environment = {"XDG_CACHE_HOME": str(shop.cache)}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=shop.root, env=environment, text=True)
    assert "src/http.ts" in printed
    assert not {"pydantic", "nats", "litestar", "rich", "asyncio", "rjieba"} & set(printed.split())


def test_a_glossary_file_is_lines_or_json(tmp_path):
    file, expected = tmp_path / "terms", {"手机号": ["phone", "mobile"]}
    for text in ("\ufeff# Terms\r\n- 手机号：phone，mobile\r\n", json.dumps(expected)):
        file.write_text(text)
        assert read_glossary(file) == expected
    file.write_text("a = b\n手机号")
    with pytest.raises(Invalid, match="Line 2"):
        read_glossary(file)


def test_a_snippet_shows_no_credential(tmp_path):
    files = {
        "config/secrets.yaml": "stripe: hunter2",
        "settings.py": 'DEBUG = 1\n\nSTRIPE_PASSWORD = "hunter2"\nPORT = 1',
        "notes.txt": "-----BEGIN PRIVATE KEY-----\na\nb\nstripe+hunter2\n-----END PRIVATE KEY-----",
    }
    hits = Repo(tmp_path / "shop", files).json("search", "stripe")["hits"]
    assert {hit["path"]: hit["snippet"] for hit in hits} == {
        "config/secrets.yaml": "",
        "settings.py": 'STRIPE_PASSWORD = "[redacted]"',
        "notes.txt": "",
    }
