"""The reply schemas that each API refuses."""

from collections.abc import Iterator

from tests.support.standin.script import Json, invalid

BOUNDS = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength"}
MOST_OPTIONAL = 24
MOST_UNIONS = 16


def check_for_claude(schema: Json) -> None:
    _check_nodes(schema, unsupported={"oneOf", "not", "maxItems", *BOUNDS})
    _check_no_recursion(schema, schema, ())
    nodes = list(_nodes(schema))
    if any(node.get("minItems", 0) > 1 for node in nodes):
        raise invalid("Invalid schema: 'minItems' values other than 0 or 1 are not supported.")
    if (optional := sum(len(_optional(node)) for node in nodes)) > MOST_OPTIONAL:
        raise invalid(f"Invalid schema: too many optional parameters ({optional}); the limit is {MOST_OPTIONAL}.")
    parameters = [one for node in nodes for one in node.get("properties", {}).values()]
    if (unions := sum("anyOf" in one or isinstance(one.get("type"), list) for one in parameters)) > MOST_UNIONS:
        raise invalid(f"Invalid schema: too many parameters with union types ({unions}); the limit is {MOST_UNIONS}.")


def check_for_openai_strict(schema: Json) -> None:
    if schema.get("type") != "object":
        raise invalid("Invalid schema: the root must be of type 'object'.")
    _check_nodes(schema, unsupported={"oneOf", "allOf", "not", "default"})
    for node in _nodes(schema):
        if "$ref" in node and len(node) > 1:
            raise invalid("Invalid schema: $ref cannot have other keywords.")
        if optional := _optional(node):
            raise invalid(f"Invalid schema: 'required' must include every key in properties. Missing '{optional[0]}'.")


def _check_nodes(schema: Json, unsupported: set[str]) -> None:
    for node in _nodes(schema):
        if found := unsupported & node.keys():
            raise invalid(f"Invalid schema: '{min(found)}' is not supported.")
        if (node.get("type") == "object" or "properties" in node) and node.get("additionalProperties") is not False:
            raise invalid("Invalid schema: 'additionalProperties' must be set to false.")


def _check_no_recursion(node: Json, root: Json, trail: tuple[str, ...]) -> None:
    for ref in (one["$ref"] for one in _nodes(node, definitions=False) if "$ref" in one):
        if ref == "#" or ref in trail:
            raise invalid("Invalid schema: recursive schemas are not supported.")
        if (target := root.get("$defs", {}).get(ref.removeprefix("#/$defs/"))) is None:
            raise invalid(f"Invalid schema: {ref} is not defined.")
        _check_no_recursion(target, root, (*trail, ref))


def _optional(node: Json) -> list[str]:
    return [name for name in node.get("properties", {}) if name not in node.get("required", ())]


def _nodes(node: Json, *, definitions: bool = True) -> Iterator[Json]:
    yield node
    children = [*node.get("properties", {}).values(), *node.get("anyOf", ()), *node.get("allOf", ())]
    if "items" in node:
        children.append(node["items"])
    if definitions:
        children += node.get("$defs", {}).values()
    for child in children:
        yield from _nodes(child, definitions=definitions)
