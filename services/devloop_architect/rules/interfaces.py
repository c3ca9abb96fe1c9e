"""What a unit offers, and the data that it keeps."""

from collections.abc import Sequence

from devloop.contracts.design import Entity, Operation
from devloop.text.parsing.fields import fields_in
from devloop.text.parsing.lexicon import english_for
from devloop.text.parsing.signatures import Signature, is_operation, operation, written_operations
from devloop.text.parsing.things import Deed, base_verb
from devloop.text.parsing.wording import capital, is_chinese, split_label
from devloop_architect.rules.lexicon import ENGLISH
from devloop_architect.rules.notes import Note
from devloop_architect.rules.product import Product


def interfaces(product: Product, titled: Sequence[tuple[Note, str]]) -> list[Operation]:
    found: dict[str, tuple[str, dict[str, None]]] = {}
    for note, title in titled:
        for signature, parameters in _signatures(product, note, title) if note.is_function else ():
            # A list of options belongs to the command before it.
            signature = next(reversed(found), signature) if signature.endswith(" [OPTIONS]") else signature
            found.setdefault(signature, (title, {}))[1].update(dict.fromkeys(parameters))
    say = product.say
    return [
        Operation(signature=key, purpose=say("takes", purpose=title, parameters=say.join(list(own))) if own else title)
        for key, (title, own) in found.items()
    ]


def _signatures(product: Product, note: Note, title: str) -> list[Signature]:
    say = product.say
    if note.is_job:
        return [Signature(say("job", name=title), ())]
    drawn = product.elements.get(note.id, ())
    screens = [Signature(say("screen", name=view.name), ()) for view, _ in drawn if view.kind == "screen"]
    written = written_operations(note.text, product.program)
    if found := [one for one in written if product.style == "cli" or one.label[0].isupper()]:
        return screens + found
    if (style := product.style) and _is_called(product, note):
        deeds = filter(is_operation, (each for one in note.deeds for each in _in_english(one)))
        derived = (operation(deed, style, product.program) for deed in deeds)
        return screens + [one for one in derived if one.label.isascii()]
    examples = (one.label for view, one in drawn if view.kind == "cli" and one.label != view.name)
    return screens + [Signature(label, ()) for label in examples if not label.startswith(f"{product.program} ")]


def _is_called(product: Product, note: Note) -> bool:
    """What the product does unasked has no route, and a command line that the brief spells out needs no more."""
    if product.style == "library":
        return True
    if product.style == "cli":
        return bool(note.reading.actor) and not product.program.startswith("./")
    is_rule = note.reading.condition or note.capability in ("accounts", "notifications")
    return bool(note.reading.actor) or (note.reading.shape == "order" and not is_rule)


def _in_english(deed: Deed) -> list[Deed]:
    """No route is made up for a thing that has no English name."""
    verb = ENGLISH.get(deed.verb, deed.verb)
    thing = english_for(deed.thing[-3:]).rpartition(" ")[2] if is_chinese(deed.thing) else deed.thing
    if deed.effect == "manage":
        return [Deed(one, thing, "") for one in ("add", "list", "edit", "delete")]
    return [Deed(verb, thing, deed.phrase)]


def data(notes: Sequence[Note]) -> list[Entity]:
    """The entities that the unit creates, and those whose fields it names."""
    found: dict[str, dict[str, None]] = {}
    for note in (one for one in notes if one.is_function and one.thing and not one.reading.builds):
        effects = {one.effect for one in note.deeds}
        fields = fields_in(split_label(note.asked)[1]) if not effects & {"search", "other", ""} else []
        makes = note.creates and note.reading.shape != "system"
        is_name = len(note.thing) <= 5 if is_chinese(note.thing) else not base_verb(note.thing.partition(" ")[2])
        if (makes or fields) and (is_name or note.reading.actor):
            found.setdefault(capital(note.thing), {}).update(dict.fromkeys(fields))
    return [Entity(name=name, fields=tuple(fields)) for name, fields in found.items()]
