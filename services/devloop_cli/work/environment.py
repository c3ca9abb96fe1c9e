"""What the agent, and the code that it wrote, may see of the runner's environment."""

import re
from collections.abc import Container, Mapping

from devloop.text.secrets import MARK, without_secrets

_SETTING = re.compile(
    r"(?i)DEVLOOP_.*|CI_REPOSITORY_URL|SSH_AUTH_SOCK|(GIT|SSH)_ASKPASS|GIT_CONFIG_(COUNT|PARAMETERS|KEY_\d+|VALUE_\d+)"
)
_SECRET = re.compile(
    r"(?i)(?<![a-z])(KEY|PASS|PAT|DSN|CREDENTIALS?)(?![a-z])|APIKEY|TOKEN(?![a-z])|SECRET|PASSW|_PWD"
    r"|^(GH|GITHUB|GL|GLAB|GITLAB|GITEA|FORGEJO)_\w*PAT$"
)
_AGENTS_OWN = re.compile(
    r"(ANTHROPIC|OPENAI|CODEX|GEMINI|CURSOR|DEEPSEEK|OPENROUTER)_API_KEY|ANTHROPIC_AUTH_TOKEN|CLAUDE_CODE_OAUTH_TOKEN"
)
_NEEDED = re.compile(r"(?i)\w*PATH|\w*HOME|USER|LOGNAME|TMPDIR|VIRTUAL_ENV|(https?|all)_proxy")
"""These stay even if they hold a secret's text, as they do when a password is "postgres"."""
_SHORTEST_SECRET = 8


def without_credentials(environment: Mapping[str, str], keep: Container[str], *, for_agent: bool) -> dict[str, str]:
    """An agent gets the key that it signs in with. A secret is often copied to another variable, which goes too."""
    wanted = {name for name in environment if name in keep or (for_agent and _AGENTS_OWN.fullmatch(name))}
    secrets = _secrets({name: value for name, value in environment.items() if name not in wanted})

    def is_withheld(name: str, value: str) -> bool:
        has_secret = any(secret in value for secret in secrets) or without_secrets(value, is_program=True) != value
        return bool(_SETTING.fullmatch(name) or _SECRET.search(name) or (has_secret and not _NEEDED.fullmatch(name)))

    return {name: value for name, value in environment.items() if name in wanted or not is_withheld(name, value)}


def redacted(output: str, environment: Mapping[str, str]) -> str:
    """Without the environment's secrets, and whatever else looks like one."""
    for secret in sorted(_secrets(environment), key=len, reverse=True):
        output = output.replace(secret, MARK)
    return without_secrets(output)


def _secrets(environment: Mapping[str, str]) -> set[str]:
    """A short value or a file's path would match harmless text."""
    values = (
        value.strip()
        for name, value in environment.items()
        if _SECRET.search(name) and not name.startswith("GIT_CONFIG")
    )
    return {value for value in values if len(value) >= _SHORTEST_SECRET and not value.startswith("/")}
