"""What every generated site shares: its assets, and templates that escape whatever they are given."""

from functools import cache
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from devloop.site.policy import CONTENT_SECURITY_POLICY

# Several small files are easier to work on, and one of each is quicker to load.
_STYLES = ("base.css", "shell.css", "content.css", "diagrams.css", "print.css")
_SCRIPTS = ("dom.js", "menu.js", "tabs.js", "revisions.js", "search.js", "start.js")


@cache
def shell_assets() -> dict[str, str]:
    def joined(names: tuple[str, ...]) -> str:
        return "\n".join(files(__package__).joinpath("assets", name).read_text(encoding="utf-8") for name in names)

    return {
        "assets/shell.css": joined(_STYLES),
        "assets/shell.js": f'"use strict";\n(() => {{\n{joined(_SCRIPTS)}}})();\n',
    }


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
    )
    environment.globals["policy"] = CONTENT_SECURITY_POLICY
    return environment
