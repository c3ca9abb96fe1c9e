import gc
import re
from importlib import import_module
from pathlib import Path

import pytest

from bench.varied import Backlog
from devloop.text.sieve import sieve
from devloop.text.word_lists import WordList

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        (r"(?<![.])java(?! -jar)", "in java 17"),
        (r"every (?=[a-z]+s )", "every hours "),
        (r"only [^.]{0,40}?access\b", "only staff access它"),
        (r"\d{2}\s?\S[\w+-]+$", "12 个c++\n"),
        ("a{1", "a{1"),
    ],
)
def test_a_sieve_passes_a_match_and_stops_other_text(pattern, text):
    assert re.search(pattern, text, re.ASCII)
    assert sieve(pattern)(text)
    assert not sieve(pattern)("nothing of the kind")


def test_every_word_list_finds_just_what_its_pattern_does():
    for module in ("devloop_pm.rules.engine", "devloop_architect.rules.engine"):
        import_module(module)
    briefs = [path.read_text("utf-8") for path in EXAMPLES.glob("*.md")]
    lines = "\n".join([*briefs, Backlog(40).markdown, Backlog(40, "zh").markdown, "half \ud83d if so"]).split("\n")

    for words in [one for one in gc.get_objects() if type(one) is WordList]:
        pattern = re.compile(words.pattern, re.ASCII | re.IGNORECASE)
        for text in [*lines, *words.entries]:
            assert [one.span() for one in words.find_all(text)] == [one.span() for one in pattern.finditer(text)], text
