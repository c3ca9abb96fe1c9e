"""The files that DevLoop puts in a repository, for their writers and for the readers that must know them."""

import json
import re
from contextlib import suppress
from pathlib import Path

CLAUDE_SKILL, SHARED_SKILL = SKILLS = (".claude/skills/devloop/SKILL.md", ".agents/skills/devloop/SKILL.md")
PRD, SECOND_PRD = "docs/PRD.md", "docs/PRD.devloop.md"
"""The second name is used while a person's own document has the first."""
PRD_NOTICE = "<!-- DevLoop writes this file. To change it, tell your agent, or run `devloop send`. -->"
WRITTEN = "written.json"
"""In the data folder: what DevLoop has written in the repository, and what it has left alone."""

_SETTINGS = (".mcp.json", ".cursor/mcp.json", ".codex/config.toml")
_ONLY_OUR_BLOCK = re.compile(r"(@AGENTS\.md)?\s*<!-- devloop:begin .*<!-- devloop:end -->\s*", re.DOTALL)
_READ_BYTES = 8192
_MOST_NAMED = 5


def has_skills(root: Path) -> bool:
    return any((root / name).is_file() for name in SKILLS)


def has_our_prd(root: Path, name: str) -> bool:
    return _opening(root / name).startswith(PRD_NOTICE)


def own_paths(root: Path) -> set[str]:
    """The files and folders that are no part of the product. There are none unless `devloop init` was run."""
    if not has_skills(root):
        return set()
    paths = {"openspec", *_SETTINGS, *(skill.removesuffix("/SKILL.md") for skill in SKILLS)}
    paths |= {name for name in (PRD, SECOND_PRD) if has_our_prd(root, name)}
    return paths | {name for name in ("AGENTS.md", "CLAUDE.md") if _ONLY_OUR_BLOCK.fullmatch(_opening(root / name))}


def kept_notes(data_dir: Path) -> list[str]:
    """A sentence for each reason why DevLoop, when it last tried, did not bring files up to date."""
    paths_by_reason: dict[str, list[str]] = {}
    with suppress(OSError, ValueError, KeyError):
        for path, reason in json.loads((data_dir / WRITTEN).read_bytes())["kept"].items():
            paths_by_reason.setdefault(reason, []).append(path)
    return [f"{_subject(paths)} not up to date. {reason}" for reason, paths in paths_by_reason.items()]


def _subject(paths: list[str]) -> str:
    more = f" and {len(paths) - _MOST_NAMED} more" * (len(paths) > _MOST_NAMED)
    return f"{', '.join(paths[:_MOST_NAMED])}{more} {'are' if paths[1:] else 'is'}"


def _opening(path: Path) -> str:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_READ_BYTES).decode("utf-8-sig", errors="replace")
    return ""
