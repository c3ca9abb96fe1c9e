"""What the agent reads: the server's context package, and what only the runner knows."""

from collections.abc import Iterator, Sequence

from devloop.project.markdown import fenced, inline
from devloop_cli.work.journal import Failure
from devloop_cli.work.worktree import BLOCKED, UNCHANGED


def briefing(
    context: str, verify: str, absent: Sequence[str], conflicts: Sequence[str], failure: Failure | None
) -> str:
    return "\n\n".join([context.rstrip(), *_blocks(verify, absent, conflicts, failure)]) + "\n"


def _blocks(verify: str, absent: Sequence[str], conflicts: Sequence[str], failure: Failure | None) -> Iterator[str]:
    yield "## How to work"
    yield (
        "The current folder is in a git worktree of your own, with the work that has passed so far. Change only files "
        "in it. What you leave is committed for you: do not switch branches or push. Then this command must succeed:"
    )
    yield fenced(verify)
    yield (
        "- That command sees only what is committed, so keep code out of paths that git ignores. If it needs something "
        "installed and does not install it, say that you are blocked.\n"
        "- This unit is claimed and reported for you. Whatever the repository's notes say, use no DevLoop tool to "
        "claim, report or ask.\n"
        f"- If you cannot go on without a person, write your question to `{BLOCKED}` in the current folder, and stop.\n"
        f"- If the code already does all that is asked, write why to `{UNCHANGED}` there, and stop."
    )
    if absent:
        yield "## Code that may be missing"
        yield (
            f"This unit builds on {inline(', '.join(absent))}, which passed with no commit that this repository has. "
            "Look for that code. If it is not here, say that you are blocked."
        )
    if failure:
        yield "## The last attempt failed"
        yield f"{inline(failure.cause)} Its work is still here."
        if failure.output:
            yield fenced(failure.output)
    if conflicts:
        yield "## Now: resolve a merge conflict"
        yield (
            "Other work is being merged into this branch, and these files conflict (paths are from the top of the "
            "repository). Keep what both sides do, leave no conflict marker, and do not abort the merge. Do only that: "
            "if the unit's own work is still to do, you will be called again."
        )
        yield fenced("\n".join(conflicts))
