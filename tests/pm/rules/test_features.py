import pytest

from tests.pm.rules.drafted import Drafted


def test_a_listed_feature_is_not_a_quality_for_one_word():
    drafted = Drafted("# Larder\n## Features\n- Scaling: Converts amounts to cups, improving readability.")
    assert drafted.kinds == ["functional"]


@pytest.mark.parametrize(
    "text",
    [
        "The kiosk shall be operational around the clock.",
        "Only the treasurer shall have the right to open the ledger.",
        "The screens shall look professional.",
        "Tax rates shall be changeable without code changes.",
        "The product shall be accessed through a browser.",
        "Receipts shall be kept as required by the Finance Act.",
    ],
)
def test_a_quality_is_not_a_function(text):
    assert Drafted(text).kinds in (["non_functional"], ["constraint"])


def test_captions_about_one_thing_make_one_feature():
    items = ["Menu planning: Plans a week.", "Menu printing: Prints a week.", "Timers: Rings when done."]
    assert Drafted("# Larder\n## Features\n- " + "\n- ".join(items)).features == ["Menu", "Timers"]


def test_lone_qualities_share_a_feature():
    drafted = Drafted("Pages must load within 2 seconds.\n\nPasswords must be hashed.\n\nIt must be easy to use.")
    assert drafted.features == ["Quality requirements"]


def test_an_acceptance_criterion_goes_to_the_feature_that_it_checks():
    drafted = Drafted(
        "# Larder\n## Shopping\nCooks can sort ingredients by aisle.\n## Timers\nCooks can start a timer.\n"
        "## Acceptance criteria\n- Every aisle must appear once."
    )
    assert [len(feature.requirements) for feature in drafted.plan.features] == [2, 1]


def test_what_a_backlog_has_left_goes_to_broad_subjects():
    wants = [f"edit recipe {number}" for number in range(14)] + ["use Remy to dim the lights", "lower the heating"]
    assert Drafted("\n".join(f"As a cook, I want to {want}." for want in wants)).features == ["Recipes", "Home control"]
