"""A JSON file: Task Master's tasks, or a tracker's export."""

import json

from devloop.project.errors import Invalid
from devloop_gateway.documents import task_master, text, tracker_json


def read(content: bytes) -> str:
    try:
        data = json.loads(text.read(content).lstrip("\ufeff"))
    except json.JSONDecodeError as error:
        raise Invalid(f"is not valid JSON: see line {error.lineno:,}.", remedy="Export it again.") from None
    except (ValueError, RecursionError):
        data = None
    if markdown := task_master.as_markdown(data) or tracker_json.as_markdown(data):
        return markdown
    raise Invalid(
        "is JSON, but holds no Task Master tasks and is no export of Jira, Linear, Trello or Azure DevOps.",
        remedy="Export the issues as CSV, or send the brief as text.",
    )
