"""A real Chromium, in which any console error or page error fails the test."""

import os
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

ARGUMENTS = (
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
)
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 800}
# A box is a filled shape in the label's own group; where there is none, the drawing is the box.
_LABEL_FAULTS = """() => [...document.querySelectorAll("figure svg")].filter((svg) => svg.checkVisibility()).flatMap((svg) => {
  const edges = ({ x, y, width, height }) => ({ left: x, top: y, right: x + width, bottom: y + height });
  const holds = (box, one) => one.left >= box.left && one.right <= box.right && one.top >= box.top && one.bottom <= box.bottom;
  const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
  const labels = [...svg.querySelectorAll("text")].filter((node) => node.textContent)
    .map((node) => ({ node, text: node.textContent, ...edges(node.getBBox()) }));
  return labels.flatMap((one, place) => {
    const shapes = one.node.parentNode === svg ? [] : [...one.node.parentNode.querySelectorAll("rect, .decision")];
    const boxes = shapes.map((shape) => edges(shape.getBBox()));
    const inside = holds(edges(svg.viewBox.baseVal), one) && (!boxes.length || boxes.some((box) => holds(box, one)));
    // The line boxes of a Chinese font are taller than its glyphs, and those of one label touch.
    const crossed = labels.slice(0, place).filter((other) => shared(one, other, "left", "right") > 0 && shared(one, other, "top", "bottom") > 3);
    return [...(inside ? [] : [`outside its box: ${one.text}`]), ...crossed.map((other) => `${one.text} overlaps ${other.text}`)];
  });
})"""  # noqa: E501
_AXE = """async (options) => (await axe.run(options)).violations
  .filter((rule) => ["serious", "critical"].includes(rule.impact))
  .map((rule) => `${rule.id} at ${rule.nodes[0].target}, ${rule.nodes.length} in all: ${rule.nodes[0].failureSummary}`)"""  # noqa: E501


@asynccontextmanager
async def chromium(env=None):
    if (program := shutil.which("chromium")) is None:
        pytest.skip("chromium is not on PATH")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=list(ARGUMENTS), env=env)
        yield browser
        await browser.close()


@pytest.fixture(scope="session")
async def browser():
    expect.set_options(timeout=30_000)
    async with chromium() as started:
        yield started


@asynccontextmanager
async def new_page(browser, *, requests_may_fail=False, **options):
    errors = []
    async with await browser.new_context(**{"viewport": DESKTOP, **options}) as context:
        context.on("console", lambda message: message.type == "error" and errors.append(message.text))
        context.on("weberror", lambda error: errors.append(str(error.error)))
        yield await context.new_page()
    assert [one for one in errors if not (requests_may_fail and one.startswith("Failed to load resource"))] == []


def axe_source():
    if not (path := os.environ.get("AXE_CORE")):
        pytest.skip("AXE_CORE does not name the axe.min.js of the npm package axe-core")
    return Path(path).read_text(encoding="utf-8")


async def accessibility_faults(page, axe):
    """What axe-core rates serious or critical, in the light theme and in the dark."""
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(f"() => {{ {axe} }}")
    faults = []
    # Only colours differ between the themes.
    for scheme, rules in (("light", {}), ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]})):
        await page.emulate_media(color_scheme=scheme)
        found = await page.evaluate(_AXE, {"resultTypes": ["violations"], "preload": False, **rules})
        faults += [f"{scheme}: {one}" for one in found]
    return faults


async def label_faults(page):
    """The SVG labels that leave their box or cross another, as the browser's own fonts draw them."""
    return await page.evaluate(_LABEL_FAULTS)


async def scrolls_sideways(page):
    return await page.evaluate("document.documentElement.scrollWidth > innerWidth")
