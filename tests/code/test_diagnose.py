import json
import random
import tomllib
from pathlib import Path

import pytest

from devloop.project.errors import Invalid
from devloop_indexer.code.diagnosis.diagnose import diagnose
from tests.support.repos import Repo

OUTPUTS = Path(__file__).with_name("failures")
SHOP = tomllib.loads((OUTPUTS / "shop.toml").read_text(encoding="utf-8"))
STOCK = "api/src/main/java/com/shop/Stock.java"
PYTEST = ["shop/refunds.py:6", "shop/refunds.py:6", "imports shop/refunds.py"]
COUPON = ["web/src/coupon.ts:3", "imports web/src/coupon.ts"]
PRINTED = {
    "pytest-auto.txt": PYTEST,
    "pytest-collect.txt": ["shop/refunds.py:18"],
    "jest.txt": ["web/src/cart.js:2", "imports web/src/cart.js"],
    "jest-load.txt": ["web/src/cart.js:8"],
    "vitest.txt": COUPON,
    "playwright.txt": COUPON,
    "junit.txt": [f"{STOCK}:13", f"imports {STOCK}"],
    "go-v.txt": ["imports ship/rates/rates.go", "ship/rates/rates.go:4"],
    "crash-python.txt": ["shop/refunds.py:6"],
    "crash-node.txt": ["web/src/cart.js:2"],
}
REPORTS = {
    "pytest.xml": PYTEST,
    "vitest.xml": COUPON,
    "vitest.json": COUPON,
    "playwright.json": COUPON,
    "junit.xml": [f"imports {STOCK}", f"{STOCK}:13"],
}
SETTINGS = {
    "colours": lambda line: f"\x1b[31m{line}\x1b[0m",
    "github": lambda line: f"test\tRun tests\t2026-03-01T10:00:00.1234567Z {line}",
    "jenkins": lambda line: f"[2026-03-01T10:00:00.123Z] {line}",
    "compose": lambda line: f"web-1  | {line}",
    "container": lambda line: line.replace("/home/ci/shop/web", "/app"),
    "windows": lambda line: (
        (line if "java" in line or "Test" in line else line.replace("/", "\\")).replace("\\home", "C:") + "\r"
    ),
    "web page": lambda line: line.replace(" ", "\xa0"),
}


def output(name):
    return (OUTPUTS / name).read_text(encoding="utf-8")


def verdicts(analysis, text):
    return [
        f"{one.blamed.path}:{one.blamed.line}" if one.blamed else f"imports {' '.join(one.test_imports)}"
        for one in diagnose(analysis, text).failures
    ]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    namesakes = {"json/decoder.py": "", "testing/testing.go": "package testing\n", "legacy/cart.js": "", "index.js": ""}
    return Repo(tmp_path_factory.mktemp("diagnose") / "shop", SHOP | namesakes, git=False).analyze()


@pytest.mark.parametrize(("name", "expected"), (PRINTED | REPORTS).items())
def test_the_source_frame_is_blamed_or_the_tests_imports_are_named(shop, name, expected):
    assert verdicts(shop, output(name)) == expected


@pytest.mark.parametrize("setting", SETTINGS)
def test_where_the_tests_ran_changes_no_verdict(shop, setting):
    moved = {name: "\n".join(map(SETTINGS[setting], output(name).split("\n"))) for name in PRINTED}
    assert {name: verdicts(shop, text) for name, text in moved.items()} == PRINTED


def test_a_failure_has_its_test_its_message_and_its_code(shop):
    _, chained, asserted = diagnose(shop, output("pytest-auto.txt")).failures
    assert (chained.test, chained.message) == ("TestRefund.test_policy[x - y]", "RuntimeError: no refund policy")
    assert (chained.blamed.function, chained.blamed.code) == (
        "refund_window",
        'return json.loads(order["policy"])["days"]',
    )
    assert asserted.test_file == "tests/test_refunds.py"
    assert asserted.note.startswith("Only test code")


def test_what_a_test_printed_is_not_its_stack(shop):
    printed = "--- Captured stdout call ---\n  ● other\nshop/refunds.py:17: in fee\n--- generated xml"
    assert verdicts(shop, output("pytest-auto.txt").replace("--- generated xml", printed)) == PYTEST


def test_a_library_is_not_blamed_but_an_installed_copy_of_the_project_is(shop):
    trace = 'Traceback (most recent call last):\n  File "/v/lib/python3.12/site-packages/{}", line 6, in f\nKeyError: 1'
    assert verdicts(shop, trace.format("shop/refunds.py")) == ["shop/refunds.py:6"]
    (foreign,) = diagnose(shop, trace.format("stripe/refunds.py")).failures
    assert (foreign.blamed, foreign.message) == (None, "KeyError: 1")
    assert verdicts(shop, "Error: x\n    at f (/app/node_modules/left/index.js:1:1)") == ["imports "]


def test_maven_and_gradle_name_their_failures(shop):
    frames = "java.lang.Error: x\n\tat app//com.shop.Stock.parse(Stock.java:13)\n\tat org.other.Stock.a(Stock.java:2)"
    for heading in ("[ERROR] StockTest.a -- Time elapsed: 0.1 s <<< ERROR!", "StockTest > a() FAILED"):
        (failure,) = diagnose(shop, f"{heading}\n{frames}").failures
        assert failure.test.startswith("StockTest")
        assert [(frame.path, frame.line) for frame in failure.frames] == [(STOCK, 13)]


def test_a_test_that_passed_on_retry_is_no_failure(shop):
    text = output("playwright.txt")
    last = text.rindex("    [chromium] › e2e/checkout.spec.ts:8:3")
    assert verdicts(shop, f"{text[:last]}  1 flaky\n{text[last:]}") == COUPON[:1]


def test_changes_to_the_line_come_first_and_lead_to_requirements(tmp_path):
    repo, source = Repo(tmp_path / "shop", SHOP), SHOP["shop/refunds.py"]
    repo.commit("Read the policy for R-007", {"shop/refunds.py": (source := source.replace('"days"', '"window"'))})
    for fee in (3, 4, 5):
        repo.commit(f"Fee {fee}", {"shop/refunds.py": source.replace("* 2", f"* {fee}")})
    repo.write({"shop/refunds.py": source.replace("Days in", "Hours in").replace("* 2", "* 5")})
    texts = {"R-001": "Refunds are allowed in a window of 7 days.", "R-002": "Users log in.", "R-007": "政策可配置"}
    held = [{"id": key, "text": text} for key, text in texts.items()]
    units = [{"id": "U-001", "title": "Refunds", "contract": {"goal": "Refund orders.", "requirements": held}}]
    (tmp_path / "units.json").write_text(json.dumps({"units": units}))

    failure = repo.json("diagnose", "-", "--project", tmp_path, stdin=output("pytest-auto.txt"))["failures"][0]

    changes = [(each["touches"], each["subject"]) for each in failure["changes"]]
    assert changes[:3] == [("line", "Read the policy for R-007"), ("function", ""), ("file", "Fee 5")]
    assert [each["id"] for each in failure["requirements"]] == ["R-007", "R-001"]
    assert "shop/refunds.py, this function: not committed" in repo.run("diagnose", OUTPUTS / "pytest.xml").stdout


def test_a_run_that_passed_has_no_failures(shop):
    for text in ("==== 4 passed in 0.1s ====", '<testsuite><testcase name="a"/></testsuite>', '{"testResults": []}'):
        assert diagnose(shop, text).failures == ()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("Dear team,", "no test result"),
        ("Tests: 2 failed, 1 passed", "2 failed"),
        ('{"numTotalTests": 3, "testResults": [{', "cannot be read"),
        ("<testsuite><testcase>", "cannot be read"),
        ('<?xml version="1.0"?><project/>', "no testsuite"),
        (
            '<?xml version="1.0"?>\n<!DOCTYPE a [<!ENTITY b "c"><!ENTITY d "&b;&b;">]><testsuite>&d;</testsuite>',
            "DOCTYPE",
        ),
        ('<!-- x --><!DOCTYPE a [<!ENTITY b SYSTEM "shop.toml">]><testsuite>&b;</testsuite>', "cannot be read"),
    ],
)
def test_output_that_says_nothing_is_refused_and_never_passes(shop, text, cause):
    with pytest.raises(Invalid, match=cause):
        diagnose(shop, text)


def test_damaged_output_gives_a_refusal_or_frames_of_the_repository(shop):
    chance, blamed = random.Random(1), set()
    texts = [output(name) for name in PRINTED | REPORTS]
    for _ in range(300):
        one, other = chance.sample(texts, 2)
        try:
            found = diagnose(shop, one[: chance.randrange(len(one))] + other[chance.randrange(len(other)) :])
        except Invalid:
            continue
        blamed |= {each.blamed.path for each in found.failures if each.blamed}
    assert blamed
    assert not any(shop.files[path].is_test for path in blamed)
