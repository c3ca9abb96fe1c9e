"""Wireframes: a view's elements, gathered from what each of its requirements puts there."""

from collections.abc import Iterable, Iterator

from devloop.contracts.prd import Element, ElementKind, Requirement, View
from devloop.text.parsing.grammar import titles_of
from devloop.text.parsing.lexicon import TOPICS
from devloop.text.parsing.signatures import operations, program_name, style_of, written_operations
from devloop.text.parsing.wording import capital, keywords, listed
from devloop_pm import drafts
from devloop_pm.material import Outline
from devloop_pm.rules.chapters.background import ask
from devloop_pm.rules.context import is_command
from devloop_pm.rules.lexicon import say
from devloop_pm.rules.sketches import Sketch, blocks

_MOST_BLOCKS, _MOST_OPERATIONS, _MOST_ITEMS, _MOST_READ = 7, 20, 16, 200
_FROM_THE_TOP = ("search", "chart", "media", "form", "table", "list", "detail", "buttons")


def view(outline: Outline, planned: View) -> drafts.ViewDraft:
    language = outline.brief.language
    held = [outline.requirements[key] for key in planned.requirement_ids if key in outline.requirements]
    shown = [one for one in held if one.kind == "functional"][:_MOST_READ] or held[:_MOST_ITEMS]
    elements = _screen(shown, planned, outline) if planned.kind == "screen" else _interface(shown, planned, outline)
    titles = titles_of((one.text for one in shown[:_MOST_ITEMS]), planned.name, 6)
    questions = [ask(outline, "ask_fields", form=one.label) for one in elements if one.kind == "form" and not one.items]
    if not elements:
        kind: ElementKind = "detail" if planned.kind == "screen" else "operation"
        keys = tuple(one.id for one in shown)
        elements = [Element(kind=kind, label=planned.name, items=tuple(map(capital, titles)), requirement_ids=keys)]
        questions = [ask(outline, f"ask_{kind}")]
    return drafts.ViewDraft(
        purpose=planned.purpose or say(language, "purpose", actions=listed(titles, 3) or planned.name),
        elements=elements,
        questions=questions[0] if questions else [],
    )


def _screen(shown: list[Requirement], planned: View, outline: Outline) -> list[Element]:
    language = outline.brief.language
    found = _merged((one, sketch) for one in shown for sketch in blocks(one.text, planned.name, language))
    tables = {one.label for one in found if one.kind == "table"}
    # Where there are too many, those with real fields say most.
    kept = sorted(
        (one for one in found if one.kind != "buttons" and not (one.kind == "list" and one.label in tables)),
        key=lambda one: not one.items,
    )
    kept = _without_echoes(kept, planned.name)
    buttons = [one for one in found if one.kind == "buttons"]
    # Buttons need something to act on.
    kept = kept or [one.model_copy(update={"kind": "list", "label": planned.name, "items": ()}) for one in buttons]
    elements = [_with_fields(one, kept) for one in kept[:_MOST_BLOCKS]] + buttons
    return sorted(elements, key=lambda one: _FROM_THE_TOP.index(one.kind))


def _without_echoes(elements: list[Element], screen: str) -> list[Element]:
    """A screen has one search box and one way in, and needs no nameless list beside a named one."""
    kept: dict[tuple[str, str], Element] = {}
    for one in sorted(elements, key=lambda one: one.label == screen and not one.items):
        signs_in = one.kind == "form" and not one.items and ("form", screen) in kept and _is_way_in(one)
        echoes = one.kind == "search" or signs_in or (one.label == screen and not one.items)
        key = next((key for key in kept if echoes and key[0] == one.kind), (one.kind, one.label))
        old = kept.setdefault(key, one)
        items, keys = (
            tuple(dict.fromkeys(both)) for both in (old.items + one.items, old.requirement_ids + one.requirement_ids)
        )
        kept[key] = old.model_copy(update={"items": items, "requirement_ids": keys})
    return list(kept.values())


def _is_way_in(form: Element) -> bool:
    return bool(TOPICS["accounts"].find(form.label)) or form.label in ("Register", "Create account")


def _with_fields(element: Element, others: list[Element]) -> Element:
    """A form and a list of one thing share whatever fields the brief names for either."""
    if element.items or element.kind not in ("form", "list"):
        return element
    alike = (one for one in others if one.items and one.kind != "search" and _thing(one) == _thing(element))
    if not (source := next(alike, None)):
        return element
    keys = tuple(dict.fromkeys(element.requirement_ids + source.requirement_ids))
    return element.model_copy(update={"items": source.items, "requirement_ids": keys})


def _thing(element: Element) -> list[str]:
    """A form's label opens with a verb."""
    words = keywords(element.label)
    return words[element.kind == "form" and len(words) > 1 :]


def _interface(shown: list[Requirement], planned: View, outline: Outline) -> list[Element]:
    """Signatures that the person wrote are better than any that could be derived."""
    program = program_name(outline.title, [one.text for one in shown])
    written = _merged(_written(shown, program))
    if planned.kind == "cli" and not outline.brief.known and len(written) < 3:
        written = _examples(shown, outline) + written
    cited = {key for one in written for key in one.requirement_ids}
    rest = [one for one in shown if one.id not in cited] if len(written) < 3 else []
    found = ((one, each) for one in rest for each in operations(one.text, style_of(planned), program))
    derived = _merged((one, Sketch("operation", *each)) for one, each in found)
    return (written + derived)[:_MOST_OPERATIONS]


def _written(shown: list[Requirement], program: str) -> Iterator[tuple[Requirement, Sketch]]:
    """A list of options belongs to the command that its feature gave last."""
    commands: dict[str, str] = {}
    for one in shown:
        for sketch in written_operations(one.text, program):
            if sketch.label != f"{program} [OPTIONS]":
                commands[one.feature_id] = sketch.label
            yield one, Sketch("operation", commands.get(one.feature_id, sketch.label), sketch.parameters)


def _examples(shown: list[Requirement], outline: Outline) -> list[Element]:
    """The commands in the brief's code blocks, each with the requirement that it is most like."""
    code = (one.text for one in outline.brief.statements if one.form == "code")
    lines = (line.strip() for block in code for line in block.split("\n"))
    words = {one.id: set(keywords(one.text[:400])) for one in shown}
    elements = []
    for command in list(dict.fromkeys(line for line in lines if is_command(line) and len(line) < 120))[:6]:
        nearest = sorted(words, key=lambda key: -len(words[key].intersection(keywords(command))))[:1]
        elements.append(Element(kind="operation", label=command, items=(), requirement_ids=tuple(nearest)))
    return elements


def _merged(sketches: Iterable[tuple[Requirement, Sketch]]) -> list[Element]:
    found: dict[tuple[ElementKind, str], tuple[dict[str, None], dict[str, None]]] = {}
    for requirement, (kind, label, more) in sketches:
        items, keys = found.setdefault((kind, label), ({}, {}))
        items |= dict.fromkeys(more)
        keys[requirement.id] = None
    return [
        Element(kind=kind, label=label, items=tuple(items)[:_MOST_ITEMS], requirement_ids=tuple(keys))
        for (kind, label), (items, keys) in found.items()
    ]
