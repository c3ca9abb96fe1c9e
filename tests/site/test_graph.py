import random
import re
import subprocess
import sys
from itertools import combinations

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from devloop.project.graph import reachable
from devloop.site.diagrams.graph import Box, draw_graph
from devloop.site.shell import shell_assets
from tests.site.test_layout import LABELS
from tests.support.browser import label_faults
from tests.support.devloop import clean_environment

EDGES_THROUGH_BOXES = """() => [...document.querySelectorAll("svg")].flatMap((svg) => {
  const boxes = [...svg.querySelectorAll("rect")].map((one) => one.getBBox());
  const inside = ({ x, y }) => boxes.some((b) => x > b.x + 0.5 && x < b.x + b.width - 0.5 && y > b.y + 0.5 && y < b.y + b.height - 0.5);
  const points = (edge) => Array.from({ length: edge.getTotalLength() / 8 }, (_, step) => edge.getPointAtLength(step * 8));
  return [...svg.querySelectorAll(".edge")].filter((edge) => points(edge).some(inside)).map((edge) => edge.getAttribute("d"));
})"""  # noqa: E501


def some_graph(seed, size, most=3):
    chance = random.Random(seed)
    return {f"n{n}": [f"n{chance.randrange(n)}" for _ in range(chance.randint(0, most) * bool(n))] for n in range(size)}


def drawing(graph, label="", note=""):
    return draw_graph({key: Box(label or key, note) for key in graph}, graph, "graph", "g")


@given(st.integers(), st.integers(1, 40))
def test_boxes_stand_apart_and_the_arrows_imply_every_dependency_and_no_other(seed, size):
    graph = some_graph(seed, size)
    svg = BeautifulSoup(drawing(graph), "xml").svg
    boxes = {
        one.title.text: [float(one.rect[name]) for name in ("x", "y", "width", "height")] for one in svg.find_all("g")
    }

    def touched(px, py):
        (key,) = [key for key, (x, y, w, h) in boxes.items() if -2 < px - x < w + 2 and -2 < py - y < h + 2]
        return key

    arrows = {key: [] for key in boxes}
    for edge in svg.find_all("path", {"class": "edge"}):
        numbers = list(map(float, re.findall(r"-?[\d.]+", edge["d"])))
        arrows[touched(*numbers[:2])].append(touched(*numbers[-2:]))

    assert {key: reachable(arrows, [key]) for key in arrows} == {key: reachable(graph, [key]) for key in graph}
    assert all(0 < x < float(svg["width"]) - w and 0 < y < float(svg["height"]) - h for x, y, w, h in boxes.values())
    assert all(abs(a[0] - b[0]) > a[2] or abs(a[1] - b[1]) > a[3] for a, b in combinations(boxes.values(), 2))


def test_another_process_draws_the_same_bytes():
    program = "from tests.site.test_graph import *; print(drawing(some_graph(1, 40)))"
    environment = clean_environment(PYTHONHASHSEED="7", PYTHONPATH=":".join(sys.path))
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True, check=True)

    assert done.stdout.strip() == drawing(some_graph(1, 40))


@pytest.mark.parametrize(("seed", "label"), [*enumerate(LABELS.values())], ids=LABELS)
async def test_no_label_leaves_its_box_and_no_edge_crosses_one(page, seed, label):
    figures = "".join(f"<figure>{drawing(some_graph(seed, size), label, label)}</figure>" for size in (1, 6, 24))
    await page.set_content(f"<style>{shell_assets()['assets/shell.css']}</style>{figures}")

    assert await label_faults(page) == []
    assert await page.evaluate(EDGES_THROUGH_BOXES) == []
