"""What a unit offers, and the data that it keeps."""

from collections.abc import Iterator, Sequence

from devloop.contracts.design import Entity, Operation
from devloop.text.parsing.fields import fields_in
from devloop.text.parsing.lexicon import english_for
from devloop.text.parsing.signatures import Signature, is_operation, operation, written_operations
from devloop.text.parsing.things import Deed
from devloop.text.parsing.wording import capital, is_chinese
from devloop_architect.rules.lexicon import ENGLISH, WORDS
from devloop_architect.rules.notes import Note, is_entity
from devloop_architect.rules.product import Product

_KEEPS = ("create", "upload", "edit", "manage", "delete", "read", "search")


def interfaces(product: Product, titled: Sequence[tuple[Note, str]]) -> list[Operation]:
    found: dict[str, Operation] = {}
    for note, title in titled:
        for signature, parameters in _signatures(product, note, title) if note.is_function else ():
            takes = product.say("takes", purpose=title, parameters=product.say.join(list(parameters)))
            found.setdefault(signature, Operation(signature=signature, purpose=takes if parameters else title))
    return list(found.values())


def _signatures(product: Product, note: Note, title: str) -> Iterator[Signature]:
    say, reading = product.say, note.reading
    written = [
        one
        for one in written_operations(note.text, product.program)
        if product.style == "cli" or one.label[0].isupper()
    ]
    yield from written
    for view, element in product.elements.get(note.id, ()):
        if view.kind == "screen":
            yield Signature(say("screen", name=view.name), ())
        elif not written and element.label != view.name and view.kind == "cli":
            written.append(Signature(element.label, ()))
            yield written[-1]
    by_itself = not reading.actor and reading.shape in ("system", "order")
    if by_itself and any(one.dimension in ("time", "period", "clock") for one in note.limits) and is_timed(note):
        yield Signature(say("job", name=title), ())
    elif not written and (style := product.style) and _is_called(product, note):
        for deed in filter(is_operation, map(_in_english, note.deeds)):
            if (found := operation(deed, style, product.program)).label.isascii():
                yield found


def is_timed(note: Note) -> bool:
    return bool(WORDS["timed"].find(note.asked)) and note.capability != "accounts"


def _is_called(product: Product, note: Note) -> bool:
    """What the product does unasked has no route, and a command line that the brief spells out needs no more."""
    if product.style == "library":
        return True
    if product.style == "cli" and product.program.startswith("./"):
        return False
    return bool(note.reading.actor) or (note.reading.shape == "order" and not note.reading.condition)


def _in_english(deed: Deed) -> Deed:
    """A deed with no entity gets no verb, so that no route is made up for it."""
    if deed.effect == "sign_in":
        return deed._replace(verb=ENGLISH.get(deed.verb, deed.verb))
    if not is_entity(deed.thing):
        return deed._replace(verb="")
    if is_chinese(deed.thing):
        return Deed(ENGLISH.get(deed.verb, deed.verb), english_for(deed.thing), deed.phrase)
    return deed


def data(notes: Sequence[Note]) -> list[Entity]:
    found: dict[str, dict[str, None]] = {}
    for note in (one for one in notes if one.is_function and one.thing and not one.reading.builds):
        effects = {one.effect for one in note.deeds}
        fields = [] if "search" in effects else fields_in(note.asked)
        if fields or (not effects.isdisjoint(_KEEPS) and note.reading.shape != "system"):
            found.setdefault(capital(note.thing), {}).update(dict.fromkeys(fields))
    return [Entity(name=name, fields=tuple(fields)) for name, fields in found.items()]
