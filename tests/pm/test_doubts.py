"""Doubtful conflicts inside one document, and how conflicts show on the overview."""

import pytest
from bs4 import BeautifulSoup

from tests.support.site_rules import site_faults

KEPT, DELETED = "The system must keep drafts for 30 days.", "The system must delete drafts after a week."


@pytest.fixture
def blog(server):
    return server.project("Editors can publish an article.", KEPT, DELETED)


def marks(project):
    """Requirement id → the ids that the marks on its latest record link to."""
    pages = [BeautifulSoup(path.read_text(), "lxml") for path in (project.folder / "prd/feature").glob("*.html")]
    records = (record for page in pages for record in page.select("[data-requirement]"))
    latest = {record["data-item"]: [link.text for link in record.select("[data-doubt] a")] for record in records}
    return {key: links for key, links in latest.items() if links}


def test_both_sides_are_published_and_marked_and_hold_up_no_work(blog):
    kept, deleted = blog.requirement(KEPT)["id"], blog.requirement(DELETED)["id"]
    (asked,) = blog.items("/interventions")

    assert (blog.first["outcome"], asked["requirement_ids"]) == ("published", [kept, deleted])
    assert marks(blog) == {kept: [deleted, asked["id"]], deleted: [kept, asked["id"]]}
    assert site_faults(blog.folder / "prd") == []
    assert blog.accept()["ok"]
    blog.pass_all_units()
    assert blog.items("/interventions") == [asked]


@pytest.mark.parametrize(
    ("option", "left"), [("yes", {KEPT, DELETED}), ("retire-first", {DELETED}), ("retire-second", {KEPT})]
)
def test_an_answer_keeps_both_or_retires_either(blog, option, left):
    blog.edit(blog.requirement(KEPT)["id"], priority="could")
    (asked,) = blog.items("/interventions")

    assert blog.decide(asked, option)["outcome"] == "published"

    assert set(blog.texts.values()) & {KEPT, DELETED} == left
    assert (blog.items("/interventions"), marks(blog), site_faults(blog.folder / "prd")) == ([], {}, [])


def test_an_option_that_retires_shows_its_cost_and_words_are_refused(blog):
    blog.accept()
    (asked,) = blog.items("/interventions")

    costs = {option["id"]: option["units"] for option in blog.get(f"/interventions/{asked['id']}/cost")["options"]}
    refusal = blog.request("POST", f"/interventions/{asked['id']}/resolve", json={"text": "Keep them for a year."})

    assert [option for option, units in costs.items() if units] == ["retire-first", "retire-second"]
    assert (refusal.is_client_error, "retire-first" in refusal.text) == (True, True)


def test_rewording_a_side_ends_the_question(blog):
    blog.edit(blog.requirement(DELETED)["id"], text="The system must empty the bin on request.")

    assert (blog.items("/interventions"), marks(blog)) == ([], {})


def test_a_later_document_may_doubt_itself_but_still_waits_if_it_contradicts_the_prd(server):
    project = server.project("Editors can publish an article.")

    assert project.say(f"- {KEPT}\n- {DELETED}")["outcome"] == "published"
    assert len(marks(project)) == 2
    assert project.say("Only admins can publish an article.")["outcome"] == "conflict"


def test_rows_of_one_table_do_not_conflict(server):
    project = server.project()

    result = project.say("| Requirement |\n|---|\n| A quote is valid for 14 days. |\n| A quote is valid for 30 days. |")

    assert (result["outcome"], len(project.texts), project.items("/interventions")) == ("published", 2, [])


def test_many_conflicts_take_one_place_on_the_overview(server):
    things = ("booking", "quote", "voucher")
    project = server.project(*(f"A {thing} must be held for {days} days." for thing in things for days in (2, 5)))

    def overview():
        return BeautifulSoup(project.page("index.html"), "lxml")

    assert overview().select_one("details.conflicts > summary").text == "3 conflicts wait for a decision"
    assert len(overview().select("details.conflicts:not([open]) > [data-conflict]")) == 3
    assert site_faults(project.folder / "prd") == []
    project.decide(project.first, "keep")
    assert (overview().select("details.conflicts"), len(overview().select("[data-conflict]"))) == ([], 2)


def test_one_label_under_two_headings_is_only_a_doubt(server):
    plans = (f"## {plan} plan\n- Storage: members can keep {size} GB." for plan, size in (("Free", 1), ("Team", 50)))
    project = server.project("# Drive", *plans)

    assert (project.first["outcome"], len(project.texts)) == ("published", 2)


@pytest.mark.parametrize(
    ("earlier", "feedback"),
    [
        ("Only managers can refund a payment.", "Members can pay for a membership by card or PayPal."),
        ("A class has at most 12 places.", "Guests can book one trial class."),
    ],
)
def test_one_shared_word_is_no_conflict(server, earlier, feedback):
    assert server.project(earlier).say(feedback)["outcome"] == "published"
