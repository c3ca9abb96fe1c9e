import posixpath
import random
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

from devloop.project.errors import Refused
from devloop_indexer.code.impact import impact_of_requirement
from devloop_indexer.code.web.folder import write_site
from devloop_indexer.code.web.mermaid import draw_flowchart, flowchart_of
from devloop_indexer.code.web.site import site_files
from tests.support.browser import chromium, new_page
from tests.support.repos import Repo

CHART = """%% A comment
flowchart LR
  subgraph front [Front end]
    web-app["Shop; <br/>web"] -->|orders| api(API) & cache[(缓存)]
  end
  api -- yes --> paid{Paid?}:::warm; paid-.->web-app
  classDef warm fill:#f96;
"""
HOSTILE = "<img src=x onerror=alert(1)>"
SHOP = {
    "package.json": '{"name": "shop", "dependencies": {"express": "4", "vue": "3"}}',
    "src/api/app.js": "import express from 'express'\nimport '../db/pool'\nconst app = express()\napp.get('/carts', f)",
    "src/db/pool.js": "export function openPool() {}",
    "src/db/pool.test.js": "import './pool'",
    f"src/{HOSTILE}/a.js": "import '../db/pool'",
    **{f"src/ui/Card{number}.vue": "<template><p/></template>" for number in range(260)},
    "docs/architecture.md": (
        f"# Design {HOSTILE}\n\n<script>alert(1)</script>\n\n[a](javascript:alert(1)) ![b](b.png) {HOSTILE}\n\n"
        f"password: hunter2\n\n```mermaid\n{CHART}```\n\n```mermaid\nsequenceDiagram\nA->>B: {HOSTILE}\n```\n"
    ),
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return Repo(tmp_path_factory.mktemp("web") / "shop", SHOP)


@pytest.fixture(scope="module")
def site(shop):
    analysis = shop.analyze()
    return site_files(analysis, asked=(f"pool {HOSTILE}", impact_of_requirement(analysis, "pool")))


def pages_of(site):
    return {path: LexborHTMLParser(content.decode()) for path, content in site.items() if path.endswith(".html")}


def test_the_pages_show_the_repository(site):
    pages = pages_of(site)
    assert "/carts" in pages["routes.html"].css_first("tbody").text()
    assert sum(len(pages[path].css("tbody tr")) for path in ("components.html", "components--2.html")) == 260
    assert {"api", "db"} <= {node.text() for node in pages["modules.html"].css("svg a title")}
    assert all(path in pages["impact.html"].css_first("#hubs .item").text() for path in ("app.js", "pool.test.js"))
    assert "src/db/pool.js" in pages["impact.html"].css_first("#asked").text()
    (doc,) = (page for path, page in pages.items() if path.startswith("source/"))
    assert [bool(figure.css("svg")) for figure in doc.css("figure")] == [True, False]


def test_every_link_arrives_and_repository_text_stays_text(site):
    pages = pages_of(site)
    for path, page in pages.items():
        assert not page.css("img, article script")
        for link in page.css("a"):
            file, _, anchor = link.attributes["href"].partition("#")
            target = pages[posixpath.normpath(posixpath.join(posixpath.dirname(path), file)) if file else path]
            assert not anchor or target.css_first(f"#{anchor}")
    assert not any(b"hunter2" in content for content in site.values())


async def test_search_finds_a_symbol_from_a_folder(site, tmp_path):
    write_site(tmp_path, site)
    async with chromium() as browser, new_page(browser) as page:
        await page.goto((tmp_path / "index.html").as_uri())
        await page.keyboard.press("Control+k")
        await page.keyboard.type("openPool")
        await page.get_by_role("option").click()
        assert "src/db/pool.js" in await page.locator(".target").inner_text()


def test_the_command_writes_outside_the_working_tree_in_chinese(shop):
    index = Path(shop.json("web", "--language", "zh")["index"])
    assert "代码知识" in index.read_text(encoding="utf-8")
    assert shop.git("status", "--porcelain") == ""


def test_an_empty_folder_has_a_site_and_a_site_in_it_is_not_analysed(tmp_path):
    repo = Repo(tmp_path / "empty", git=False)
    write_site(repo.root / "site", files := site_files(repo.analyze()))
    assert b"No source file was found." in files["modules.html"]
    assert list(repo.analyze().files) == ["site/.devloop-site"]


def test_only_its_own_files_are_replaced_or_removed(tmp_path):
    (tmp_path / "notes.html").write_text("mine")
    write_site(tmp_path, {"index.html": b"1", "module/old.html": b"1"})
    write_site(tmp_path, {"index.html": b"2"})
    assert not (tmp_path / "module/old.html").exists()
    (tmp_path / "assets").symlink_to(tmp_path / "module")
    for foreign in ("notes.html", "assets/site.js"):
        with pytest.raises(Refused, match="nothing was written"):
            write_site(tmp_path, {"index.html": b"3", foreign: b"3"})
    assert [(tmp_path / name).read_text() for name in ("index.html", "notes.html")] == ["2", "mine"]


def test_a_flowchart_keeps_every_arrow_and_label():
    chart = flowchart_of(CHART)
    assert [box.label for box in chart.boxes.values()] == ["Shop; web", "API", "缓存", "Paid?"]
    assert chart.boxes["api"].note == "Front end"
    assert chart.arrows == [
        *(("web-app", "api", "orders"), ("web-app", "cache", "orders")),
        *(("api", "paid", "yes"), ("paid", "web-app", "")),
    ]
    assert draw_flowchart("graph TD; a-->b-->c; a-->c; c-->a; b-->b", "", "").count("marker-end") == 5


def test_a_damaged_flowchart_is_drawn_or_left_as_text():
    chance = random.Random(1)
    cuts = (sorted(chance.sample(range(25, len(CHART)), 2)) for _ in range(200))
    drawn = [draw_flowchart(CHART[:start] + CHART[end:], "", "") for start, end in cuts]
    assert {str(each)[:4] for each in drawn} == {"<svg", "None"}
