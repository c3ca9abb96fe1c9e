"""After any change, nothing that is shown as live says what a requirement no longer does."""

import random
import re

import pytest
from bs4 import BeautifulSoup

from devloop.contracts.events import RequirementReceived
from devloop.contracts.prd import FIELDS, Feature, Flow, Passage, Persona, Question, Requirement, Term, View
from devloop_pm.agenda import Agenda
from devloop_pm.rewording import Rewording
from tests.pm.library import CHINESE, ENGLISH, Edited, live_text
from tests.support.author import amended
from tests.support.drafting import draft_prd
from tests.support.site_rules import site_faults


@pytest.fixture
async def library():
    return Edited(await draft_prd(ENGLISH))


@pytest.fixture
def lending(server):
    return server.project(ENGLISH, handoff="auto")


def criteria(story):
    return [criterion["text"] if isinstance(criterion, dict) else criterion.text for criterion in story["criteria"]]


def live_records(prd):
    for record in (record for kind in FIELDS if kind is not Feature for record in prd.active(kind)):
        if getattr(record, "kind", "") != "out_of_scope" and not getattr(record, "outdated", ()):
            yield record


@pytest.mark.parametrize("brief", [ENGLISH, CHINESE], ids=["en", "zh"])
@pytest.mark.parametrize("seed", range(6))
async def test_no_live_record_cites_or_quotes_what_a_requirement_no_longer_says(brief, seed):
    dice, project = random.Random(seed), Edited(await draft_prd(brief))
    amount = re.compile(r"\$\d+|\d+ (?:days|tools|minutes|reviews)|\d+[天件条]")
    said, written = set(), {}
    for step in range(16):
        asked = dice.choice(list(project.prd.active(Requirement)))
        said |= {asked.text.rstrip(".。"), *amount.findall(asked.text)}
        move = dice.choice(["amount", "amount", "scope", "scope", "write", "retire"])
        if move == "retire" and len(project.prd.wordings) > 3:
            await project.edit(asked.id, "remove")
        elif move == "scope" or asked.kind == "out_of_scope":
            await project.edit(asked.id, kind="functional" if asked.kind == "out_of_scope" else "out_of_scope")
        elif move == "write" and asked.id in project.prd.stories_of:
            story = project.story_of(asked.id)
            written[asked.id] = f"By hand {'x' * step}."
            await project.edit(story.id, criteria=(*criteria(dict(story)), written[asked.id]))
        elif amount.search(asked.text):
            await project.edit(asked.id, text=re.sub(r"\d+", str(30 + step), asked.text))

        wanted = {key: now.text for key, now in project.prd.standing(Requirement).items() if now.kind != "out_of_scope"}
        gone = [text for text in said if not any(text in standing for standing in wanted.values())]
        for record in live_records(project.prd):
            shown = str(record.model_dump(exclude={"source"}))
            assert [text for text in gone if re.search(rf"(?<!\d){re.escape(text)}(?!\d)", shown)] == [], record
            assert set(getattr(record, "requirement_ids", ())) <= wanted.keys(), record
        for key in written.keys() & wanted.keys():
            assert written[key] in criteria(dict(project.story_of(key)))


async def test_a_definition_takes_the_new_amount_and_a_goal_or_question_is_marked(library):
    loan = library.id_of("A loan lasts")

    await library.edit(loan, text="A loan lasts 10 days.")
    await library.edit(library.id_of("at most"), text="Members can borrow at most 6 tools at once.")

    assert library.named(Term)["Loan"].definition == "a tool held by a member for 10 days."
    assert "up to 6 tools" in library.named(Persona)["Member"].description
    marked = [found for kind in (Passage, Question) for found in library.prd.active(kind) if found.outdated]
    assert [found.text for found in marked] == ["90% of loans come back within 7 days.", "Is 7 days long enough?"]

    await library.edit(marked[0].id, "confirm")
    assert not library.prd.find(marked[0].id).outdated
    await library.edit(loan, text="A loan lasts 7 days.")
    assert not library.prd.find(marked[1].id).outdated


async def test_a_name_that_no_requirement_has_any_longer_is_marked(library):
    await library.edit(library.id_of("PayPal"), text="Members pay a deposit of $20 by Stripe.")

    marked = [record for kind in FIELDS for record in library.prd.active(kind) if getattr(record, "outdated", ())]
    assert [record.name for record in marked] == ["Member"]


async def test_terms_personas_questions_steps_and_screens_leave_the_scope_and_return(library):
    def chapters():
        kinds = (Term, Persona, Question, Flow, View)
        return {found.id: found.model_dump(exclude={"rev"}) for kind in kinds for found in library.prd.active(kind)}

    before, keys = chapters(), [library.id_of(said) for said in ("waitlist", "Couriers", "waiver", "QR", "tool page")]
    for key in keys:
        await library.edit(key, kind="out_of_scope")
    assert not re.search("(?i)waitlist|courier|waiver|QR|tool page", str(chapters()))

    for key in keys:
        await library.edit(key, kind="functional")
    after = chapters()
    for found in (*before.values(), *after.values()):
        found["needs"] = {need["text"] for need in found.get("needs", ())}
        found["requirement_ids"] = set(found["requirement_ids"])
    assert after == before


@pytest.mark.parametrize(
    ("text", "fee", "needs_review"),
    [
        ("The system shall charge $3 for each day that a tool is late.", "$3", False),
        ("The system shall charge $2 for each day that a power tool is late.", "$2", True),
    ],
)
async def test_a_reworded_requirement_keeps_its_documents_criteria(library, text, fee, needs_review):
    key = library.id_of("charge")

    await library.edit(key, text=text)

    story = library.story_of(key)
    assert (story.title, story.needs_review) == ("Late fees", needs_review)
    assert criteria(dict(story)) == [
        f"Given a tool that is 1 day late, when it is returned, then {fee} is charged.",
        "Given a tool returned on time, then nothing is charged.",
    ]


async def test_a_criterion_that_a_person_deleted_or_added_stays_so(library):
    key = library.id_of("charge")
    await library.edit(library.story_of(key).id, criteria=(criteria(dict(library.story_of(key)))[0], "It is mailed."))

    await library.edit(key, text="The system shall charge $3 for each day that a tool is late.")

    assert [text[-14:] for text in criteria(dict(library.story_of(key)))] == ["$3 is charged.", "It is mailed."]


@pytest.mark.parametrize(("days", "needs_review"), [(5, False), (9, True)])
async def test_written_criteria_return_from_out_of_scope(library, days, needs_review):
    key = library.id_of("renew")
    await library.edit(story_id := library.story_of(key).id, criteria=("It ends 5 days later.",))
    await library.edit(key, kind="out_of_scope")
    if days != 5:
        await library.edit(key, text=library.prd.wordings[key].replace("5", str(days)))

    await library.edit(key, kind="functional")

    story = library.story_of(key)
    assert (story.id, story.needs_review, story.want) == (story_id, needs_review, f"renew for {days} days")
    assert criteria(dict(story))[-1] == f"It ends {days} days later."
    assert len(story.criteria) == 1 + needs_review


@pytest.mark.parametrize("edit", [{"action": "confirm"}, {"title": "Renewal"}])
async def test_the_want_of_an_edited_story_follows_its_requirement(library, edit):
    key = library.id_of("renew")
    await library.edit(library.story_of(key).id, **edit)

    await library.edit(key, text="As a member, I want to extend by a week, so that I can finish my job.")

    story = library.story_of(key)
    assert (story.want, story.title) == ("extend by a week", edit.get("title", "Extend by a week"))
    assert "5 days" not in str(story)


@pytest.mark.parametrize(
    ("old", "new", "text", "carried", "is_exact"),
    [
        ("It lasts 7 days.", "It lasts 10 days.", "A 7-day loan ends.", "A 10-day loan ends.", True),
        ("借期为7天。", "借期为十天。", "借出7天后到期。", "借出十天后到期。", True),
        ("It costs $2 a day.", "It costs $3 a day.", "At $2 a day, 2 days cost $4.", None, False),
        ("Lock after 5 tries.", "Lock after 3 tries.", "After 5 tries, the sixth fails.", None, False),
        ("From 2 days to 9 days.", "From 3 days to 8 days.", "It takes 2 days.", None, False),
    ],
)
def test_an_amount_is_carried_only_where_that_is_exact(old, new, text, carried, is_exact):
    rewording = Rewording(old, new)

    assert (rewording.carried(text), rewording.is_exact([text])) == (carried or text, is_exact)


async def test_a_term_that_a_person_defined_is_marked_and_never_rewritten(library):
    own = library.named(Term)["Loan"].model_copy(update={"rev": 2, "basis": "confirmed", "definition": "7 days' use."})
    request = RequirementReceived(call_id="own", text_hash="", excerpt="", origin="lead", iso_ts="2027-01-02T09:00:00Z")
    await library.apply(request, Agenda(records=(own,)))

    await library.edit(library.id_of("A loan lasts"), text="A loan lasts 10 days.")

    term = library.named(Term)["Loan"]
    assert (term.definition, len(term.outdated)) == (own.definition, 1)


def test_after_edits_and_decisions_no_page_spec_or_package_is_outdated(lending):
    lending.decide(lending.say("A loan lasts 10 days."), "replace")
    lending.edit(lending.requirement("PayPal")["id"], text="Members pay a deposit of $30 by Stripe.")
    lending.edit(lending.requirement("waitlist")["id"], kind="out_of_scope")
    lending.remove(lending.requirement("Couriers")["id"])
    lending.settled()
    lending.get("/next")

    old, records = (
        re.compile(r"7 days|PayPal|\$20|Courier|queue for|expire"),
        ("original-req", "changelog", "revisions"),
    )
    pages = (page for page in lending.folder.glob("[ps][rd]d/**/*.html") if page.stem not in records)
    shown = {str(page): live_text(page.read_text()) for page in pages}
    shown |= {str(file): file.read_text() for file in lending.folder.glob("openspec/**/*.md")}
    shown |= {key: str(lending.get(f"/units/{key}/context")) for key in lending.units}
    assert {name: found for name, text in shown.items() if (found := old.findall(text))} == {}
    markdown = lending.request("GET", "/export", params={"format": "markdown"}).text
    assert "- Is 7 days long enough? (Out of date: written before a change to R-001)" in markdown
    assert site_faults(lending.folder / "prd") == []

    changelog = BeautifulSoup(lending.page("changelog.html"), "html.parser")
    row = changelog.select_one('[data-item="c-2-T-01"]')
    assert [row.find(name).text[-8:] for name in ("del", "ins")] == [" 7 days.", "10 days."]
    assert row.a["href"] == "product/glossary.html?history=2#T-01-r2"
    assert 'href="changelog.html#c-2-R-001"' in lending.page("index.html")


def test_written_criteria_return_when_feedback_excludes_and_asks_again(server):
    project = server.project("Members can book a class.", "Members can rate a trainer.")
    story = project.story_of(project.requirement("rate")["id"])
    project.edit(story["id"], criteria=["A rating has stars."])

    project.decide(project.say("Rating a trainer is out of scope."), "replace")
    project.say("Members can rate a trainer.")

    back = project.story_of(project.requirement("rate a")["id"])
    assert (back["id"], "A rating has stars." in criteria(back)) == (story["id"], True)


def test_a_model_keeps_a_documents_criteria_and_a_persons_term(claude):
    def redefine(reply, _):
        reply["terms"] = [{"name": "Product", "definition": "Something else."}]

    project = claude.project(ENGLISH[ENGLISH.index("### FR-010") : ENGLISH.index("## Checkout")], "Members can swim.")
    project.run("POST", "/items/T-01/confirm", base_rev=1)
    key = project.requirement("charge")["id"]
    claude.model.respond = amended(change=redefine)

    project.edit(key, text="The system shall charge $3 for each day that a tool is late.")

    assert [text[-19:] for text in criteria(project.story_of(key))] == ["then $3 is charged.", "nothing is charged."]
    assert "Something else" not in project.page("product/glossary.html")
