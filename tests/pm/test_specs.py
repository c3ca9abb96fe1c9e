"""Documents that spell out their stories keep them, with criteria, priorities and ids, whichever engine drafts."""

import io
import json
import zipfile

import pytest

from devloop.project.errors import Invalid, NotFound
from devloop.text.statements import split_statements
from devloop_cli.arguments import named_file
from devloop_gateway.documents import feature_files, json_files, specs
from devloop_pm.specs.paragraphs import paragraphs_of
from devloop_pm.specs.reading import Structure
from tests.support.agent import answer_all, next_draft

SPEC_KIT = """# Feature Specification: Ferry Tickets

**Feature Branch**: `004-ferry`
**Status**: Draft

## User Scenarios & Testing *(mandatory)*

### User Story 1 - Buy a Ticket (Priority: P1)

A passenger picks a crossing. They pay by card.

**Why this priority**: Nothing sails without it.

**Acceptance Scenarios**:

1. **Given** a free seat, **When** the passenger pays, **Then** a ticket is issued.
2. **Given** a full ferry, **When** the passenger pays, **Then** the card is not charged.

### User Story 2 - Get a Refund (Priority: P2)

A passenger returns a ticket.

**Acceptance Scenarios**:

1. **Given** an unused ticket, **When** it is returned, **Then** the fare is refunded.

## Requirements *(mandatory)*

- **FR-001**: System MUST hold a seat for 10 minutes.
- **FR-002**: System MUST hold a seat for 20 minutes.
"""
BMAD = """# Ferry - Epic Breakdown

### FR Coverage Map

FR1: Epic 2 - Boarding

## Epic 2: Boarding

Crew get people on board quickly.

### Story 2.3: Scan a Ticket

As a deckhand,
I want to scan a ticket,
So that the queue moves.

**Acceptance Criteria:**

**Given** a valid ticket
**When** I scan it
**Then** the screen shows:
- the name
- the seat
**And** the gate opens

**Given** a used ticket
**When** I scan it
**Then** the gate stays shut

**Technical Notes:**
- Reuse the old scanner.
"""
KIRO = """# Requirements Document

### Requirement 4

**User Story:** As a purser, I want to close a crossing, so that no more tickets are sold.

#### Acceptance Criteria

1. WHEN a crossing is closed THEN the system SHALL refuse a sale
2. WHEN the ferry leaves, THE system SHALL close the crossing. It SHALL log the time.
3. IF nobody is booked THEN the system SHALL cancel it
"""
FEATURE = """@PORT-7
Feature: Board a car

  Background:
    Given a deck with *2* lanes

  Scenario Outline: By height
    When a car of <height> m arrives
    Then it goes to <lane>

    Examples:
      | height | lane |
      | 1.5    | low  |

  Rule: Lorries go last
    Scenario: A lorry
      When it shows the note
        \"\"\"
        fuel
        only
        \"\"\"
      Then it waits
"""
TASKS = [
    {
        "id": 3,
        "title": "Print manifests",
        "description": "List everybody on board.",
        "details": "Use this:\n```sql\nSELECT * FROM seat\n```",
        "testStrategy": "Compare with the bookings.",
        "priority": "high",
        "status": "pending",
        "subtasks": [
            {"id": 1, "title": "Sort", "description": "By surname."},
            {"id": 2, "title": "Fax it", "status": "cancelled"},
        ],
    },
    {"id": 4, "title": "Sell duty-free", "status": "cancelled"},
]


def written(text):
    return Structure(paragraphs_of(text, split_statements(text))).requirements


def criteria_of(story):
    return [criterion["text"] for criterion in story["criteria"]]


def uploaded(server, filename, text):
    project = server.project()
    assert project.upload(filename, text.encode())["outcome"] == "published"
    return project


def by_own_id(project):
    return {story["own_id"]: story for story in project.items("/stories")}


def test_a_spec_kit_file_keeps_its_stories_priorities_and_ids(server):
    project = uploaded(server, "spec.md", SPEC_KIT)

    stories = by_own_id(project)
    assert [(key, story["priority"], len(story["criteria"])) for key, story in stories.items()][:2] == [
        ("User Story 1", "must", 2),
        ("User Story 2", "should", 1),
    ]
    assert stories["User Story 1"]["title"] == "Buy a Ticket"
    assert {requirement["own_id"]: requirement["text"] for requirement in project.items("/requirements")} == {
        "User Story 1": "A passenger picks a crossing. They pay by card.",
        "User Story 2": "A passenger returns a ticket.",
        "FR-001": "System MUST hold a seat for 10 minutes.",
        "FR-002": "System MUST hold a seat for 20 minutes.",
    }


def test_an_own_id_is_searched_and_reaches_packages_and_exports(server):
    project = uploaded(server, "spec.md", SPEC_KIT)
    key = project.requirement("10 minutes")["id"]
    project.accept()

    assert key in [hit["anchor"] for hit in project.items("/search", q="FR-001")]
    package = project.request(
        "GET", f"/units/{project.unit_of('10 minutes')['id']}/context", params={"format": "markdown"}
    )
    assert f"{key} (FR-001)" in package.text
    for form in ("markdown", "csv", "html"):
        assert "FR-001" in project.request("GET", "/export", params={"format": form}).text


def test_a_revised_file_changes_the_criteria_of_the_same_story(server):
    project = uploaded(server, "requirements.md", KIRO)
    before = by_own_id(project)["Requirement 4"]

    revised = KIRO.replace("3. IF nobody is booked", "3. IF a storm is forecast")
    assert project.upload("requirements.md", revised.encode())["outcome"] == "published"
    assert project.upload("requirements.md", f"{revised}4. THE system SHALL ring".encode())["outcome"] == "published"

    (after,) = project.items("/stories")
    assert after["id"] == before["id"]
    assert criteria_of(after) == [
        *criteria_of(before)[:2],
        "IF a storm is forecast THEN the system SHALL cancel it",
        "THE system SHALL ring",
    ]


def test_criteria_outlive_edits_and_feedback_adds_to_them(server):
    project = uploaded(server, "requirements.md", KIRO)
    (requirement,), before = project.items("/requirements"), criteria_of(by_own_id(project)["Requirement 4"])

    project.edit(requirement["id"], priority="must")
    project.say(f"{requirement['text']} Acceptance criteria: the office is told")
    assert criteria_of(by_own_id(project)["Requirement 4"]) == [*before, "the office is told"]

    project.edit(requirement["id"], text="A captain can close a crossing.")
    story = by_own_id(project)["Requirement 4"]
    assert story["needs_review"]
    assert set(before) < set(criteria_of(story))


def test_an_agent_is_not_shown_the_criteria_and_they_stand(server):
    project = server.project(engine="agent")
    project.start(f"{KIRO}\n## Timetable\n\nPassengers can see the timetable.")

    assert "refuse a sale" not in json.dumps(next_draft(project))
    answer_all(project)

    assert len(by_own_id(project)["Requirement 4"]["criteria"]) == 3
    assert project.requirement("timetable")


def test_tasks_become_stories_and_a_cancelled_one_orders_no_work(server):
    project = uploaded(server, "tasks.json", json.dumps({"master": {"tasks": TASKS}}))

    (story,) = project.items("/stories")
    assert (story["own_id"], story["title"], story["priority"]) == ("Task 3", "Print manifests", "must")
    assert criteria_of(story) == ["Compare with the bookings.", "Sort: By surname."]
    assert project.requirement("everybody")["definition"] == TASKS[0]["details"]
    assert project.requirement("duty-free")["kind"] == "out_of_scope"


def test_a_bmad_story_has_whole_scenarios_and_its_epic_as_feature():
    (story,) = written(BMAD)

    assert (story.own_id, story.title, story.feature) == ("Story 2.3", "Scan a Ticket", "Boarding")
    assert story.criteria == (
        "Given a valid ticket, When I scan it, Then the screen shows: the name; the seat, And the gate opens",
        "Given a used ticket, When I scan it, Then the gate stays shut",
    )


def test_a_gherkin_scenario_keeps_its_background_examples_and_doc_string():
    car, lorries = written(feature_files.read(FEATURE.encode()))

    assert (car.own_id, car.feature, lorries.feature, lorries.text) == (
        "PORT-7",
        *["Board a car"] * 2,
        "Lorries go last",
    )
    assert car.criteria + lorries.criteria == (
        "Scenario Outline: By height: Given a deck with *2* lanes, When a car of <height> m arrives, "
        "Then it goes to <lane>, Examples: [height, lane] [1.5, low]",
        'Scenario: A lorry: Given a deck with *2* lanes, When it shows the note "fuel\\nonly", Then it waits',
    )


@pytest.mark.parametrize(
    "text",
    [
        "# Port\n\n## Sales\n\nPeople can pay.\n\n### Acceptance criteria\n\n- Cards work\n- Cash works\n\n## Z",
        "People can pay.\n\n**Acceptance Criteria:**\n- [ ] Cards work\n- [ ] Cash works\n\nCrew can rest.",
        "People can pay.\nAcceptance criteria:\n1. Cards work\n2. Cash works\n\nCrew can rest.",
        "People can pay. Acceptance criteria: Cards work; Cash works",
        "- Crew rest.\n- People can pay.\n  - Acceptance criteria:\n    - Cards work\n    - Cash works\n- Dogs go.",
        "- People can pay. Acceptance criteria:\n  - Cards work\n  - Cash works\n- Dogs go free.",
        "People can pay.\n\n**验收标准**\n\n1. Cards work\n2. Cash works",
        "People can pay.\n验收标准：Cards work；Cash works",
    ],
)
def test_criteria_belong_to_the_requirement_before_them(text):
    assert [(found.text, found.criteria) for found in written(text)] == [
        ("People can pay.", ("Cards work", "Cash works"))
    ]


def test_chinese_stories_keep_their_criteria():
    text = "## 用户故事 2：退票（优先级：高）\n\n作为乘客，我希望退票。\n\n"
    text += "验收标准：\n- 假如票未使用\n- 当我退票\n- 那么票款退回\n- 座位释放"

    (story,) = written(text)

    assert (story.own_id, story.title, story.priority) == ("用户故事 2", "退票", "must")
    assert story.criteria == ("假如票未使用，当我退票，那么票款退回", "座位释放")


@pytest.mark.parametrize(
    "text",
    [
        "# Port\n\n## Features\n\n- People can pay.\n- Crew can rest.\n\n## Acceptance criteria\n\n- All tests pass.",
        "People can pay.\n\nGiven the budget, we then chose one card provider.",
        "Acceptance criteria are agreed later. FR-1 is covered elsewhere.",
    ],
)
def test_what_marks_no_single_requirement_is_left_to_the_engine(text):
    assert written(text) == []


@pytest.mark.parametrize(
    ("reader", "content", "cause"),
    [
        (json_files, b'{"name": "ferry"}', "no Task Master tasks"),
        (json_files, b'{"tasks": [{"id": 1}]}', "title"),
        (json_files, b"[1", "not valid JSON"),
        (feature_files, b"Feature: A\n  Scenario: B\n    Given c\n  nonsense", r"\(4:3\)"),
    ],
)
def test_a_file_that_is_not_its_format_is_refused_with_the_reason(reader, content, cause):
    with pytest.raises(Invalid, match=cause):
        reader.read(content)


def test_a_spec_kit_folder_is_one_document_without_its_plans(tmp_path):
    files = {
        "specs/001-tickets/spec.md": SPEC_KIT,
        "specs/001-tickets/plan.md": "- **FR-009**: Use Rust.",
        "specs/002-cars/spec.md": "# Feature Specification: Cars\n\n- **FR-001**: System MUST weigh cars.",
    }
    with pytest.raises(NotFound, match="no spec-kit"):
        named_file(str(tmp_path))
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
            archive.writestr(name, text)

    for text in (named_file(str(tmp_path))[1].decode(), specs.read(zipped.getvalue())):
        assert [found.feature for found in written(text)] == ["Ferry Tickets"] * 4 + ["Cars"]


def test_an_untitled_kiro_spec_is_named_by_its_folder(tmp_path):
    (folder := tmp_path / ".kiro/specs/car-lanes").mkdir(parents=True)
    story = "### Requirement 1\n\n**User Story:** As a driver, I want to pick a lane."
    (folder / "requirements.md").write_text(f"# Requirements Document\n\n## Requirements\n\n{story}")

    assert [found.feature for found in written(named_file(str(tmp_path))[1].decode())] == ["Car lanes"]
