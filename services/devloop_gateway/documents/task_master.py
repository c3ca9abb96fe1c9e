"""Task Master's tasks.json as Markdown: a story for each task, with its test strategy and subtasks as criteria."""

from collections.abc import Iterator

import msgspec

from devloop.project.errors import Invalid
from devloop.project.markdown import fenced

_DROPPED = ("cancelled", "deferred")


class _Task(msgspec.Struct, rename="camel"):
    id: int | float | str
    title: str
    description: str | None = None
    details: str | None = None
    test_strategy: str | None = None
    priority: str | None = None
    status: str | None = None
    dependencies: list[int | float | str] | None = None
    subtasks: "list[_Task] | None" = None


class _Tag(msgspec.Struct):
    tasks: list[_Task]


def as_markdown(data: object) -> str:
    """Empty if it holds no tasks."""
    file = data if isinstance(data, dict) else {}
    tagged = {"master": file} if isinstance(file.get("tasks"), list) else file
    try:
        tags = msgspec.convert(
            {name: tag for name, tag in tagged.items() if isinstance(tag, dict) and "tasks" in tag}, dict[str, _Tag]
        )
    except (msgspec.ValidationError, RecursionError) as error:
        raise Invalid(
            f"is not Task Master's tasks.json: {error}.", remedy="Mend it, or send the brief as text."
        ) from None
    if not any(tag.tasks for tag in tags.values()):
        return ""
    blocks = ["# Tasks"]
    for name in sorted(tags, key=lambda name: name != "master"):
        blocks += [f"## Feature: {_line(name)}"] * (name != "master" and bool(tags[name].tasks))
        blocks += (block for task in tags[name].tasks for block in _blocks(task))
    return "\n\n".join(blocks)


def _blocks(task: _Task) -> Iterator[str]:
    subtasks = [subtask for subtask in task.subtasks or () if subtask.status not in _DROPPED]
    yield f"### Task {_line(task.id)}: {_line(task.title)}"
    depends = ", ".join(f"Task {_line(key)}" for key in task.dependencies or ())
    labelled = {
        "Description": task.description,
        "Priority": task.priority,
        "Status": task.status,
        "Depends on": depends,
    }
    yield from (f"**{label}**: {_line(value)}" for label, value in labelled.items() if value)
    criteria = [task.test_strategy, *(": ".join(filter(None, (sub.title, sub.description))) for sub in subtasks)]
    if items := "\n".join(f"- {_line(text)}" for text in criteria if text):
        yield f"**Acceptance criteria**:\n\n{items}"
    details = [
        task.details,
        *(f"{sub.title}: {text}" for sub in subtasks for text in (sub.details, sub.test_strategy) if text),
    ]
    if text := "\n\n".join(filter(None, details)).strip():
        yield f"**Details**:\n\n{fenced(text)}"


def _line(value: object) -> str:
    return " ".join(str(value).split())
