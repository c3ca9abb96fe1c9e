"""How each action is written for a reader that uses the command line, MCP or REST."""

from dataclasses import dataclass

from devloop.contracts.next_step import Via

# By action: the command, the tool, the request.
_ACTIONS = {
    "next": ("devloop next", "next_step()", "GET /next"),
    "part": ("devloop next {id} --part {part}", 'next_step(id="{id}", part={part})', "GET /next?id={id}&part={part}"),
    "send": ("devloop send TEXT_OR_FILE", "submit_feedback(text)", "POST /requirement {{text}}"),
    "answer": ("devloop answer {id} FILE", 'answer_draft(id="{id}", reply)', "POST /drafts/{id} {{reply}}"),
    "decide": (
        "devloop decide {id} {answer}",
        "relay_decision({id}, {answer})",
        "POST /interventions/{id}/resolve {{option or text, relayed: true}}",
    ),
    "approve": (
        "devloop decide {id} approve",
        "relay_decision({id}, approve)",
        'POST /changes/{change}/validate, then /approve {{content_hash: "{hash}", relayed: true}}',
    ),
    "accept": ("devloop decide handoff accept", "relay_decision(handoff, accept)", "POST /handoff/accept"),
    "resume": (
        "devloop decide {id} resume",
        "relay_decision({id}, resume)",
        'POST /resume {{resume_token: "{token}"}}',
    ),
    "redesign": ("devloop decide {id} resume", "relay_decision({id}, resume)", "POST /handoff/accept"),
    "dismiss": ("devloop decide {id} dismiss", "relay_decision({id}, dismiss)", "POST /runs/{id}/cancel"),
    "retry": ("devloop decide {id} retry", "relay_decision({id}, retry)", "POST /units/{id}/retry"),
    "sort": ("devloop statements sort", "devloop statements sort", "GET /statements?sure=false, then POST /statements"),
    "claim": ("devloop units claim", "claim_unit()", "POST /units/claim {{executor}}"),
    "finish": (
        "devloop changes finish {id}",
        'finish_change(id="{id}")',
        "POST /changes/{id}/verify, /sync, /archive, after any earlier change's",
    ),
}


@dataclass(frozen=True)
class Actions:
    via: Via
    options: str = ""
    """What each command needs to reach the same project."""

    def __call__(self, action: str, **values: object) -> str:
        command, tool, request = (form.format(**values) for form in _ACTIONS[action])
        written = {"mcp": tool, "rest": request}.get(self.via, f"{command} {self.options}".rstrip())
        return f"`{written}`"
