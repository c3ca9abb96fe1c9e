"""Search of 5,000 requirements, over REST and in the page. Run: python -m bench.searching"""

import asyncio
import random
import shutil
import tempfile
import time
from pathlib import Path
from statistics import quantiles

import rjieba

from bench.sites import upload
from bench.table import Row, show
from bench.usage import settled_cpu
from bench.varied import Backlog
from tests.support.browser import chromium, new_page
from tests.support.devloop import Project, checked, running

SIZE = 5000
QUERIES = 200
LIMIT_MS = 20
# Asking for a height makes the browser lay the hits out before the clock stops.
_TYPE = """(text) => new Promise((resolve) => {
  const input = document.querySelector("dialog.search input"), list = document.querySelector("#search-hits");
  const watcher = new MutationObserver(() => {
    watcher.disconnect();
    list.offsetHeight;
    const result = [performance.now() - began, list.children.length];
    requestAnimationFrame(() => setTimeout(resolve, 0, result));
  });
  watcher.observe(input, { attributeFilter: ["aria-activedescendant"] });
  input.value = text;
  const began = performance.now();
  input.dispatchEvent(new Event("input"));
})"""


def queries(backlog: Backlog, language: str) -> list[str]:
    """One to four words of a requirement, some of them half typed; a few ids; and a few that find nothing."""
    dice, found = random.Random(1), []
    for _, text in dice.sample(backlog.requirements, QUERIES):
        pieces, gap = (text.split(), " ") if language == "en" else (rjieba.cut(text), "")
        start = dice.randrange(len(pieces) - 1)
        words = gap.join(pieces[start : start + dice.randint(1, 4)])
        others = (words[: dice.randint(1, len(words))], f"R-{dice.randint(1, SIZE)}", f"{words} zeppelin")
        found += dice.choices((words, *others), weights=(14, 4, 1, 1))
    return found


def over_rest(project: Project, texts: list[str]) -> list[tuple[float, int]]:
    """Milliseconds and hits of each. The first builds the index, and counts."""

    def timed(text: str) -> tuple[float, int]:
        began = time.perf_counter()
        answer = checked(project.request("GET", "/search", params={"q": text}))
        return 1000 * (time.perf_counter() - began), len(answer.json()["items"])

    return [timed(text) for text in texts]


async def in_the_page(project: Project, texts: list[str]) -> list[tuple[float, int]]:
    async with chromium() as browser, new_page(browser) as page:
        await page.goto((project.folder / "prd/index.html").as_uri())
        await page.keyboard.press("/")
        return [await page.evaluate(_TYPE, text) for text in texts]


def _row(work: str, searches: list[tuple[float, int]]) -> Row:
    times, hits = zip(*searches, strict=True)
    assert sum(map(bool, hits)) > QUERIES / 2, "A search that finds little proves nothing."
    return Row(f"{work}: p95 (the first: {times[0]:.0f} ms)", quantiles(times, n=20)[-1], LIMIT_MS, "ms", "the limit")


def rows() -> list[Row]:
    found = []
    with tempfile.TemporaryDirectory() as name, running(Path(name)) as server:
        for language in ("en", "zh"):
            upload(project := server.project(), backlog := Backlog(SIZE, language))
            settled_cpu(server)
            texts, work = queries(backlog, language), f"Search of {SIZE:,} requirements ({language})"
            found.append(_row(f"{work}, REST", over_rest(project, texts)))
            if shutil.which("chromium"):
                found.append(_row(f"{work}, in the page", asyncio.run(in_the_page(project, texts))))
            else:
                print(f"{work} in the page is not measured: chromium is not on PATH.")
    return found


if __name__ == "__main__":
    show(rows())
