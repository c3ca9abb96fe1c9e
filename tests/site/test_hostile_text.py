import pytest
from bs4 import BeautifulSoup
from playwright.async_api import expect

from tests.support.author import amended, assume
from tests.support.browser import PHONE, label_faults, scrolls_sideways
from tests.support.site_rules import site_faults

HOSTILE = """"'></title></svg></script><script>throw 1</script><svg onload="throw 2"><x-evil>{{7*7}}{% x %}{rev}&lt;"""
CHOICES = ("kind", "priority", "role", "id", "cites", "proposed")
STEPS = ("plan", "chapters")


def poisoned(value, name=""):
    """Every free text of a draft, marked with the name of its field."""
    if isinstance(value, dict):
        return {key: inner if key in CHOICES else poisoned(inner, key) for key, inner in value.items()}
    if isinstance(value, list):
        return [poisoned(inner, name) for inner in value]
    return f"{value} {name}{HOSTILE}" if isinstance(value, str) else value


def poison(draft, material):
    """Also fills what the stand-in leaves empty."""
    if "features" in draft:
        draft["features"][0]["area"] = "Notes"
        assume(draft, "A member can share a note.", f"Who may read it? questions{HOSTILE}")
    if "passages" in draft:
        draft["passages"].append({"role": "goal", "text": "Grow."})
        draft["metrics"] = [{"name": "Use", "target": "9", "method": "Count."}]
    for step in (step for flow in draft.get("flows", ()) for step in flow["steps"]):
        step |= {"kind": "decision", "otherwise": "Stop."}
    for view in draft.get("views", ()):
        view["purpose"] = "To begin."
        for element in view["elements"]:
            element["items"] = ["Save"]
    draft |= poisoned(draft)


def pages_of(project):
    site = project.folder / "prd"
    assert site_faults(site) == []
    pages = {file.relative_to(site).as_posix(): file.read_text("utf-8") for file in site.rglob("*.html")}
    parsed = {path: BeautifulSoup(text, "html.parser") for path, text in pages.items()}
    assert [path for path, page in parsed.items() if page.find("x-evil")] == []
    return {path: page.get_text() for path, page in parsed.items()}


async def browse(page, visit, project, paths):
    await page.set_viewport_size(PHONE)
    for path in paths:
        await visit(project, path)
        assert await page.locator("x-evil").count() == 0, path
        assert not await scrolls_sideways(page), path
        assert await label_faults(page) == [], path
    await page.keyboard.press("Control+k")
    await page.get_by_role("combobox").fill("<x-evil>")
    await expect(page.get_by_role("option").first).to_contain_text("<x-evil>")
    assert await page.locator("x-evil").count() == 0


@pytest.fixture(scope="module")
def typed(server):
    project = server.project(name=HOSTILE)
    brief = f"# Notes\n\n- A member can tag a note with `{HOSTILE}`.\n- A note must load within 2 seconds."
    assert project.upload("<x-evil onload=x>{{7*7}}'.md", brief)["ok"]
    assert project.say("A member can print a note.", origin=HOSTILE)["ok"]
    assert project.edit("R-003", text=f"A member can print {HOSTILE}")["ok"]
    assert project.say("A member cannot tag a note.", origin=HOSTILE)["intervention"]
    return project


def test_what_a_person_typed_shows_as_text(typed):
    pages = pages_of(typed)
    assert "<x-evil onload=x>{{7*7}}'.md" in pages["product/original-req.html"]
    for path in ("index.html", "changelog.html", "product/scope.html", "product/original-req.html"):
        assert HOSTILE in pages[path]


async def test_what_a_person_typed_does_nothing_in_a_browser(page, visit, typed):
    await browse(
        page, visit, typed, ["index.html", "changelog.html", "feature/f-01.html?history", "product/scope.html"]
    )


async def test_every_field_that_a_model_drafts_shows_as_text(page, visit, claude):
    claude.model.respond = amended(**dict.fromkeys(STEPS, poison))
    project = claude.project("A member can tag a note.", "A member can print a note.")
    pages = pages_of(project)
    text = "".join(pages.values())
    for field in (
        *("title", "summary", "name", "area", "text", "actor", "want", "benefit", "criteria", "description"),
        *("definition", "target", "method", "label", "otherwise", "purpose", "items", "questions"),
    ):
        assert f"{field}{HOSTILE}" in text, field
    await browse(page, visit, project, pages)
