import pytest

from tests.support.offline import OfflineProject

BRIEF = """# Tool shed

## Loans

- Members can borrow a tool for 7 days.
- Members can reserve a ladder online.
- Members can rate a returned drill.

## Upkeep

- Staff can send a blunt saw for repair.
- Staff can print a shelf label.
"""
SHORT = "Members can borrow a tool for 7 days. Members can reserve a ladder online."
CHINESE = "# 工具屋\n\n- 会员可以借用工具 7 天。\n- 会员可以在线预约梯子。\n- 管理员可以打印货架标签。\n"
NAMES = pytest.mark.parametrize("filename", ["shed.md", "Shed (final).txt", "stdin", None])


@pytest.fixture
def shed(project):
    project.send(BRIEF, "shed.md")
    return project


@pytest.fixture
def corrected(shed):
    shed.edit("R-001", "Members can borrow a power tool for 7 days.", priority="must")
    shed.remove("R-003")
    shed.edit("R-005", kind="out_of_scope")
    return shed


def asked(changes):
    """The ids of the requirements that would change, and the texts that are asked for."""
    ids = [cited.id for change in changes for cited in change.against]
    return ids, [proposal.text for change in changes for proposal in change.proposals]


@NAMES
def test_the_same_text_undoes_nothing(corrected, filename):
    before = corrected.prd

    assert corrected.send(BRIEF, filename) == []
    assert corrected.prd is before


@NAMES
def test_a_changed_line_is_merged_with_a_persons_edit_of_other_words(corrected, filename):
    merged = "Members can borrow a power tool for 10 days."

    assert asked(corrected.send(BRIEF.replace("7 days", "10 days"), filename)) == (["R-001"], [merged])
    corrected.decide("replace")

    assert (corrected.texts["R-001"], corrected.requirement("power").priority) == (merged, "must")
    assert (list(corrected.texts), corrected.requirement("label").kind) == (
        ["R-001", "R-002", "R-004", "R-005"],
        "out_of_scope",
    )


def test_the_edit_lasts_through_a_third_and_a_fourth_version(corrected):
    for days in ("10 days", "14 days", "3 weeks"):
        corrected.send(BRIEF.replace("7 days", days), "shed.md")
        corrected.decide("replace")
        assert corrected.texts["R-001"] == f"Members can borrow a power tool for {days}."
    assert "R-003" not in corrected.texts
    assert len(corrected.texts) == 4


def test_a_change_of_the_same_words_shows_both(shed):
    shed.edit("R-001", "Members can borrow a tool for 5 days.")

    (change,) = shed.send(BRIEF.replace("7 days", "10 days"))

    assert (change.against[0].text[-7:], change.proposals[0].text[-8:]) == ("5 days.", "10 days.")
    assert "both changed" in change.why
    assert "7 days" in change.why


def test_a_document_that_catches_up_with_an_edit_asks_nothing(corrected):
    assert corrected.send(BRIEF.replace("a tool", "a power tool")) == []
    assert len(corrected.texts) == 4


def test_accepted_feedback_is_kept_like_an_edit(shed):
    shed.send("Members can borrow a tool for 5 days.")
    shed.decide("replace")

    assert shed.send(BRIEF) == []
    assert asked(shed.send(BRIEF.replace("a tool", "any tool")))[1] == ["Members can borrow any tool for 5 days."]


@pytest.mark.parametrize(
    "second", [BRIEF.replace("7 days", "10 days"), BRIEF.replace("- Members can borrow a tool for 7 days.\n", "")]
)
def test_what_was_refused_is_not_asked_again(shed, second):
    before = shed.texts
    assert asked(shed.send(second))[0] == ["R-001"]
    shed.decide("keep")

    assert (shed.send(second), shed.texts) == ([], before)


def test_a_refused_change_does_not_ride_on_the_next(shed):
    shed.send(BRIEF.replace("7 days", "10 days"))
    shed.decide("keep")

    third = BRIEF.replace("a tool for 7", "a cordless tool for 10")

    assert asked(shed.send(third)) == (["R-001"], ["Members can borrow a cordless tool for 7 days."])


@pytest.mark.parametrize(("option", "returns"), [("keep", False), ("replace", True)])
def test_a_changed_line_whose_requirement_was_removed_asks(corrected, option, returns):
    second = BRIEF.replace("returned drill", "returned drill with stars")

    (change,) = corrected.send(second)
    assert "R-003" in change.why
    assert len(corrected.texts) == 4
    corrected.decide(option)

    assert ("Members can rate a returned drill with stars." in corrected.texts.values()) == returns
    assert corrected.send(second) == []


def test_a_line_that_was_left_out_once_asks_when_it_changes_again(corrected):
    corrected.send(BRIEF.replace("returned drill", "returned drill with stars"))
    corrected.decide("keep")

    assert len(corrected.send(BRIEF.replace("returned drill", "returned drill with five stars"))) == 1
    assert len(corrected.texts) == 4


def test_a_changed_line_whose_requirement_was_excluded_asks_and_stays_out(corrected):
    assert asked(corrected.send(BRIEF.replace("shelf label", "shelf label in colour")))[0] == ["R-005"]
    corrected.decide("replace")

    assert (corrected.requirement("colour").id, corrected.requirement("colour").kind) == ("R-005", "out_of_scope")


def test_dropping_what_people_removed_or_excluded_asks_nothing(corrected):
    second = BRIEF.replace("- Members can rate a returned drill.\n", "").replace("- Staff can print a shelf label.", "")

    assert corrected.send(second) == []


def test_an_older_version_after_a_newer_one_only_asks(shed):
    shed.remove("R-003")
    shed.send(BRIEF.replace("7 days", "10 days").replace("rate a returned drill", "pay a deposit by card"))
    shed.decide("replace")
    before = shed.texts

    ids, texts = asked(shed.send(BRIEF, "shed.md"))

    assert sorted(ids) == ["R-001", "R-006"]
    assert "Members can rate a returned drill." in texts
    shed.decide("keep")
    assert shed.texts == before


@NAMES
@pytest.mark.parametrize(
    "part", [BRIEF[BRIEF.index("## Upkeep") :], BRIEF[BRIEF.index("## Loans") : BRIEF.index("## Upkeep")]]
)
def test_a_part_of_the_document_drops_nothing(corrected, part, filename):
    before = corrected.texts

    assert (corrected.send(part, filename), corrected.texts) == ([], before)


def test_a_change_made_in_a_part_outlives_the_whole_sent_again(shed):
    part = "## Upkeep\n\n- Staff can send a blunt saw for sharpening.\n- Staff can print a shelf label.\n"
    assert asked(shed.send(part))[0] == ["R-004"]
    shed.decide("replace")

    assert shed.send(BRIEF) == []
    assert asked(shed.send(BRIEF.replace("- Members can reserve a ladder online.\n", ""))) == (["R-002"], [])
    assert "sharpening" in shed.texts["R-004"]


def test_a_pasted_brief_of_two_sentences_is_merged(project):
    project.send(SHORT)
    project.edit("R-001", "Members can borrow a power tool for 7 days.")
    project.remove("R-002")

    assert project.send(SHORT) == []
    project.send(SHORT.replace("7", "10"))
    project.decide("replace")

    assert project.texts == {"R-001": "Members can borrow a power tool for 10 days."}


def test_a_removed_line_that_is_sent_by_itself_is_added(corrected):
    assert corrected.send("Members can rate a returned drill.") == []
    assert corrected.requirement("drill").id == "R-006"


def test_a_chinese_brief_is_merged(project):
    project.send(CHINESE, "需求.md")
    project.edit("R-001", "会员可以借用电动工具 7 天。")
    project.remove("R-002")

    assert project.send(CHINESE) == []
    (change,) = project.send(CHINESE.replace("7 天", "10 天"))
    project.decide("replace")

    assert "人工修改已保留" in change.why
    assert project.texts == {"R-001": "会员可以借用电动工具 10 天。", "R-003": "管理员可以打印货架标签。"}


@pytest.mark.parametrize("label", ["REQ-0{} ", "FR-{}: ", "[SHED-{}] ", "2.{} ", "{}. "])
def test_labels_that_shift_change_nothing(project, label):
    lines = [line[2:] for line in BRIEF.splitlines() if line.startswith("- ")]

    def labelled(lines):
        return "# Tool shed\n\n" + "\n\n".join(label.format(place) + line for place, line in enumerate(lines, 1))

    project.send(labelled(lines), "shed.docx")
    project.remove("R-002")
    before = project.texts

    assert project.send(labelled(["Guests can browse the catalogue.", *lines]), "shed-2.docx") == []
    assert {key: text for key, text in project.texts.items() if "Guests" not in text} == before != project.texts


def test_a_name_with_a_number_is_no_label(project):
    first = f"{BRIEF}- SHA-256 hashes must protect the passwords.\n"
    project.send(first)

    assert asked(project.send(first.replace("256", "512")))[0] == ["R-006"]


def test_renamed_headings_and_reordered_lines_change_nothing(corrected):
    before, (title, *sections) = corrected.texts, BRIEF.replace("Upkeep", "Workshop").split("## ")

    assert corrected.send(f"{title}## {sections[1]}\n## {sections[0]}") == []
    assert corrected.texts == before


def test_a_line_that_moves_out_of_scope_and_back_keeps_its_id(shed):
    line = "- Members can reserve a ladder online.\n"
    for text, kind in (
        (f"{BRIEF.replace(line, '')}\n## Out of scope\n\n{line}", "out_of_scope"),
        (BRIEF, "functional"),
    ):
        assert asked(shed.send(text))[0] == ["R-002"]
        shed.decide("replace")
        assert (shed.requirement("ladder").id, shed.requirement("ladder").kind) == ("R-002", kind)


def test_a_changed_item_leaves_the_rest_of_its_list_as_people_left_it():
    project, brief = (
        OfflineProject(),
        "Members can:\n\n- borrow a tool for 7 days\n- reserve a ladder\n- rate a drill\n",
    )
    project.send(brief)
    project.edit("R-002", "Members can reserve a tall ladder")
    project.remove("R-003")

    assert asked(project.send(brief.replace("7", "10")))[0] == ["R-001"]
    project.decide("replace")
    project.send(brief.replace("7", "10").replace("Members", "Neighbours"))
    project.decide("keep")

    assert [text.rstrip(".") for text in project.texts.values()] == [
        "Members can borrow a tool for 10 days",
        "Members can reserve a tall ladder",
    ]


def test_a_changed_line_that_a_person_sorted_as_context_asks(shed):
    shed.sort("ladder", "context")

    assert shed.send(BRIEF) == []
    assert len(shed.send(BRIEF.replace("ladder online", "ladder online or by phone"))) == 1
    assert "R-002" not in shed.texts
    assert len(shed.texts) == 4


def test_a_document_on_the_same_pattern_about_others_is_only_added(shed):
    other = "# Guests\n\n- Guests can borrow a tool for 7 days.\n- Guests can reserve a ladder online.\n"

    changes = shed.send(f"{other}- Guests can rate a returned drill.\n", "guests.md")

    assert all(change.proposals and not change.proposals[0].merged for change in changes)


def test_a_models_own_wording_is_merged_with_a_persons_edit():
    project = OfflineProject("model")
    project.journal.reword = lambda statement: statement.replace("Members can", "The system shall let a member")
    project.send(BRIEF)
    project.edit("R-001", "The system shall let a member borrow a power tool for 7 days.")

    assert asked(project.send(BRIEF.replace("7 days", "10 days").replace("online", "by phone")))[1] == [
        "The system shall let a member borrow a power tool for 10 days.",
        "The system shall let a member reserve a ladder by phone.",
    ]


def test_the_number_in_a_label_is_no_amount():
    def labelled(*lines):
        return "\n\n".join(f"REQ-0{place} {line}" for place, line in enumerate(lines, 1))

    project, lines = OfflineProject(), ("Members can sign in at a kiosk.", "Guards can see who is on the site.")
    project.send(labelled(*lines), "gate.docx")

    assert project.send(labelled("Members can scan a code from their invitation.", *lines), "gate.docx") == []
    assert (project.requirement("kiosk").text, project.requirement("kiosk").own_id) == (lines[0], "REQ-01")


def test_a_new_row_of_a_table_contradicts_none_of_the_others():
    project, table = OfflineProject(), "# Plans\n\n| Plan | Storage |\n|---|---|\n| Free | 1 GB |\n| Team | 50 GB |\n"
    project.send(table, "plans.md")

    assert project.send(f"{table}| Team plus | 80 GB |\n", "plans.md") == []
    assert len(project.texts) == 3


def test_keeping_both_adds_the_new_line_and_leaves_the_old_requirement(shed):
    second = BRIEF.replace("reserve a ladder online", "reserve a ladder at the desk")
    shed.send(second)
    shed.decide("reading-1")

    assert [shed.requirement(words).id for words in ("online", "desk")] == ["R-002", "R-006"]
    assert shed.send(second) == []
