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


def kept_files(data_dir: Path) -> dict[str, str]:
    """Path → why DevLoop did not bring the file up to date when it last tried."""
    with suppress(OSError, ValueError, KeyError):
        return dict(json.loads((data_dir / WRITTEN).read_bytes())["kept"])
    return {}


def kept_notes(data_dir: Path) -> list[str]:
    return [f"{path} is not up to date: {why}." for path, why in kept_files(data_dir).items()]


def _opening(path: Path) -> str:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_READ_BYTES).decode("utf-8-sig", errors="replace")
    return ""
