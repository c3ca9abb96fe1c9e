"""What an ADR's pull request says."""

from devloop.contracts.design_views import Action
from devloop.forges.proposals import File, Proposal
from devloop.project.adr_file import adr_markdown
from devloop.project.markdown import inline, one_line, paragraphs, quiet
from devloop.project.state import Project
from devloop.text.phrases import shorten, words_of

LONGEST_TITLE, LONGEST_DECISION = 200, 4000


def request_for(project: Project, action: Action) -> tuple[Proposal, File]:
    design = project.design
    adr, say = design.adrs[action.adr_id], words_of(design.prd.language, "devloop_architect.pull_requests")
    title = shorten(say("title", id=adr.id, title=quiet(one_line(adr.title))), LONGEST_TITLE)
    approver = quiet(inline(action.decided_by or ""))
    blocks = [
        quiet(paragraphs(shorten(adr.decision, LONGEST_DECISION))),
        say("supersedes", ids=say.join(adr.supersedes)) if adr.supersedes else "",
        "---",
        say("approved", approver=approver, pid=inline(project.key.pid), action=action.id),
        say("outcomes", path=action.path),
    ]
    # The file reaches the base branch only by the merge that accepts it, and nobody edits it afterwards.
    file = File(action.path, adr_markdown(adr, design, "accepted"), f"Add {action.path}")
    return Proposal(action.branch, title, "\n\n".join(filter(None, blocks))), file
