"""A real Chromium, in which any console error or page error fails the test."""

import shutil
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright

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


@asynccontextmanager
async def chromium():
    if (program := shutil.which("chromium")) is None:
        pytest.skip("chromium is not on PATH")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=list(ARGUMENTS))
        yield browser
        await browser.close()


@asynccontextmanager
async def new_page(browser, **options):
    errors = []
    async with await browser.new_context(**{"viewport": DESKTOP, **options}) as context:
        page = await context.new_page()
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        yield page
    assert errors == []


async def label_faults(page):
    """The SVG labels that leave their box or cross another, as the browser's own fonts draw them."""
    return await page.evaluate(_LABEL_FAULTS)


async def scrolls_sideways(page):
    return await page.evaluate("document.documentElement.scrollWidth > innerWidth")
