"""A handout as HTML, Markdown or CSV. The same revision always gives the same bytes."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

from jinja2 import Template
from markupsafe import Markup

from devloop.contracts.prd import Feature, Requirement
from devloop.project.markdown import fenced, inline, one_line
from devloop.site.shell import templates
from devloop.tree.handout.blocks import Block, Figure, Heading, Items, Table, Text, Verbatim
from devloop.tree.handout.chapters import Handout

POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
_COLUMNS = ("id", "feature", "requirement", "kind", "priority", "actor", "origin", "basis")
_FORMULA = re.compile(r"^(?=[=+\-@＝＋－＠])")


def as_html(handout: Handout) -> str:
    return _template().render(handout=handout, say=handout.say, blocks=list(handout.blocks()))


def as_markdown(handout: Handout) -> str:
    opening = (
        Heading(1, handout.prd.title),
        Text(handout.prd.summary),
        Text(handout.stamp),
        Text(handout.say("legend")),
    )
    return "\n\n".join(filter(None, ("\n".join(_lines(one)) for one in (*opening, *handout.blocks())))) + "\n"


def as_csv(handout: Handout) -> str:
    """The active requirements. Without the byte order mark, Excel would not read it as UTF-8."""
    say, features, out = handout.say, handout.prd.all(Feature), io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    has_own_ids = any(requirement.own_id for requirement in handout.prd.active(Requirement))
    writer.writerow(say(f"column_{name}") for name in (*_COLUMNS, *["own_id"] * has_own_ids))
    for one in handout.prd.active(Requirement):
        feature = features[one.feature_id].name if one.feature_id in features else ""
        about = (say(f"kind_{one.kind}"), handout.priority(one), one.actor, one.source.origin)
        cells = (
            one.id,
            feature,
            one.text,
            *about,
            say("inferred") if one.inferred else "",
            *[one.own_id] * has_own_ids,
        )
        writer.writerow(_FORMULA.sub("'", one_line(cell)) for cell in cells)
    return f"\ufeff{out.getvalue()}"


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Heading(level, text):
            yield f"{'#' * level} {inline(text)}"
        case Text(text, _):
            yield inline(text)
        case Items(items, numbered):
            yield from (f"{f'{place}.' if numbered else '-'} {inline(one)}" for place, one in enumerate(items, 1))
        case Table(header, rows, _):
            yield from (_row(header), "|---" * len(header) + "|", *map(_row, rows))
        case Verbatim(text):
            yield fenced(text)
        case Figure():
            pass


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(inline, cells))} |"


@cache
def _template() -> Template:
    site, own = files("devloop.site") / "assets", files(__package__) / "templates"
    sheets = (site / "base.css", site / "diagrams.css", own / "handout.css")
    style = Markup("\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets))
    return templates(__package__).get_template("handout.html", globals={"style": style, "policy": POLICY})
