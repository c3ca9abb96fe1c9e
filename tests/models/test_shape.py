from typing import Literal

from pydantic import BaseModel, Field

from devloop.models.shape import describe
from tests.models.notes import Note, Page


def test_optional_fields_are_marked_and_only_a_default_that_is_not_empty_is_shown():
    assert describe(Page.model_json_schema()).splitlines() == [
        "Reply with one JSON object: Page. Untyped fields are strings; ? is optional.",
        'Page = {title, kind?: "list"|"form" = "list", notes?: [Note], default?, rank?: integer /* From 1. */,'
        " pinned?: Note /* Shown first. */} // Notes on one topic.",
        "Note = {text}",
    ]


def test_a_schema_with_no_optional_field_does_not_explain_the_mark():
    assert "?" not in describe(Note.model_json_schema())


def test_maps_pairs_unions_and_a_null_that_must_be_written_are_spelled_out():
    class Added(BaseModel):
        op: Literal["新增"]

    class Removed(BaseModel):
        op: Literal["remove"]

    class Change(BaseModel):
        edit: Added | Removed = Field(discriminator="op")
        counts: dict[str, int]
        pair: tuple[str, bool]
        parent: str | None

    assert describe(Change.model_json_schema()).splitlines()[1:3] == [
        "Change = {edit: Added|Removed, counts: {[key]: integer}, pair: [string, boolean], parent: string|null}",
        'Added = {op: "新增"}',
    ]


def test_a_plain_type_that_only_one_list_uses_is_spelled_out_in_it():
    class Shelf(BaseModel):
        notes: list[Note]

    assert describe(Shelf.model_json_schema()).splitlines()[1:] == ["Shelf = {notes: [{text}]}"]
