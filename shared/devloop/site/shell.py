"""What every generated site shares: its assets, and templates that escape whatever they are given."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from devloop.site.compiling import Compiled, DirectCode
from devloop.site.policy import CONTENT_SECURITY_POLICY
from devloop.text.phrases import Words, shorten

# Several small files are easier to work on, and one of each is quicker to load.
_STYLES = ("base.css", "shell.css", "content.css", "design.css", "code.css", "diagrams.css", "print.css")
_SCRIPTS = ("dom.js", "menu.js", "tabs.js", "revisions.js", "matching.js", "search.js", "start.js")
_SCRIPT_WORDS = (
    *("search", "search_hint", "no_hits", "more_hits", "retired_hit", "no_index"),
    *("menu", "theme", "previous", "next", "pages"),
    *("show_history", "show_current", "history_note", "only_revision", "replaced", "pinned", "show_latest"),
)


@cache
def shell_assets() -> dict[str, str]:
    def joined(names: tuple[str, ...]) -> str:
        return "\n".join(files(__package__).joinpath("assets", name).read_text(encoding="utf-8") for name in names)

    return {
        "assets/shell.css": joined(_STYLES),
        "assets/shell.js": f'"use strict";\n(() => {{\n{joined(_SCRIPTS)}}})();\n',
    }


def site_script(say: Words, groups: Mapping[str, Sequence[Mapping[str, object]]]) -> str:
    """`assets/site.js`, a site's one config: its menu, and the words that the shell's script needs."""
    config = {
        "menu": [{"title": say(f"group_{name}"), "children": children} for name, children in groups.items()],
        "words": {key: say(key) for key in _SCRIPT_WORDS},
    }
    return f"window.DEVLOOP_SITE = {json.dumps(config, ensure_ascii=False, separators=(',', ':'))};\n"


def templates(package: str) -> Environment:
    """A package's own templates, which may import `shell.html`."""
    loader = ChoiceLoader([PackageLoader(package), PackageLoader(__package__)])
    environment = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,
        bytecode_cache=Compiled(),
    )
    environment.code_generator_class = DirectCode
    environment.globals["policy"] = CONTENT_SECURITY_POLICY
    environment.filters["shorten"] = shorten
    return environment
