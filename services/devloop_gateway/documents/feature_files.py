"""A Gherkin file as Markdown: a story for the feature and for each rule, with each whole scenario as a criterion."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gherkin import Parser
from gherkin.errors import ParserError

from devloop.project.errors import Invalid
from devloop_gateway.documents import text as plain

Node = Mapping[str, Any]
_KEY = re.compile(r"@([A-Z]+-\d+)")
_MARKUP = re.compile(r"[\\*_]|(?<=\])\(")


def read(content: bytes) -> str:
    try:
        feature: Node | None = Parser().parse(plain.read(content)).get("feature")
    except ParserError as error:
        fault = str(error).removeprefix("Parser errors:\n").partition("\n")[0][:300]
        raise Invalid(f"is not valid Gherkin: {fault}.", remedy="Mend that line.") from None
    if not (feature and feature["name"]):
        raise Invalid("has no named feature.", remedy='Begin it with "Feature:" and a name.')
    return "\n\n".join([f"# Feature: {_line(feature['name'])}", *_blocks(feature, [])])


def _blocks(node: Node, inherited: Sequence[Node]) -> Iterator[str]:
    def children(kind: str) -> list[Node]:
        return [child[kind] for child in node["children"] if kind in child]

    background = [*inherited, *(step for child in children("background") for step in child["steps"])]
    key = next((f" {found[1]}" for tag in node["tags"] if (found := _KEY.fullmatch(tag["name"]))), "")
    if children("scenario") or not children("rule"):
        yield f"## Story{key}: {_line(node['name'])}"
    if node["description"].strip():
        yield f"**Description**: {_line(node['description'])}"
    if scenarios := [f"- {_line(' '.join(_scenario(scenario, background)))}" for scenario in children("scenario")]:
        yield "**Acceptance criteria**:\n\n" + "\n".join(scenarios)
    for rule in children("rule"):
        yield from _blocks(rule, background)


def _scenario(scenario: Node, background: Sequence[Node]) -> Iterator[str]:
    yield f"{scenario['keyword']}: {scenario['name']}:" if scenario["name"] else f"{scenario['keyword']}:"
    yield scenario["description"]
    parts = [" ".join(_step(step)) for step in (*background, *scenario["steps"])]
    for examples in (examples for examples in scenario["examples"] if examples.get("tableHeader")):
        parts.append(
            " ".join([f"{examples['keyword']}:", *map(_row, (examples["tableHeader"], *examples["tableBody"]))])
        )
    yield from (part + "," * (part[-1] not in ",;.，；。") for part in parts[:-1])
    yield from parts[-1:]


def _step(step: Node) -> Iterator[str]:
    yield step["keyword"] + step["text"]
    if "docString" in step:
        yield json.dumps(step["docString"]["content"], ensure_ascii=False)
    yield from map(_row, step.get("dataTable", {}).get("rows", ()))


def _row(row: Node) -> str:
    return f"[{', '.join(cell['value'] for cell in row['cells'])}]"


def _line(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.replace("`", "").split()))
