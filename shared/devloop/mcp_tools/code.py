"""Asks about a project's linked repository."""

from typing import Any, Literal

from devloop.client.scope import Scope
from devloop.mcp_tools.results import Code
from devloop.project.errors import Invalid

Question = Literal["search", "impact", "context", "tests", "diagnose", "drift", "summary"]


async def ask(project: Scope, question: Question, text: str, unit_id: str, diff: str, limit: int, after: int) -> Code:
    if question in ("search", "diagnose") and not text.strip():
        raise Invalid(f"`{question}` needs `text`.", remedy="Give the words to look for, or the test run's output.")
    if question in ("impact", "context", "tests") and not (text or unit_id or diff):
        raise Invalid(f"`{question}` needs a subject.", remedy="Give `text`, `unit_id`, or a `diff` such as HEAD.")
    window = {"limit": limit, "after": after}
    subject: dict[str, Any] = {"requirement": text or None, "unit_id": unit_id or None, "diff": diff or None}
    match question:
        case "context":
            path = ("projects", project.pid, "code", "context")
            return Code(context=(await project.api.send("GET", *path, format="markdown", **subject)).text)
        case "diagnose":
            found = await project.post("code", "diagnose", body={"output": text}, **window)
        case "search":
            found = await project.get("code", "search", q=text, **window)
        case "summary":
            found = await project.get("code", **window)
        case _:
            found = await project.get("code", question, **subject, **window)
    following, continued = found.pop("next"), found.pop("continued")
    more = f"There is more of {', '.join(continued)}: ask again with after={following}." if following else ""
    return Code(answer={name: value for name, value in found.items() if value not in (None, "", [])}, message=more)
