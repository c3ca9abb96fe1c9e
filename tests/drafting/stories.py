"""Projects that a coding agent drafts, and replies that say more than the stand-in's."""

import json

from tests.support.agent import answer_all, send_reply
from tests.support.author import story

GYM = (
    "# Accounts",
    "Members can sign in with a password.",
    "Sessions last 7 days.",
    "# Classes",
    "Members can book a class.",
    "A class has at most 12 places.",
)
FIRST_STEPS = ["plan", "chapters", "architecture", "units"]


def designed(server, *lines, **edits):
    project = server.project(engine="agent", handoff="auto")
    project.start("\n".join(lines))
    project.drafts = answer_all(project, **edits)
    assert project.get()["design_status"] == "current"
    return project


def steps(drafts):
    return [draft["step"] for draft in drafts]


def tell(project, text, **edits):
    """Sends feedback and answers its drafts. Gives the run's result, and their steps."""
    call_id = project.start(text)
    answered = answer_all(project, **edits)
    return project.result(call_id), steps(answered)


def rewording(texts):
    """A change in which the first statement rewords these requirements, by id."""

    def edit(reply, material):
        requirements = [{"id": key, "statements": [1], "kind": "functional", "text": texts[key]} for key in texts]
        reply.clear()
        reply["features"] = [{"name": material["prd"][0]["name"], "requirements": requirements}]
        reply["stories"] = [story(key, text) for key, text in texts.items()]

    return edit


def faults_of(project, draft, reply):
    """Of a reply that must be refused."""
    response = send_reply(project, draft, reply)
    assert response.status_code == 422, response.text
    return " ".join(response.json()["faults"])


def current_text(project):
    """All that the PRD and the design say now."""
    parts = [project.texts, project.items("/stories"), project.items("/items"), project.items("/units")]
    return json.dumps([*parts, project.get("/architecture")], ensure_ascii=False)
