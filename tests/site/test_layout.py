from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from devloop.contracts.prd import Element, ElementKind, Flow, FlowStep, View
from devloop.site.diagrams.canvas import wrap
from devloop.site.diagrams.flow import draw_flow
from devloop.site.diagrams.graph import Box, draw_graph
from devloop.site.diagrams.tree import Node, draw_tree
from devloop.site.diagrams.widths import SIZE, measure
from devloop.site.diagrams.wireframe import draw_wireframe
from devloop.site.shell import shell_assets
from devloop_pm.words import words
from tests.site.fonts import LOOKS, dejavu_browser, drawn_widths
from tests.support.browser import PHONE, label_faults, new_page, scrolls_sideways

texts = st.text(st.sampled_from("aW il.-/9 \n订单，。（）é😀") | st.characters(exclude_categories=["Cs"]), max_size=200)
widths = st.integers(40, 600)
LABELS = {
    "short": "Pay",
    "english": "A receptionist can move an appointment to another doctor when the first is on leave. " * 3,
    "chinese": "团长确认到货后，系统向居民发送取货通知（含提货码、自提点和营业时间）。" * 4,
    "unbroken": "WM@" * 90,
    "capitals": "DOWNLOAD QUOTA OF GROUP " * 9,
    "narrow": "fill it, list it; i.l.i. " * 20,
    "mixed": "支持 OAuth2.0 登录 🎉 Übergröße Широкий 한국어 " * 6,
    "signs": "#+<=>^~&" * 30,
    "digits": "0123456789" * 20,
    "wide letters": "ЩЖЮШŒÆǄ" * 30,
    "wide signs": "‱⟹⸻—…" * 30,
    "arabic": "صضسش" * 50,
}


@pytest.fixture(scope="module")
async def dejavu():
    async with dejavu_browser() as browser, new_page(browser) as page:
        yield page


@given(texts, widths, st.integers(1, 4), st.sampled_from(list(LOOKS)))
def test_wrapped_lines_fit_their_width_and_their_number(text, width, most, face):
    lines = wrap(text, width, most, face)
    assert 1 <= len(lines) <= most
    assert all(measure(line, face) <= width for line in lines)


@given(texts, widths, st.integers(1, 4))
def test_wrapping_loses_nothing_without_an_ellipsis(text, width, most):
    whole, shown = "".join(text.split()), "".join("".join(wrap(text, width, most)).split())
    assert shown == whole or (shown.endswith("…") and whole.startswith(shown[:-1]))


@given(st.lists(st.text("abcdefgh", min_size=1, max_size=8), min_size=1, max_size=30), st.integers(80, 600))
def test_a_word_that_fits_is_never_split(own, width):
    assert " ".join(wrap(" ".join(own), width, 99)).split() == own


@given(st.lists(st.text("订单商品", min_size=1, max_size=9), min_size=1, max_size=20), widths)
def test_no_line_starts_with_a_chinese_comma(clauses, width):
    assert not any(line.startswith("，") for line in wrap("，".join(clauses), width, 200))


def drawings(text):
    found = {"id": "X-01", "rev": 1, "basis": "derived", "name": text}
    kinds = ("action", "decision", "system", "decision", "action")
    steps = [FlowStep(kind=kind, label=text, otherwise=text, requirement_ids=()) for kind in kinds]
    for own in (steps, steps[:1]):
        yield draw_flow(Flow(**found, actor=text, steps=own), words("en"))
    for label, items in ((text, ()), (text, (text,) * 2), (f"DELETE {text}", (text,) * 20)):
        elements = [Element(kind=kind, label=label, items=items, requirement_ids=()) for kind in get_args(ElementKind)]
        yield draw_wireframe(View(**found, slug="x", kind="screen", elements=elements))
    for leaves in ((), (Node(text, "leaf"),), (Node(text, "leaf", note="12"),) * 3):
        yield draw_tree(Node(text, "solid", children=[Node(text, "accent", "", "20000", leaves)] * 2), text)
    yield draw_graph(dict.fromkeys("abc", Box(text, note=text)), {"a": ["b", "c"]}, text, "graph")


async def faults_of(page, text):
    figures = "".join(f"<figure>{svg}</figure>" for svg in drawings(text))
    await page.set_content(f"<style>{shell_assets()['assets/shell.css']}</style>{figures}")
    return await label_faults(page)


@pytest.mark.parametrize("label", LABELS)
async def test_no_label_leaves_its_box_or_crosses_another(page, label):
    assert await faults_of(page, LABELS[label]) == []


@pytest.mark.parametrize("label", LABELS)
async def test_labels_fit_where_dejavu_is_the_only_latin_font(dejavu, label):
    assert await faults_of(dejavu, LABELS[label]) == []


@pytest.mark.parametrize("face", LOOKS)
async def test_no_character_is_drawn_wider_than_it_is_measured(dejavu, face):
    drawn = await drawn_widths(dejavu, face)
    # DejaVu's digits, which shows that it is the font in use.
    assert drawn["0"] == pytest.approx({"regular": 8.27, "bold": 9.05, "mono": 7.22}[face], abs=0.02)
    assert [character for character, width in drawn.items() if width > measure(character, face)] == []


async def test_a_drawing_keeps_a_readable_size_on_a_phone(page):
    await page.set_viewport_size(PHONE)
    assert await faults_of(page, LABELS["english"]) == []
    scales = await page.locator("figure svg").evaluate_all(
        "drawings => drawings.map(svg => svg.getBoundingClientRect().width / svg.viewBox.baseVal.width)"
    )
    assert min(scales) * SIZE >= 11
    assert not await scrolls_sideways(page)


async def test_the_label_check_itself_finds_both_faults(page):
    shapes = '<g><rect width="20" height="30"/><text y="20">too wide</text></g><text y="22">across</text>'
    await page.set_content(f'<figure><svg viewBox="0 0 200 50">{shapes}</svg></figure>')
    assert await label_faults(page) == ["outside its box: too wide", "across overlaps too wide"]


async def test_every_page_fits_a_phone_with_its_labels_in_place(page, visit, groupbuy, revised):
    await page.set_viewport_size(PHONE)
    for project, view in ((groupbuy, ""), (revised, "?history")):
        site = project.folder / "prd"
        for file in sorted(set(site.rglob("*.html")) - set(site.glob("feature/f-0[3-9].html"))):
            await visit(project, f"{file.relative_to(site).as_posix()}{view}")
            await page.evaluate("document.querySelectorAll('details').forEach((one) => one.open = true)")
            assert not await scrolls_sideways(page), file.name
            assert await label_faults(page) == [], file.name
