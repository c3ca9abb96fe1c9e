"""What the agent, and the code that it wrote, may see of the runner's environment."""

import re
from collections.abc import Container, Mapping

_CREDENTIAL = re.compile(
    r"DEVLOOP_.*|(GH|GITHUB|GL|GLAB|GITLAB|GITEA|FORGEJO)_\w*(TOKEN|PAT)|CI_JOB_TOKEN|CI_REPOSITORY_URL"
    r"|SSH_AUTH_SOCK|(GIT|SSH)_ASKPASS|GIT_CONFIG_(COUNT|PARAMETERS|KEY_\d+|VALUE_\d+)",
    re.IGNORECASE,
)
_SECRET = re.compile(r"DEVLOOP_(FORGE_)?TOKEN", re.IGNORECASE)
_SHORTEST_SECRET = 8


def without_credentials(environment: Mapping[str, str], keep: Container[str]) -> dict[str, str]:
    """A token is often copied from another variable, which then goes too."""
    secrets = [value.strip() for name, value in environment.items() if _SECRET.fullmatch(name)]
    secrets = [one for one in secrets if len(one) >= _SHORTEST_SECRET]
    return {
        name: value
        for name, value in environment.items()
        if name in keep or not (_CREDENTIAL.fullmatch(name) or any(one in value for one in secrets))
    }
