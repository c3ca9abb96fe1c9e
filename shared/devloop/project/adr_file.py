"""An ADR as a Markdown file."""

from collections.abc import Iterable

from devloop.contracts.design import Adr
from devloop.contracts.prd import Requirement
from devloop.project.design import Design
from devloop.project.markdown import inline, paragraphs

_CHINESE = {
    "Status": "状态",
    "Supersedes": "取代",
    "Superseded by": "后继决策",
    "Context": "背景",
    "Decision": "决策",
    "Consequences": "后果",
    "Alternatives": "备选方案",
    "Requirements": "相关需求",
    "proposed": "已提议",
    "accepted": "已接受",
    "rejected": "已否决",
    "superseded": "已被取代",
    ": ": "：",
}


def adr_markdown(adr: Adr, design: Design, status: str) -> str:
    """Other ADRs are named with their files, not linked: one that was never merged is not in the repository."""

    def say(words: str) -> str:
        return _CHINESE.get(words, words) if design.prd.language == "zh" else words

    def named(other: Adr) -> str:
        return f"{other.id} (`{other.slug}.md`) {inline(other.title)}"

    facts = [("Status", inline(say(status)))]
    facts += [("Supersedes", named(design.adrs[key])) for key in adr.supersedes]
    if adr.superseded_by:
        facts.append(("Superseded by", named(design.adrs[adr.superseded_by])))
    known = design.prd.all(Requirement)
    sections = {
        "Context": paragraphs(adr.context),
        "Decision": paragraphs(adr.decision),
        "Consequences": paragraphs(adr.consequences),
        "Alternatives": _bullets(map(inline, adr.alternatives)),
        "Requirements": _bullets(f"**{key}** {inline(known[key].text)}" for key in adr.requirement_ids),
    }
    blocks = [
        f"# {adr.id}{say(': ')}{inline(adr.title)}",
        _bullets(f"{say(name)}{say(': ')}{value}" for name, value in facts),
        *(f"## {say(heading)}\n\n{text}" for heading, text in sections.items() if text),
    ]
    return "\n\n".join(blocks) + "\n"


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items if item)
