"""A reply's schema in a few lines that a small model can read.

llama.cpp and its kin hold a reply to the schema but never show it to the model, which then fills fields blindly.
"""

import json
from collections.abc import Mapping
from typing import Any


def describe(schema: Mapping[str, Any]) -> str:
    definitions = schema.get("$defs", {})
    lines = [f"Reply with one JSON object, a {schema['title']}, on one line."]
    for name, node in {schema["title"]: schema, **definitions}.items():
        note = " ".join(node.get("description", "").split())
        lines.append(f"{name} = {_type(node)}" + (f"  // {note}" if note else ""))
    return "\n".join(lines)


def _type(node: Mapping[str, Any]) -> str:
    if "$ref" in node:
        return str(node["$ref"].rpartition("/")[2])
    if "enum" in node or "const" in node:
        return "|".join(json.dumps(one, ensure_ascii=False) for one in node.get("enum") or [node["const"]])
    if "anyOf" in node:
        return "|".join(map(_type, node["anyOf"]))
    if "items" in node:
        return f"[{_type(node['items'])}]"
    if "properties" in node:
        return "{" + ", ".join(f"{name}: {_field(one)}" for name, one in node["properties"].items()) + "}"
    return str(node.get("type", "any"))


def _field(node: Mapping[str, Any]) -> str:
    return _type(node) + (f" /* {node['description']} */" if "description" in node else "")
