"""Backlogs in English or Chinese that mix stories, plain statements, conditions and limits. The same every time."""

import random
import tomllib
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path

LANGUAGES = tomllib.loads((Path(__file__).parent / "data/backlog-words.toml").read_text("utf-8"))


class Backlog:
    """`size` requirements, 5 to 15 in a feature."""

    def __init__(self, size: int, language: str = "en", seed: int = 1) -> None:
        self._dice, words = random.Random(seed), LANGUAGES[language]
        self._words = {name: row.split("|") for name, row in words.items()}
        self.title = words["title"]
        subjects = [words["gap"].join(pair) for pair in product(self._words["kinds"], self._words["things"])]
        self._dice.shuffle(subjects)
        self._subjects = subjects
        self.requirements = list(islice(self._requirements(), size))
        """Each with the name of its feature."""

    @property
    def markdown(self) -> str:
        lines, last = [f"# {self.title}"], None
        for feature, text in self.requirements:
            if feature != last:
                lines.append(f"\n## {(last := feature)}\n")
            lines.append(f"- {text}")
        return "\n".join(lines)

    def changes(self) -> Iterator[str]:
        """Feedback of one line each, which adds a requirement. None is a near copy of another."""
        return map(self._fill, self._words["changes"], self._subjects)

    def _requirements(self) -> Iterator[tuple[str, str]]:
        dice, words = self._dice, self._words
        for it in self._subjects:
            actions = dice.sample(words["actions"], dice.randint(4, 12))
            forms = [dice.choice(words["frames"]).replace("{action}", action) for action in actions]
            for form in forms + dice.sample(words["limits"], dice.randint(1, 3)):
                yield it.capitalize(), self._fill(form, it)

    def _fill(self, form: str, it: str) -> str:
        dice, words = self._dice, self._words
        field, other, third = dice.sample(words["fields"], 3)
        return form.format(
            it=it,
            actor=dice.choice(words["actors"]),
            reason=dice.choice(words["reasons"]),
            field=field,
            other=other,
            third=third,
            number=dice.randint(10, 400),
            small=dice.randint(2, 5),
        )
