import csv
import io
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from tests.support.devloop import checked

EXAMPLES = Path(__file__).parents[2] / "examples"
HOSTILE = (
    '=HYPERLINK("http://example.test") must show <script>alert(1)</script> and <img src=x> as | typed.',
    "@members can paste ![a](http://example.test/a.png) and [b](javascript:alert(1)) into a note.",
)


def exported(project, form):
    return checked(project.request("GET", "/export", params={"format": form})).content.decode()


def gist(project):
    features = {one["ID" if "ID" in one else "编号"]: [*one.values()][1] for one in rows(project)}
    return [(one["text"], one["kind"], one["priority"], features[one["id"]]) for one in project.items("/requirements")]


def rows(project):
    text = exported(project, "csv")
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:])))


@pytest.mark.parametrize("name", ["clinic-booking.md", "community-groupbuy.zh.md"])
def test_each_format_holds_the_whole_prd_and_the_csv_reads_back(server, name):
    project, copy = server.project(), server.project()
    project.upload(name, (EXAMPLES / name).read_bytes())
    page = BeautifulSoup(exported(project, "html"), "lxml")
    markdown = BeautifulSoup(MarkdownIt().enable("table").render(exported(project, "markdown")), "lxml")

    criteria = [criterion["text"] for story in project.items("/stories") for criterion in story["criteria"]]
    for shown in (page, markdown):
        cells = [one.text for one in shown.select("td")]
        assert all(cells[cells.index(key) + 1] == text for key, text in project.texts.items())
        assert [text for text in criteria if text not in shown.text] == []
    assert [page.select_one(link["href"]).text for link in page.select("nav a")] == [
        a.text for a in page.select("nav a")
    ]
    assert len(page.select("figure svg")) == 1

    copy.upload("requirements.csv", exported(project, "csv"))
    assert gist(copy) == gist(project)
    assert project.upload("requirements.csv", exported(project, "csv"))["outcome"] == "unchanged"


def test_peoples_text_stays_text(gym):
    keys = list(gym.texts)[:2]
    for key, text in zip(keys, HOSTILE, strict=True):
        assert gym.edit(key, text=text, origin="-2+3")["outcome"] == "published"

    for html in (exported(gym, "html"), MarkdownIt().enable("table").render(exported(gym, "markdown"))):
        page = BeautifulSoup(html, "lxml")
        assert page.select("script, img, link, [src], a:not([href^='#'])") == []
        assert {*HOSTILE} <= {one.text for one in page.select("td")}
    assert [(one["Requirement"], one["Author"]) for one in rows(gym)[:2]] == [(f"'{one}", "'-2+3") for one in HOSTILE]


def test_an_export_needs_a_prd_and_a_known_format(server):
    project = server.project()
    statuses = [project.request("GET", "/export", params={"format": one}).status_code for one in ("html", "pdf", "zip")]
    assert statuses == [404, 400, 200]


def test_a_guarded_cell_and_a_stated_kind_come_back_as_they_were(server):
    project, copy = (
        server.project("@members can paste a link into a note.", "Pages load within 2 seconds."),
        server.project(),
    )
    project.edit(project.requirement("Pages")["id"], kind="functional")

    copy.upload("requirements.csv", exported(project, "csv"))

    assert sorted(gist(copy)) == sorted(gist(project))
