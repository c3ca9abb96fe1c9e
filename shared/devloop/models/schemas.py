"""The schema that an API is given for a reply."""

import json
from functools import cache
from typing import Any

from pydantic import BaseModel

Node = dict[str, Any]


@cache
def strict_schema(reply: type[BaseModel]) -> Node:
    """The reply's JSON schema with every property required and no defaults. Callers share it, and must not change it.

    OpenAI allows no optional property, and Claude only 24. Neither allows a recursive schema here.
    """
    schema = reply.model_json_schema()
    return _strict(schema, schema.get("$defs", {}))


def _strict(original: Node, definitions: Node) -> Node:
    node = {key: value for key, value in original.items() if key not in ("default", "discriminator")}
    if default := original.get("default"):
        # The model must now write the field, so it has to know what leaving it out would have meant.
        usual = f"Usually {json.dumps(default, ensure_ascii=False)}."
        node["description"] = f"{node.get('description', '')} {usual}".strip()
    if "$ref" in node and len(node) > 1:
        # OpenAI allows nothing beside a reference.
        node = definitions[node.pop("$ref").rpartition("/")[2]] | node
    if "oneOf" in node:
        node["anyOf"] = node.pop("oneOf")
    if "anyOf" in node:
        node["anyOf"] = [_strict(choice, definitions) for choice in node["anyOf"]]
    if "items" in node:
        node["items"] = _strict(node["items"], definitions)
    for key in ("properties", "$defs"):
        if key in node:
            node[key] = {name: _strict(child, definitions) for name, child in node[key].items()}
    if "properties" in node:
        node |= {"required": list(node["properties"]), "additionalProperties": False}
    return node
