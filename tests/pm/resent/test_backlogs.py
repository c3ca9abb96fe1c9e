import pytest

from devloop_gateway.documents import read_document
from tests.support.offline import OfflineProject

HEADER = ["Key", "Epic", "Role", "Requirement", "Priority", "Status", "Assignee"]
ROWS = [
    ["SHED-1", "Loans", "Member", "Can borrow a tool for 7 days", "Could", "Open", "Ana"],
    ["SHED-2", "Loans", "Member", "Can reserve a ladder online", "Should", "Open", "Ana"],
    ["SHED-3", "Upkeep", "Volunteer", "Can send a blunt saw for repair", "Could", "Open", "Ben"],
    ["SHED-4", "Upkeep", "Volunteer", "Can print a shelf label", "Could", "Open", "Ben"],
]
STORY = """# Requirements

### Requirement 1

**User Story:** As a member, I want to borrow a tool, so that I need not buy it

#### Acceptance Criteria

1. WHEN a tool is free THEN the system SHALL lend it
2. WHEN a loan is 7 days old THEN the system SHALL send a reminder
3. WHEN a tool is late THEN the system SHALL charge a fee
"""


def sheet(rows=ROWS, header=HEADER):
    return read_document("shed.csv", "\n".join(",".join(row) for row in [header, *rows]).encode())


def changed(place, rows=ROWS, **cells):
    row = [cells.get(name, cell) for name, cell in zip(HEADER, rows[place], strict=True)]
    return [*rows[:place], row, *rows[place + 1 :]]


@pytest.fixture(params=["rules", "model"])
def backlog(request):
    """Drafted by rules, since the stand-in does not read cells."""
    project = OfflineProject()
    project.send(sheet(), "shed.csv")
    project.choose(request.param)
    return project


@pytest.mark.parametrize(
    "second",
    [
        sheet([[*row[:5], "In progress", "Cy"] for row in ROWS]),
        sheet([[f"SHED-{place}", *row[1:]] for place, row in enumerate(reversed(ROWS), 1)]),
        sheet([[*reversed(row), "3", "2027-01-04"] for row in ROWS], [*reversed(HEADER), "Points", "Last modified"]),
        sheet([row[2:4] for row in ROWS], HEADER[2:4]),
    ],
    ids=["status", "reordered and renumbered", "more columns", "fewer columns"],
)
def test_columns_that_only_file_a_row_change_nothing(backlog, second):
    backlog.edit("R-001", priority="must")
    backlog.remove("R-002")
    backlog.edit("R-003", kind="out_of_scope")
    before = backlog.prd

    assert backlog.send(second, "export.xlsx") == []
    assert backlog.prd is before


def test_a_changed_priority_is_taken_and_a_persons_words_stay(backlog):
    backlog.edit("R-001", "Members can borrow a power tool for 7 days.")

    assert backlog.send(sheet(changed(0, Priority="Must")), "shed.csv") == []
    assert (backlog.requirement("power").priority, len(backlog.texts)) == ("must", 4)


@pytest.mark.parametrize(("option", "priority"), [("keep", "must"), ("replace", "should")])
def test_a_priority_that_both_changed_is_asked(backlog, option, priority):
    backlog.edit("R-001", priority="must")

    (change,) = backlog.send(sheet(changed(0, Priority="Should")), "shed.csv")
    backlog.decide(option)

    assert "Must" in change.why
    assert "Should" in change.why
    assert (backlog.requirement("borrow").id, backlog.requirement("borrow").priority) == ("R-001", priority)


def test_a_reworded_row_keeps_a_persons_priority(backlog):
    backlog.edit("R-001", priority="must")

    backlog.send(sheet(changed(0, Requirement="Can borrow a tool for 10 days")), "shed.csv")
    backlog.decide("replace")

    assert (backlog.requirement("10 days").id, backlog.requirement("10 days").priority) == ("R-001", "must")


def test_a_changed_role_rewords_its_requirement(backlog):
    assert len(backlog.send(sheet(changed(3, Role="Manager")), "shed.csv")) == 1
    backlog.decide("replace")

    assert backlog.requirement("Manager").id == "R-004"


def test_a_changed_epic_moves_the_requirement_and_its_story(backlog):
    assert backlog.send(sheet(changed(3, Epic="Signs")), "shed.csv") == []

    assert backlog.feature_of(backlog.requirement("label")) == backlog.feature_of(backlog.story_of("R-004")) == "Signs"


def test_a_status_that_refuses_a_row_and_one_that_opens_it_again_are_asked(backlog):
    for status, kind in (("Rejected", "out_of_scope"), ("Open", "functional")):
        assert len(backlog.send(sheet(changed(1, Status=status)), "shed.csv")) == 1
        backlog.decide("replace")
        assert (backlog.requirement("ladder").id, backlog.requirement("ladder").kind) == ("R-002", kind)


def test_a_removed_row_asks_if_its_priority_changes_and_not_if_it_is_refused(backlog):
    backlog.remove("R-002")

    assert backlog.send(sheet(changed(1, Status="Rejected")), "shed.csv") == []
    assert len(backlog.send(sheet(changed(1, Priority="Must")), "shed.csv")) == 1
    assert len(backlog.texts) == 3


def test_a_row_that_keeps_its_key_is_the_same_row_in_any_words(backlog):
    (change,) = backlog.send(sheet(changed(1, Requirement="Can book scaffolding by phone")), "shed.csv")
    backlog.decide("replace")

    assert (change.against[0].id, backlog.requirement("scaffolding").id) == ("R-002", "R-002")


def test_an_edit_made_while_a_version_waits_is_not_overwritten(backlog):
    backlog.send(sheet(changed(0, Priority="Must")[:3]), "shed.csv")
    backlog.edit("R-001", priority="should")
    backlog.decide("keep")

    assert backlog.requirement("borrow").priority == "should"


def test_a_removal_made_while_a_version_waits_stands(backlog):
    backlog.send(sheet(changed(0, Priority="Must")[:3]), "shed.csv")
    backlog.remove("R-001")
    backlog.decide("keep")

    assert list(backlog.texts) == ["R-002", "R-003", "R-004"]


def test_hand_written_criteria_outlive_a_change_of_the_documents(project):
    project.send(STORY, "requirements.md")
    story = project.story_of("R-001")
    lend, remind, _ = (criterion.text for criterion in story.criteria)
    project.edit(story.id, title="Tool loans", criteria=(lend, remind, "A deposit is taken first"))

    assert project.send(STORY.replace("7 days", "10 days"), "requirements.md") == []

    story = project.story_of("R-001")
    assert [criterion.text for criterion in story.criteria] == [
        lend,
        remind.replace("7", "10"),
        "A deposit is taken first",
    ]
    assert story.title == "Tool loans"


def test_a_storys_title_follows_a_merged_rewording(project):
    project.send(STORY.replace("a tool,", "a tool for 7 days,"), "requirements.md")
    project.edit("R-001", "As a member, I want to borrow a power tool for 7 days, so that I need not buy it")

    project.send(STORY.replace("a tool,", "a tool for 10 days,"), "requirements.md")
    project.decide("replace")

    assert "power tool for 10 days" in project.texts["R-001"]
    assert all("10 days" in getattr(project.story_of("R-001"), name) for name in ("title", "want"))


def test_a_story_that_a_person_reworded_takes_the_documents_new_criterion(project):
    project.send(STORY, "requirements.md")
    project.edit("R-001", text := "As a member, I want to borrow a power tool, so that I need not buy it")

    assert project.send(STORY.replace("7 days", "10 days").replace("Requirement 1", "Requirement 2")) == []

    criteria = " ".join(criterion.text for criterion in project.story_of("R-001").criteria)
    assert project.texts == {"R-001": text}
    assert "10 days" in criteria
    assert "7 days" not in criteria
