import re
import tomllib
from pathlib import Path

from devloop_gateway import dashboard
from devloop_gateway.access import LEAST_ROLE

FOLDER = Path(dashboard.__file__).parent
PHRASES = tomllib.loads((FOLDER / "words.toml").read_text(encoding="utf-8"))
SOURCE = "\n".join(path.read_text(encoding="utf-8") for path in FOLDER.rglob("*.js") if path.parent.name != "vendor")


def test_every_phrase_that_is_named_exists_in_both_languages_with_the_same_blanks():
    assert set(re.findall(r'\bsay\("(\w+)"', SOURCE)) - PHRASES.keys() == set()
    blanks = {key: [set(re.findall(r"{\w+}", text)) for text in pair] for key, pair in PHRASES.items()}
    assert [key for key, (english, chinese) in blanks.items() if english != chinese] == []


def test_every_operation_that_a_control_names_has_a_role():
    named = set(re.findall(r'(?:\bop=|\bcan\(|useCan\(\)\()"(\w+)"', SOURCE))

    assert "resolve" in named
    assert named - LEAST_ROLE.keys() == set()
