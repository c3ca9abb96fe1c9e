"""What the agent, and the code that it wrote, may see of the runner's environment."""

import re
from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase

from devloop.text.counts import counted
from devloop.text.secrets import MARK, without_secrets

_SYSTEM = """
    PATH HOME USER LOGNAME SHELL TERM COLORTERM NO_COLOR CI TMPDIR TZ LANG LANGUAGE LC_* XDG_*_HOME XDG_*_DIRS
    XDG_RUNTIME_DIR LD_LIBRARY_PATH SSL_CERT_FILE SSL_CERT_DIR *_CA_BUNDLE NODE_EXTRA_CA_CERTS
    GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL GIT_TERMINAL_PROMPT
    HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy
"""
_TOOLCHAINS = """
    VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYTHONPATH NVM_DIR NODE_PATH PNPM_HOME VOLTA_HOME GOPATH GOROOT GOCACHE
    GOMODCACHE CARGO_HOME RUSTUP_HOME JAVA_HOME GRADLE_USER_HOME ANDROID_HOME DOTNET_ROOT GEM_HOME GEM_PATH
    ASDF_DIR ASDF_DATA_DIR PKG_CONFIG_PATH SDKROOT CC CXX
"""
_AGENTS = """
    ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_BASE_URL ANTHROPIC_MODEL CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CONFIG_DIR
    OPENAI_API_KEY OPENAI_BASE_URL CODEX_API_KEY CODEX_HOME GEMINI_API_KEY CURSOR_API_KEY DEEPSEEK_API_KEY
    OPENROUTER_API_KEY
"""
_SECRET = re.compile(
    r"(?i)(?<![a-z])(KEY|PASS|PAT|DSN|CREDENTIALS?)(?![a-z])|APIKEY|TOKEN(?![a-z])|SECRET|PASSW|_PWD"
    r"|^(GH|GITHUB|GL|GLAB|GITLAB|GITEA|FORGEJO)_\w*PAT$"
)
_SHORTEST_SECRET = 8


def allowed(environment: Mapping[str, str], keep: Collection[str], *, for_agent: bool) -> dict[str, str]:
    """What any command needs, what the person names in `keep`, and for an agent what it signs in with."""
    patterns = [*_SYSTEM.split(), *_TOOLCHAINS.split(), *(_AGENTS.split() if for_agent else ()), *keep]
    return {name: environment[name] for pattern in patterns for name in environment if fnmatchcase(name, pattern)}


def describe_withheld(environment: Mapping[str, str], keep: Collection[str]) -> str:
    count = len(environment) - len(allowed(environment, keep, for_agent=True))
    return f"Withheld from the commands: {counted(count, 'environment variable')}. To pass one: --keep-env NAME"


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
