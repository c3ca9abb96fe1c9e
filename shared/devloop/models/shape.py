"""A reply's schema in a few lines, for a model or a coding agent to read.

Many OpenAI-compatible servers enforce a schema but never show it to the model, so their prompts have this too.
"""

import json
from collections.abc import Mapping
from typing import Any

Node = Mapping[str, Any]


def describe(schema: Node) -> str:
    """A line that explains the notation, then the types. It has the word JSON, which JSON mode demands."""
    types = {schema["title"]: schema, **schema.get("$defs", {})}
    has_optional = any(set(node.get("properties", ())) - set(node.get("required", ())) for node in types.values())
    legend = "Untyped fields are strings" + ("; ? is optional." if has_optional else ".")
    lines = [f"Reply with one JSON object: {schema['title']}. {legend}"]
    for name, node in _inlined(types).items():
        lines.append(f"{name} = {_type(node)}" + (f" // {note}" if (note := _note(node)) else ""))
    return "\n".join(lines)


def _inlined(types: Mapping[str, Node]) -> dict[str, Node]:
    """A type that holds no other, and that only one list uses, is spelled out in that list."""
    text = json.dumps({name: {**node, "$defs": None} for name, node in types.items()})
    spelled = set()
    for name, node in types.items():
        reference, body = json.dumps({"$ref": f"#/$defs/{name}"}), json.dumps(node)
        if text.count(reference[1:-1]) == 1 and f'"items": {reference}' in text and not ("$ref" in body or _note(node)):
            text = text.replace(reference, body)
            spelled.add(name)
    return {name: node for name, node in json.loads(text).items() if name not in spelled}


def _type(node: Node) -> str:
    if "$ref" in node:
        return str(node["$ref"].rpartition("/")[2])
    if "enum" in node or "const" in node:
        return "|".join(map(_literal, node.get("enum") or [node["const"]]))
    if choices := node.get("anyOf") or node.get("oneOf"):
        return "|".join(map(_type, choices))
    if items := node.get("prefixItems") or ([node["items"]] if "items" in node else []):
        return f"[{', '.join(map(_type, items))}]"
    if "properties" in node:
        required = node.get("required", ())
        return (
            "{" + ", ".join(_field(name, field, name in required) for name, field in node["properties"].items()) + "}"
        )
    if isinstance(values := node.get("additionalProperties"), Mapping):
        return f"{{[key]: {_type(values)}}}"
    return str(node.get("type", "any"))


def _field(name: str, node: Node, required: bool) -> str:
    default = node.get("default")
    # Where leaving a field out means null, the null need not be shown.
    kind = _type(node) if required or default is not None else _type(node).removesuffix("|null")
    return (
        (name if required else f"{name}?")
        + {"string": "", "[string]": "[]"}.get(kind, f": {kind}")
        + (f" = {_literal(default)}" if default else "")
        + (f" /* {note} */" if (note := _note(node)) else "")
    )


def _note(node: Node) -> str:
    return " ".join(node.get("description", "").split())


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
