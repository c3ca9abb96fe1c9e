"""Each stated limit, at a server that has little memory. tests/documents has the readers' own refusals."""

import json
import resource
import struct
from itertools import repeat
from threading import Event

import pytest

from devloop.contracts import limits
from tests.documents.builders import word, xlsx
from tests.documents.reading import edited, saved
from tests.gateway.raw import Raw
from tests.support.author import author
from tests.support.devloop import checked, running
from tests.support.standin import StandIn

MEMORY = 1024 * 2**20
MCP = {"accept": "application/json, text/event-stream", "content-type": "application/json"}
FORM = {"content-type": "multipart/form-data; boundary=b"}
BODY, SHEET = "word/document.xml", "xl/worksheets/sheet1.xml"


def cap(server):
    # Only Linux can cap another process.
    if hasattr(resource, "prlimit"):
        resource.prlimit(server.process.popen.pid, resource.RLIMIT_DATA, (MEMORY, MEMORY))
    return server


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    with running(tmp_path_factory.mktemp("capped")) as server:
        yield cap(server)
        assert server.project("Members can book a class.").rev == 1
        assert "Traceback" not in server.process.log


def upload(name, content):
    return lambda: ("POST", "/documents", {"files": {"file": (name, content())}})


def sent(method, path, **body):
    return lambda: (method, path, {"json": body})


def chunked(path, start, megabytes, headers=None):
    """With no length, so that the server can only count."""
    return lambda: ("POST", path, {"content": iter([start, *repeat(b"x" * 2**20, megabytes)]), "headers": headers})


def bomb(content, part, end, *, lying=False):
    packed = bytearray(edited(content, part, end, b" " * 60 * 2**20 + end))
    if lying:
        # The part's entry in the directory now says that it unpacks to 2,000 bytes.
        struct.pack_into("<I", packed, packed.rindex(part.encode()) - 22, 2000)
    return bytes(packed)


def docx():
    return saved(word("Users can pay."))


def sheet():
    return xlsx([["Users can pay."]])


def nested(opening, closing, depth):
    return opening * depth + closing * depth


FILE = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.md"\r\n\r\n'
MODULES = [{"name": f"m{number}"} for number in range(limits.MODULES + 1)]
CASES = {
    "an edit": (sent("PATCH", "/requirements/R-001", text="x" * 8001, base_rev=1), 400, "8,000"),
    "an answer": (sent("POST", "/interventions/i-1/resolve", text="x" * 8001), 400, "8,000"),
    "chunked JSON": (chunked("/requirement", b'{"text": "', 30), 413, "256 KB"),
    "chunked test output": (chunked("/code/diagnose", b'{"output": "', 30), 413, "900 KB"),
    "a chunked document": (chunked("/documents", FILE, 50, FORM), 413, "20 MB"),
    "a chunked form field": (chunked("/documents", FILE.replace(b'; filename="a.md"', b""), 50, FORM), 413, "20 MB"),
    "a document just over": (upload("a.md", lambda: b"x" * (limits.DOCUMENT_BYTES + 1)), 413, "20 MB"),
    "20 MB of text": (upload("a.md", lambda: "需求。\n".encode() * 2_000_000), 413, "1,000,000"),
    "20 MB of rows": (upload("a.csv", lambda: b"a,b\n" * 5_000_000), 413, "1,000,000"),
    "a Word bomb": (upload("a.docx", lambda: bomb(docx(), BODY, b"</w:body>")), 413, "50 MB"),
    "an Excel bomb": (upload("a.xlsx", lambda: bomb(sheet(), SHEET, b"</sheetData>")), 413, "50 MB"),
    "a Word bomb that lies": (upload("a.docx", lambda: bomb(docx(), BODY, b"</w:body>", lying=True)), 400, "damaged"),
    "an Excel bomb that lies": (
        upload("a.xlsx", lambda: bomb(sheet(), SHEET, b"</sheetData>", lying=True)),
        400,
        "damaged",
    ),
    "deep JSON": (lambda: ("POST", "/requirement", {"content": nested(b"[", b"]", 100_000)}), 400, "nested"),
    "a deep field": (
        lambda: ("POST", "/requirement", {"content": b'{"text": "Go.", "a": %b}' % nested(b"[", b"]", 500)}),
        400,
        "nested",
    ),
    "deep JSON in a removal": (
        lambda: ("DELETE", "/items/R-001", {"content": b'{"a": %b}' % nested(b"[", b"]", 500)}),
        400,
        "nested",
    ),
    "deep HTML": (upload("a.html", lambda: b"<div>" * 2_000_000 + b"Users can pay."), 413, "elements"),
    "deep Word": (
        upload(
            "a.docx", lambda: edited(docx(), BODY, b"<w:body>", b"<w:body>" + nested(b"<w:sdt>", b"</w:sdt>", 100_000))
        ),
        400,
        "too deeply",
    ),
    "modules": (sent("PUT", "/module-map", modules=MODULES), 400, "500"),
    "a lease": (sent("POST", "/units/claim", executor="a", lease_seconds=limits.LEASE_SECONDS + 1), 400, "86,400."),
    "a page": (lambda: ("GET", "/requirements", {"params": {"limit": limits.PAGE_SIZE + 1}}), 400, "5000"),
    "headers": (lambda: ("GET", "", {"headers": {"x-padding": "x" * 66_000}}), 431, "64 KB"),
}


@pytest.mark.parametrize("case", CASES)
def test_what_is_past_a_limit_is_refused_by_name_and_stores_nothing(capped, case):
    make, status, named = CASES[case]
    project, (method, path, options) = capped.project(), make()

    response = project.request(method, path, **options)

    assert (response.status_code, named in response.json()["detail"]) == (status, True), response.text
    assert len(project.items("/timeline")) == 1


def test_a_stated_length_is_refused_before_any_of_the_body_is_sent(capped):
    client = Raw(capped.project())

    status, detail = client.ask("POST", "/documents", content_length=2**40, **FORM).problem()

    client.close()
    assert (status, "20 MB" in detail) == (413, True)


DEEP = {
    "quotes.md": "> " * 100_000 + "Users can pay.",
    "items.md": "- " * 100_000 + "Users can pay.",
    "lists.md": "".join(f"{'  ' * depth}- Users can pay.\n" for depth in range(900)),
    "links.md": "Users can pay. " + "[" * 100_000 + "](" * 100_000,
    "emphasis.md": "Users can pay. " + nested("*a **b ", "** c*", 50_000),
    "lists.html": "<ul><li>" * 20_000 + "Users can pay.",
}


@pytest.mark.parametrize("name", DEEP)
def test_deep_markup_is_read_or_refused_and_never_fails(capped, name):
    response = capped.project().request("POST", "/documents?wait=true", files={"file": (name, DEEP[name].encode())})

    assert response.status_code in (400, 413) or response.json()["outcome"] != "failed", response.text[:2000]


@pytest.mark.parametrize(
    ("arguments", "status", "named"),
    [
        (nested(b"[", b"]", 100_000), 400, "Parse error"),
        (b'{"text": "%b"}' % (b"x" * 300_000), 413, "256 KB"),
    ],
    ids=["deep", "large"],
)
def test_mcp_has_the_same_limits(capped, arguments, status, named):
    project = capped.project()
    call = (
        b'{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "submit_feedback", "arguments": %b}}'
    )

    response = capped.http.post(
        f"/mcp?project={project.pid}", content=iter([call % arguments]), headers=MCP | project.headers
    )

    assert (response.status_code, named in response.text) == (status, True), response.text
    assert len(project.items("/timeline")) == 1


def test_a_backlog_past_the_limit_of_requirements_publishes_nothing(capped):
    project = capped.project()

    result = project.upload("a.md", "\n".join(f"- Users can open room {n}." for n in range(limits.REQUIREMENTS + 100)))

    assert (result["outcome"], "20,000" in json.dumps(result), project.rev) == ("failed", True, 0)


def test_a_run_stops_at_its_token_budget_and_the_queue_behind_it_at_its_limit(tmp_path):
    release = Event()
    with (
        StandIn(lambda call: release.wait() and author(call)) as model,
        running(tmp_path, **model.env("claude"), DEVLOOP_TOKEN_BUDGET="100") as server,
    ):
        project = cap(server).project()
        try:
            first, *_ = [project.start(f"Users can open room {n}.") for n in range(limits.QUEUED_RUNS)]
            refused = project.request("POST", "/requirement", json={"text": "Users can pay."})
        finally:
            release.set()

        assert (refused.status_code, "1,000 runs" in refused.json()["detail"]) == (413, True)
        assert "its budget is 100" in json.dumps(project.result(first))
        checked(project.request("POST", "/requirement", json={"text": "Users can pay."}))
