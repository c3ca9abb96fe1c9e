from typing import get_args

import pytest

from devloop.contracts.design import InsightKind, UnitField
from devloop.contracts.design_commands import StoryStatus, UnitStatus
from devloop.contracts.design_views import AdrStatus, Mismatch, PullRequest
from devloop.contracts.studies import ConceptKind, Study
from devloop.sdd.book import module_series
from devloop.text.phrases import words_of
from tests.sdd.built import designed, drawn, publish, written
from tests.sdd.reading import contract, faults, fetched, parsed, words

GYM = ("Members can book a class.", "Members can rate a trainer.", "A booking is held for 10 minutes.")


@pytest.mark.parametrize("name", ["clinic", "groupbuy"])
def test_no_link_is_broken_and_no_id_repeated(request, name):
    assert faults(request.getfixturevalue(name).folder) == []


def test_the_overview_tells_of_progress_failures_and_the_last_revision(clinic):
    page, units = fetched(clinic, "index.html"), clinic.units.values()
    passed = sum(one["status"] == "passed" for one in units)

    assert f"{passed} of {len(units)} units passed" in words(page.find(id="progress"))
    assert "The refund is paid twice." in words(page.find(id="progress"))
    assert f"Removed {clinic.export['id']} {clinic.export['title']}" in words(page.find(id="latest"))
    assert "rules engine" in words(page.footer)
    assert "derived" in words(page.footer)


def test_a_module_page_has_each_whole_contract(clinic):
    for unit in clinic.units.values():
        shown, own = words(contract(clinic, unit["id"])), unit["contract"]
        texts = [unit["title"], own["notes"], *own["acceptance_criteria"], *own["checks"], *unit["depends_on"]]
        texts += [text for one in own["interfaces"] for text in one.values()]
        texts += [text for one in own["data"] for text in (one["name"], *one["fields"])]
        assert [text for text in [*texts, *(one["text"] for one in own["requirements"])] if text not in shown] == []
        assert unit["status"].title() in shown


def test_a_changed_unit_shows_what_to_redo_and_an_edited_one_what_a_person_wrote(clinic):
    changed = contract(clinic, clinic.reminder["id"])

    assert "48 hours" in words(changed.find("del"))
    assert "36 hours" in words(changed.find("ins"))
    assert words(contract(clinic, clinic.edited["id"]).select_one(".edits")) == "Edited Notes"


def test_the_matrix_leads_from_each_sentence_to_its_unit(clinic):
    page, ledger = fetched(clinic, "trace.html"), parsed(clinic.page("product/original-req.html"))

    for row in clinic.items("/trace"):
        shown = words(page.find(id=row["requirement_id"]))
        assert all(key in shown for key in (*row["story_ids"], *row["module_ids"], *row["unit_ids"]))
    source = page.find(id=clinic.requirement("block a day")["id"]).a["href"]
    assert "block a day" in words(ledger.find(id=source.partition("#")[2]))


def test_a_design_that_waits_for_a_decision_says_that_it_is_behind(server):
    project = server.project(*GYM)
    project.accept()
    conflict = project.say("A booking is held for 20 minutes.")["intervention"]["id"]
    project.say("Members can hire a towel.")

    page = fetched(project, "index.html")
    assert "revision 1 of the PRD, which is now at revision 2. It waits" in words(page.find(id="behind"))
    assert f"{conflict} waits for a decision" in words(page.select_one(".alarm"))
    assert "Not designed" in words(fetched(project, "trace.html").find(id=project.requirement("towel")["id"]))

    project.decide({"id": conflict}, "keep")
    project.settled()
    assert fetched(project, "index.html").select("#behind, .alarm") == []


def test_a_study_under_rules_says_that_it_needs_a_model(groupbuy, clinic):
    assert "需要语言模型" in words(fetched(groupbuy, "domain.html").select_one("article .notice"))
    assert fetched(groupbuy, "index.html").select_one(".alarm a")["href"] == "domain.html"
    assert clinic.request("GET", "/sdd/domain.html").status_code == 404


def test_concepts_are_marked_and_no_pattern_is_an_answer():
    project = designed()
    publish(project, studies=[Study(method="patterns", verdict="enabled", because="", done=True)])
    files = drawn(project)

    assert [words(tag) for tag in parsed(files["domain.html"]).select("td .tag")] == ["Observed", "Inferred"]
    assert "No pattern is needed." in words(parsed(files["patterns.html"]))


def test_a_decision_shows_its_pull_request_and_nothing_that_the_forge_said():
    project = designed()
    news = {"pull_request": PullRequest(number=41, state="merged"), "error": "https://forge.example refused"}
    project.work.actions["A-001"] = project.work.actions["A-001"].model_copy(update=news)
    files = drawn(project)

    assert "Accepted Revision 1 · Pull request #41 merged" in words(parsed(files["decisions.html"]))
    assert b"Status: accepted" in files["adr/first.md"]
    assert not any(b"forge.example" in content for content in files.values())


def test_names_that_look_alike_have_pages_of_their_own():
    names = ["Orders", "orders", "Orders!", "订单", "支付", "../..", "a--2", "a", "x" * 200, "x" * 199]
    series = [module_series(name) for name in names]

    assert len({one.lower() for one in series}) == len(names)
    assert all(one.count("/") == 1 and one.isascii() and "--" not in one and len(one) < 64 for one in series)


def test_a_large_design_continues_on_further_pages_and_shows_everything_once(tmp_path):
    site = written(designed(modules=2, units=230), tmp_path / "sdd")
    pages = [parsed(file.read_bytes()) for file in site.glob("module/*.html")]

    assert len(pages) == 8
    assert sorted(one["id"] for page in pages for one in page.select(".unit")) == [f"U-{n:03}" for n in range(1, 231)]
    assert sum(len(page.select("#panel-stories tr")) for page in pages) == 230
    assert parsed((site / "units.html").read_bytes()).select("#waves a")
    assert faults(tmp_path) == ["sdd/index.html: ../prd/index.html leads nowhere"]


def test_a_design_whose_units_are_all_gone_still_has_its_pages():
    project = designed()
    publish(project, removed_units=list(project.design.units), removed_modules=list(project.design.modules))
    files = drawn(project)

    assert all(parsed(files[path]).select(".blank") for path in ("modules.html", "units.html"))
    assert "Removed U-001" in words(parsed(files["index.html"]))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_status_and_kind_has_a_phrase(language):
    say = words_of(language, "devloop.sdd")
    named = {
        "status": (UnitStatus, StoryStatus, AdrStatus),
        "mismatch": (Mismatch.__annotations__["code"],),
        "request": (PullRequest.__annotations__["state"],),
        "insight": (InsightKind,),
        "concept": (ConceptKind,),
        "field": (UnitField,),
    }

    assert all(say(f"{prefix}_{one}") for prefix, kinds in named.items() for kind in kinds for one in get_args(kind))
