"""A coding agent that answers a project's drafts over REST, with the stand-in's plain replies."""

from tests.support.author import reply_to
from tests.support.devloop import checked, eventually


def send_reply(project, draft, reply=None):
    return project.request("POST", f"/drafts/{draft['id']}", json={"reply": reply or reply_to(draft)})


def next_draft(project):
    """None once no run is left."""

    def settled():
        drafts, runs = (
            project.items("/drafts"),
            [one["call_id"] for one in project.items("/timeline") if one["call_id"]],
        )
        asked = (project.request("GET", f"/runs/{call_id}") for call_id in dict.fromkeys(runs))
        views = [checked(response).json() for response in asked if response.status_code != 404]
        waiting = [view for view in views if view["result"] and view["result"]["outcome"] == "awaiting_draft"]
        if waiting and drafts:
            return drafts[:1]
        idle = not waiting and all(view["result"] for view in views)
        return [None] if idle and project.get()["design_status"] != "designing" else None

    return eventually(settled)[0]


def answer_all(project, **edits):
    """Gives the drafts that it answered. A reply to a named step passes through `edit(reply, input)` first."""
    answered = []
    while draft := next_draft(project):
        reply = reply_to(draft)
        edits.get(draft["step"], lambda *_: None)(reply, draft["input"])
        checked(send_reply(project, draft, reply))
        answered.append(draft)
    # It answers once the folder is written.
    project.get("/next")
    return answered
