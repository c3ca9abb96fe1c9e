"""Specs and tasks as files that pass OpenSpec's strict validation, whatever their text. `reading` is the inverse."""

import re
from collections.abc import Sequence

from devloop.openspec.model import Requirement, Spec
from devloop.openspec.prose import NORMATIVE, SHORTEST_PURPOSE, escape, is_placeholder, tidy

SHALL_LEADS = ("The system SHALL meet this requirement:", "系统 SHALL 满足以下需求：")
PURPOSE_LEADS = (
    "This specification holds the requirements for the following:",
    "本规格收录该能力的全部需求。每条需求都附有可供验收的场景，实现与测试均以此为准。该能力的用途与范围如下：",
)
_CHINESE = re.compile("[\u4e00-\u9fff]")


def write_requirement(requirement: Requirement) -> str:
    text = escape(requirement.text)
    statement = _led(text, SHALL_LEADS, needed=not NORMATIVE.search(text))
    parts = [f"### Requirement: {escape(requirement.name)}\n{statement}"]
    for scenario in requirement.scenarios:
        steps = (f"- **{step.keyword}** {escape(step.text)}".rstrip() for step in scenario.steps)
        parts.append("\n".join((f"#### Scenario: {escape(scenario.name)}", *steps)))
    return "\n\n".join(parts)


def write_spec(capability: str, spec: Spec) -> str:
    title = f"# {escape(tidy(capability))} Specification"
    return _file(title, write_purpose(spec.purpose), "## Requirements", *map(write_requirement, spec.requirements))


def write_tasks(groups: Sequence[tuple[str, Sequence[tuple[str, bool]]]]) -> str:
    """Each group is a title and its tasks; each task is a text and whether it is done."""
    parts = []
    for group, (title, tasks) in enumerate(groups, 1):
        boxes = (
            f"- [{'x' if done else ' '}] {group}.{number} {escape(tidy(text))}"
            for number, (text, done) in enumerate(tasks, 1)
        )
        parts += [f"## {group}. {escape(tidy(title))}", "\n".join(boxes)]
    return _file(*parts)


def write_purpose(purpose: str) -> str:
    text = escape(purpose)
    return "## Purpose\n" + _led(text, PURPOSE_LEADS, needed=len(text) < SHORTEST_PURPOSE or is_placeholder(text))


def _led(text: str, leads: tuple[str, str], *, needed: bool) -> str:
    # The reader takes one lead off, so a text that happens to open with one needs another.
    if needed or text.partition("\n")[0] in leads:
        return f"{leads[bool(_CHINESE.search(text))]}\n\n{text}".rstrip()
    return text


def _file(*parts: str) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"
