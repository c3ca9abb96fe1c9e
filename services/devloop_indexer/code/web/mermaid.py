"""Mermaid flowcharts, drawn with the sites' own graph. What this cannot read in full is left as text."""

import html
import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import product

from markupsafe import Markup

from devloop.project.graph import reachable, untangled
from devloop.site.diagrams.graph import Box, draw_graph

MOST_BOXES = 70
LONGEST = 20_000

_HEAD = re.compile(r"\s*+(?:---\n(?s:.*?)\n---\s*+)?(?:%%.*+\s*+)*+(?:flowchart|graph)\b[ \t]*+(?:TB|TD|BT|LR|RL)?")
_STATEMENT = re.compile(r'(?:%%.*+|"[^"]*+"|\[[^]"\n]*+\]|[&#]\w++;|[^;\n])++')
_IGNORED = re.compile(r"%%|(?:classDef|class|style|linkStyle|click|direction|accTitle|accDescr)[\s:]")
_NODE = re.compile(
    r"\s*+(?P<id>\w++(?:[.-]\w++)*+)"
    r'(?:\s*+(?P<shape>[\[({>]++[/\\]?)\s*+(?:"(?P<quoted>[^"]*+)"\s*+[/\\]?|(?P<bare>[^\])}]*+))[\])}]++)?(?::::[\w-]++)?'
)
_LINK = re.compile(
    r"\s*+(?P<back><)?(?:(?:--|==|-\.)\s++(?P<inline>.{1,200}?)\s*+(?:--++|==++|\.++-)>?|(?:--++|==++|-\.++-)(?:>|[ox](?=\s))?)"
    r"\s*+(?:\|(?P<piped>[^|]*+)\|)?"
)
_AND = re.compile(r"\s*+&")


@dataclass
class Flowchart:
    boxes: dict[str, Box] = field(default_factory=dict)
    arrows: list[tuple[str, str, str]] = field(default_factory=list)
    """From, to, and the label."""


def flowchart_of(source: str) -> Flowchart | None:
    if len(source) > LONGEST or not (head := _HEAD.match(source)):
        return None
    chart, groups, titles = Flowchart(), [""], {}
    for statement in map(str.strip, _STATEMENT.findall(source, head.end())):
        if statement.startswith("subgraph "):
            named = _NODE.fullmatch(statement, 9)
            groups.append(_label(named["quoted"] or named["bare"] or named["id"] if named else statement[9:]))
            titles[named["id"] if named else ""] = groups[-1]
        elif statement == "end" and len(groups) > 1:
            groups.pop()
        elif statement and not _IGNORED.match(statement) and not _read_chain(statement, chart, groups[-1]):
            return None
    chart.boxes |= {key: Box(title, look="accent") for key, title in titles.items() if key in chart.boxes}
    return chart if chart.boxes else None


def draw_flowchart(source: str, name: str, key: str) -> Markup | None:
    """The graph has no labels, loops or shortcuts, so a label is a box on its arrow, and the others end in a copy."""
    if not (chart := flowchart_of(source)) or len(chart.boxes) + len(chart.arrows) > 3 * MOST_BOXES:
        return None
    boxes, wanted = dict(chart.boxes), defaultdict[str, list[str]](list)
    for number, (start, end, label) in enumerate(dict.fromkeys(chart.arrows)):
        if label:
            boxes[f" {number}"], wanted[f" {number}"] = Box(label, look="leaf"), [end]
        wanted[start].append(f" {number}" if label else end)
    kept = untangled({one: wanted[one] for one in boxes})
    arrows = defaultdict(list)
    for start, end in [(one, to) for one in boxes for to in wanted[one]]:
        if copied := end not in kept[start] or end in reachable(kept, set(kept[start]) - {end}):
            boxes[f"{start} {end}"] = Box(f"→ {boxes[end].label}", look="dashed")
        arrows[start].append(f"{start} {end}" if copied else end)
    return draw_graph(boxes, arrows, name, key) if len(boxes) <= MOST_BOXES else None


def _read_chain(statement: str, chart: Flowchart, group: str) -> bool:
    at, link = 0, None
    before: list[str] = []
    now: list[str] = []
    while node := _NODE.match(statement, at):
        key, at = node["id"], node.end()
        known = chart.boxes.get(key, Box(key))
        look = "decision" if node["shape"] == "{" else known.look
        label = _label(node["quoted"] or (node["bare"] or "").rstrip("/\\")) or known.label
        chart.boxes[key] = Box(label, known.note or group, look)
        now.append(key)
        if more := _AND.match(statement, at):
            at = more.end()
            continue
        if len(before) * len(now) > MOST_BOXES:
            return False
        if link:
            label = _label(link["inline"] or link["piped"] or "")
            chart.arrows += [(start, end, label) for start, end in product(before, now)]
            chart.arrows += [(end, start, "") for start, end in product(before, now) if link["back"]]
        if not (link := _LINK.match(statement, at)):
            return at == len(statement)
        before, now, at = now, [], link.end()
    return False


def _label(text: str) -> str:
    text = re.sub(r"</?(?:br|b|i|small|code)\s*/?>|\\n|\bfa:fa-[\w-]+", " ", text.strip('"` '))
    return " ".join(
        html.unescape(re.sub(r"(?<!&)#(\w+;)", lambda code: "&" + "#" * code[1][0].isdigit() + code[1], text)).split()
    )
