"""The refusals that a person can meet in the dashboard are in its table of translations."""

import ast
import re
import tomllib
from pathlib import Path

from devloop_gateway import dashboard, field_errors

ROOT = Path(__file__).parents[2]
MESSAGES = tomllib.loads((Path(dashboard.__file__).parent / "messages.toml").read_text(encoding="utf-8"))["sentences"]
RULES = ("requests", "design_requests", "changes", "stories", "actions", "state", "statements", "history")
SOURCES = (
    *(ROOT / f"shared/devloop/project/{name}.py" for name in RULES),
    *(ROOT / "services/devloop_gateway/documents").rglob("*.py"),
    ROOT / "services/devloop_gateway/desk.py",
    ROOT / "services/devloop_architect/pull_requests/opening.py",
    ROOT / "shared/devloop/forges/api.py",
)
BLANK = re.compile(r"\{[^}]*\}")


def written(node):
    """A string in the source, with {} for each value in it. It is empty for any other expression."""
    if isinstance(node, ast.JoinedStr):
        return "".join(written(part) or "{}" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def refusals(path):
    """The sentences of each cause and remedy that is written in a call, or in a variable of that name."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        texts = []
        if isinstance(node, ast.Call) and (remedy := [word.value for word in node.keywords if word.arg == "remedy"]):
            texts = remedy if getattr(node.func, "id", "") == "Format" else [*node.args[:1], *remedy]
        elif isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") in ("cause", "remedy"):
            texts = [node.value]
        for text in map(written, texts):
            # A reader of documents leaves out the file's name, which is put before its words.
            whole = f"{{}} {text}" if text[:1].islower() else text
            yield from (sentence for sentence in re.split(r"(?<=\.) ", whole) if len(re.findall("[a-z]", sentence)) > 2)


def test_every_refusal_has_a_translation():
    known = {BLANK.sub("{}", sentence) for sentence in MESSAGES}
    wanted = {sentence for path in SOURCES for sentence in refusals(path)}
    wanted |= {BLANK.sub("{}", message) for message in field_errors.MESSAGES.values()}

    assert len(wanted) > 200
    assert sorted(wanted - known) == [], "Add these to services/devloop_gateway/dashboard/messages.toml."


def test_a_translation_has_only_the_blanks_of_its_sentence():
    def strays(sentence, wording):
        return set(BLANK.findall("".join(wording))) - set(BLANK.findall(sentence))

    assert [sentence for sentence, wording in MESSAGES.items() if strays(sentence, wording)] == []
