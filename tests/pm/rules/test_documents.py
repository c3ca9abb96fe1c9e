"""What a whole PRD's headings, captions and tables become."""

import pytest

from tests.pm.rules.drafted import Drafted

FEATURES = "".join(f"### {name}s\n- Cooks can print a {name.lower()}.\n" for name in ("Menu", "Recipe", "Label"))
PRD = f"# Larder\n## Background\nCooks lose recipes.\n## Users\nHome cooks.\n## Features\n{FEATURES}"


def added(text):
    """The drafted PRD, and the requirements that `text` adds to it."""
    drafted = Drafted(PRD + text)
    return drafted, [found for found in drafted.requirements if not found.text.startswith("Cooks can print a")]


@pytest.mark.parametrize("heading", ["Roadmap", "Future plans", "后续规划", "Marketing plan"])
def test_a_plan_is_neither_work_nor_out_of_scope_nor_asked_about(heading):
    drafted, new = added(f"## {heading}\n- Weekly meal planner\n- Export to PDF")
    assert (new, drafted.plan.guesses) == ([], {})


def test_a_lead_in_with_no_word_of_refusal_rules_nothing_out():
    drafted, _ = added("## Platform\n- Frontend: single-page application\n  - Built-in image optimization")
    assert "out_of_scope" not in drafted.kinds


def test_a_table_of_fields_is_one_requirement():
    _, [table] = added(
        "### Pantry\n| Field | Type | Note |\n|---|---|---|\n| name | text | Unique |\n| grams | int | |"
    )
    assert table.text == "Pantry: name (text, Unique); grams (int)"


def test_no_feature_is_guessed_beside_those_that_headings_name():
    drafted, _ = added("## Requirements\n- Cooks can rename the shelf.\n- Cooks can empty the shelf.")
    assert drafted.features == ["Menus", "Recipes", "Labels", "Other features"]


@pytest.mark.parametrize("noun", ["items", "numbers", "types"])
def test_a_general_noun_names_no_feature(noun):
    assert Drafted(f"Cooks can sort the {noun}.\nCooks can pin the {noun}.").features == ["Core features"]


@pytest.mark.parametrize(
    "text",
    [
        "A. Timers\n- Cooks can start a timer.",
        "a) Timers\n- Cooks can start a timer.",
        "**Timers.** Cooks can start a timer.",
    ],
)
def test_a_lettered_or_run_in_heading_names_a_feature_and_is_no_requirement(text):
    drafted = Drafted(f"# Larder\n## Features\n\n{text}")
    assert (drafted.features, drafted.texts) == (["Timers"], ["Cooks can start a timer."])


def test_a_folder_tree_asks_for_nothing():
    assert added("### Shelves\n├── shelves/ # sorts the jars\n└── labels/ # prints the labels")[1] == []


def test_a_need_is_not_lost_to_a_label_that_sounds_like_a_goal():
    drafted, new = added("### Scoring\n- 12 metrics: cost per serving, waste and calories")
    assert new or drafted.plan.guesses


def test_a_title_that_sounds_like_a_section_is_still_the_title():
    drafted = Drafted("# Marketing plan builder\n## Campaigns\n- Marketers can copy a campaign.")
    assert (drafted.plan.title, drafted.features) == ("Marketing plan builder", ["Campaigns"])
