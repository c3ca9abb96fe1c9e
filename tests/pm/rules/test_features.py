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


def test_lone_qualities_share_a_feature():
    drafted = Drafted("Pages must load within 2 seconds.\n\nPasswords must be hashed.\n\nIt must be easy to use.")
    assert drafted.features == ["Quality requirements"]


def test_what_most_of_a_backlog_mentions_is_no_feature_and_a_lone_subject_is_none_either():
    wants = [f"edit the recipe {number}" for number in range(24)] + ["dim the lights", "lower the heating"]
    assert Drafted("\n".join(f"As a cook, I want to {want}." for want in wants)).features == ["Core features"]


@pytest.mark.parametrize("heading", ["🚀 Menus", "US-004: Menus ✅", "(a) Menus"])
def test_a_feature_is_named_without_its_number_or_pictures(heading):
    assert Drafted(f"# Larder\n## Features\n### {heading}\n- Cooks can print a menu.").features == ["Menus"]


def test_a_numbered_function_is_no_quality():
    text = "# Larder\n## Requirements\n- FR-2: The system shall authenticate users securely.\n- FR-3: Print menus."
    assert Drafted(text).kinds == ["functional"] * 2


def test_a_verb_names_no_feature():
    drafted = Drafted("Staff can see who keeps the keys.", after=Drafted("Cooks can print a menu."))
    assert drafted.features != ["Keeps"]
