"""The failures in a test run's output, whatever its form: text, JSON or JUnit XML."""

import json
import re
from collections.abc import Iterator
from xml.parsers import expat

import msgspec
from msgspec import Struct

from devloop.project.errors import Invalid
from devloop_indexer.code.diagnosis.console import printed_failures
from devloop_indexer.code.diagnosis.traces import Reported, clean_lines, reported

_REMEDY = "Give the whole output of pytest, Jest, Vitest, Playwright, JUnit or go test: text, JSON or JUnit XML."
_PASSED = re.compile(r"\b\d++ (?:passed|tests successful)|^ok\s|^PASS$|^OK\b|Failures: 0, Errors: 0|BUILD SUCCESS")
_FAILED = re.compile(r"\b[1-9]\d*+ (?:tests )?(?:failed|errors?)\b|^FAIL|BUILD FAIL|(?:Failures|Errors): [1-9]")
_JSON_START = re.compile(r'^\{\s*+"(?:num[A-Z]\w++|config|testResults|suites|success)"', re.MULTILINE)


class _Assertion(Struct, rename="camel"):
    status: str
    title: str = ""
    ancestor_titles: list[str] = []
    failure_messages: list[str] | None = None


class _JestFile(Struct, rename="camel"):
    name: str = ""
    status: str = ""
    message: str = ""
    assertion_results: list[_Assertion] = []


class _Location(Struct):
    file: str
    line: int


class _Error(Struct):
    message: str = ""
    stack: str = ""
    location: _Location | None = None

    def text(self) -> str:
        place = f"\n at {self.location.file}:{self.location.line}:1" if self.location else ""
        return (self.stack or self.message) + place


class _Attempt(Struct):
    errors: list[_Error] = []


class _Test(Struct):
    status: str = ""
    results: list[_Attempt] = []


class _Suite(Struct):
    """A Playwright file, `describe` block or spec."""

    title: str = ""
    file: str = ""
    suites: "list[_Suite]" = []
    specs: "list[_Suite]" = []
    tests: list[_Test] = []


class _Report(Struct, rename="camel"):
    test_results: list[_JestFile] | None = None
    suites: list[_Suite] | None = None
    errors: list[_Error] = []


class _GoEvent(Struct, rename="pascal"):
    output: str = ""


def failures_in(output: str) -> list[Reported]:
    """Each once. Output that shows neither a failure nor a pass is refused."""
    output = output.lstrip("\ufeff \t\r\n")
    if output.startswith(("<?xml", "<testsuite", "<!DOCTYPE", "<!--")):
        found = _junit(output)
    elif start := _JSON_START.search(output):
        found = list(_json(output[start.start() :]))
    else:
        found = _printed(_go_output(output) if output.startswith(('{"Time"', '{"Action"', '{"ImportPath"')) else output)
    return list(dict.fromkeys(found))


def _printed(output: str) -> list[Reported]:
    lines = list(clean_lines(output))
    if failures := printed_failures(lines):
        return failures
    if failed := next(filter(_FAILED.search, lines), None):
        raise Invalid(f"The output says {failed.strip()[:100]!r}, and shows no failing test or stack.", remedy=_REMEDY)
    if not any(map(_PASSED.search, lines)):
        raise Invalid(
            "The input holds no test result or stack trace." if lines else "The input is empty.", remedy=_REMEDY
        )
    return []


def _failure(test: str, file: str, text: str, message: str = "") -> Reported:
    return reported(test, file, list(clean_lines(text)), next(clean_lines(message), ""))


def _go_output(output: str) -> str:
    try:
        events = (msgspec.json.decode(line, type=_GoEvent) for line in output.split("\n") if line.startswith("{"))
        return "".join(event.output for event in events)
    except (ValueError, RecursionError) as error:
        raise Invalid(f"The output of go test -json cannot be read: {error}.", remedy=_REMEDY) from None


def _json(output: str) -> Iterator[Reported]:
    try:
        # npm and the runner itself print more after the report.
        report = msgspec.convert(json.JSONDecoder().raw_decode(output)[0], _Report)
    except (ValueError, RecursionError) as error:
        raise Invalid(f"The JSON report cannot be read: {error}.", remedy=_REMEDY) from None
    if report.test_results is None and report.suites is None:
        raise Invalid("The JSON has neither `testResults` nor `suites`.", remedy=_REMEDY)
    for file in report.test_results or ():
        failed = [each for each in file.assertion_results if each.status == "failed"]
        for each in failed:
            name = " › ".join([*each.ancestor_titles, each.title])
            yield _failure(name, file.name, "\n".join(each.failure_messages or ()))
        if file.status == "failed" and not failed:
            yield _failure(
                "Test suite failed to run", file.name, file.message.replace("● Test suite failed to run", "")
            )
    for suite in report.suites or ():
        yield from _playwright(suite, ())
    yield from (_failure("", "", error.text()) for error in report.errors)


def _playwright(suite: _Suite, titles: tuple[str, ...]) -> Iterator[Reported]:
    for test in suite.tests:
        if test.status == "unexpected":
            errors = test.results[-1].errors if test.results else []
            yield _failure(" › ".join(titles), suite.file, "\n".join(error.text() for error in errors))
    for inner in (*suite.specs, *suite.suites):
        yield from _playwright(inner, (*titles, inner.title))


def _junit(output: str) -> list[Reported]:
    failures: list[Reported] = []
    case: dict[str, str] = {}
    fault: dict[str, str] = {}
    text: list[str] = []
    seen: set[str] = set()

    def refuse(*_: object) -> None:
        raise Invalid("The XML has a DOCTYPE, which no JUnit report needs.", remedy="Remove it, with its entities.")

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal case, fault
        seen.add(name)
        if name == "testcase":
            case = attributes
        elif name in ("failure", "error"):
            fault = attributes
            text.clear()
            parser.CharacterDataHandler = text.append

    def end(name: str) -> None:
        if name in ("failure", "error"):
            parser.CharacterDataHandler = None
            suite, test = case.get("classname", ""), case.get("name", "")
            is_file = bool(re.search(r"\.[cm]?[jt]sx?$", suite))
            title = test if is_file or suite in test else f"{suite}.{test}"
            file = case.get("file") or (suite if is_file else "")
            failures.append(_failure(title, file, "".join(text), fault.get("message", "")))

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler, parser.StartElementHandler, parser.EndElementHandler = refuse, start, end
    # Runners write colour codes that XML forbids, and `cat *.xml` joins several documents.
    body = re.sub(r"<\?xml[^<>]*+>|[\x00-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\ud800-\udfff]", "", output)
    body = body.replace("\x1b", "␛").replace("&#27;", "␛")
    try:
        parser.Parse(body if body.lstrip().startswith("<!DOCTYPE") else f"<all>{body}</all>", True)
    except expat.ExpatError as error:
        raise Invalid(f"The XML report cannot be read: {error}.", remedy=_REMEDY) from None
    if seen.isdisjoint({"testsuites", "testsuite", "testcase"}):
        raise Invalid("The XML has no testsuite, so it is no JUnit report.", remedy=_REMEDY)
    return failures
