"""What a coding agent reads in every chat, so each word counts."""

import shlex

SKILL = """\
---
name: devloop
description: Keeps this product's requirements, design and units of work. Use it before writing code whenever the \
person describes the product, wants a feature or a change, pastes a brief or notes, or asks to build or what is next.
---

# DevLoop

DevLoop keeps the PRD and the design. You draft them, and it checks and records them.

1. Before any code, send the person's wishes and changes word for word. Do not summarise, translate or add to them:
   `devloop send FILE`, or
   ```sh
   devloop send - <<'EOF'
   their words
   EOF
   ```
2. Do what each output says. Only if you have lost it, `devloop next` says it again.
3. A draft is a task for you, complete by itself. Put your reply in a temporary file: `devloop answer ID FILE`.
   If faults come back, edit only those places and answer again.
4. Conflicts, questions and approvals belong to the person. Put each to them in the chat, wait, and relay what they
   said: `devloop decide ID ANSWER`. Never decide for them.

DevLoop writes the PRD in `docs/` and `openspec/`. Do not edit them: send the change.

The MCP tools do the same, also where a sandbox blocks the commands: `submit_feedback`, `next_step`, `answer_draft`,
`relay_decision`, `claim_unit`, `report_unit`.
"""

LOCAL_GUIDE = """\
## DevLoop

DevLoop keeps this product's requirements, design and units of work. When the person describes the product, wants a
change, or asks you to build, use the `devloop` skill before you write code: send their words as they are with
`devloop send`, and do what it says. `devloop next` says what comes next.
Only the person decides conflicts and approvals.
"""

SHARED_GUIDE = """\
## DevLoop: {project}

The requirements of {covered} are kept in the DevLoop project `{project}`. Use the tools of the MCP server `{server}`.

- To learn what is wanted: `search`, then `read_requirement`.
- To find the code for it, where a repository is linked: `ask_code`.
- To build: `claim_unit`, do what its context says, run the tests, `report_unit`. Rather than guess, `ask_person`.
- When the user wants the product to behave differently: `submit_feedback`, before you change code.
- At any time, `next_step` says what to do. For a draft: `answer_draft`. For a built change: `finish_change`.
- Only people decide conflicts and approve changes. Ask them in the chat, and record their answer with `relay_decision`.
"""


def skill(command: str) -> str:
    if command == "devloop":
        return SKILL
    return f"{SKILL}\nIf `devloop` is not on PATH, run `{shlex.quote(command)}`.\n"
