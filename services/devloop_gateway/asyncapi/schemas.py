"""The contracts as AsyncAPI schemas, which are JSON Schema draft 7, while pydantic writes 2020-12."""

import ast
import inspect
from functools import cache
from itertools import pairwise
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, models_json_schema

Json = dict[str, Any]
TEXT: Json = {"type": "string"}
NUMBER: Json = {"type": "string", "pattern": "^[0-9]+$"}
_REFERENCE = "#/components/schemas/{model}"


@cache
def field_docs(model: type) -> dict[str, str]:
    """The docstrings under a class's own fields. Having pydantic read them would slow every start."""
    (definition,) = ast.parse(inspect.getsource(model)).body
    assert isinstance(definition, ast.ClassDef)
    docs = {}
    for pair in pairwise(definition.body):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                docs[name] = text
    return docs


def fields(required: Json, optional: Json | None = None) -> Json:
    return {"type": "object", "properties": required | (optional or {}), "required": list(required)}


class Schemas:
    """Hands out references, and fills them in when all are known, so that models of one name are told apart."""

    def __init__(self) -> None:
        self._references: dict[tuple[type[BaseModel], JsonSchemaMode], Json] = {}

    def written(self, model: type[BaseModel]) -> Json:
        return self._references.setdefault((model, "serialization"), {})

    def read(self, model: type[BaseModel]) -> Json:
        return self._references.setdefault((model, "validation"), {})

    def define(self) -> Json:
        found, whole = models_json_schema(list(self._references), ref_template=_REFERENCE, schema_generator=_Draft7)
        for key, reference in self._references.items():
            reference |= found[key]
        return dict(whole["$defs"])


class _Draft7(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        """A default is written out, so a subscriber can count on the field."""
        if self.mode == "serialization":
            return not field.get("serialization_exclude_if")
        return super().field_is_required(field, total)

    def model_schema(self, schema: Any) -> Json:
        result = super().model_schema(schema)
        for model in reversed(schema["cls"].__mro__):
            # A generic model with its parameters filled in has no source.
            if model.__module__.startswith("devloop") and model.__name__.isidentifier():
                for name, text in field_docs(model).items():
                    if name in result["properties"]:
                        result["properties"][name] = _described(result["properties"][name], text)
        return result

    def tagged_union_schema(self, schema: Any) -> Json:
        return {"oneOf": super().tagged_union_schema(schema)["oneOf"]}

    def tuple_schema(self, schema: Any) -> Json:
        return _positional(super().tuple_schema(schema))

    def named_tuple_schema(self, schema: Any) -> Json:
        return _positional(super().named_tuple_schema(schema))


def _positional(schema: Json) -> Json:
    return {"items" if key == "prefixItems" else key: value for key, value in schema.items()}


def _described(schema: Json, text: str) -> Json:
    """Draft 7 ignores whatever stands beside a reference."""
    return ({"allOf": [schema]} if "$ref" in schema else schema) | {"description": text}
