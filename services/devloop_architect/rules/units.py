"""Cuts requirements into units: a story, or a few small ones on one entity."""

from collections.abc import Sequence

from devloop.contracts.prd import Requirement
from devloop_architect.drafts import UnitDraft
from devloop_architect.rules.checks import checks
from devloop_architect.rules.interfaces import data, interfaces
from devloop_architect.rules.notes import Note
from devloop_architect.rules.ordering import Ordering
from devloop_architect.rules.product import Product
from devloop_architect.rules.titles import goal_of, shared_title, title_of

_MOST_ACTIONS, _MOST_LINES = 3, 6
_SIDES = {"create": "write", "edit": "write", "delete": "write", "manage": "write", "read": "read", "search": "read"}


def units(ordering: Ordering, requirements: Sequence[Requirement]) -> list[UnitDraft]:
    product, found = ordering.placing.product, []
    for notes in _pieces(ordering, [product.note(one) for one in requirements]):
        own = {one.id for one in notes}
        # What its first requirement needs is enough for the lines that only add to it.
        leading = [one for one in notes if one is notes[0] or not one.is_detail]
        needs = [key for one in leading for key in ordering.needs(one) if key not in own]
        needs = needs or [key for key in ordering.foundations(notes[0]) if key not in own]
        found.append(unit(product, notes, ordering.placing.held[notes[0].id].name, needs))
    return found


def unit(product: Product, notes: Sequence[Note], module: str, needs: Sequence[str] = ()) -> UnitDraft:
    say, first = product.say, notes[0].requirement
    feature = product.feature_of(notes[0])
    is_setup = product.is_setup(first)
    if is_setup:
        title = say("setup" if any(one.id in product.choices for one in notes) else "setup_more")
    else:
        title = shared_title(say, notes, feature)
    return UnitDraft(
        requirement_ids=[one.id for one in notes],
        title=title,
        module=module,
        goal=say("setup_goal") if is_setup else goal_of(say, notes),
        interfaces=interfaces(product, [(one, title_of(say, one, feature)) for one in notes]),
        data=data(notes),
        checks=[] if is_setup else [check for one in notes for check in checks(say, one)],
        needs=list(dict.fromkeys(needs)),
    )


def _pieces(ordering: Ordering, notes: Sequence[Note]) -> list[list[Note]]:
    product = ordering.placing.product
    pieces: list[list[Note]] = []
    open_pieces: dict[tuple[str, ...], list[Note]] = {}
    keys: list[tuple[str, ...]]
    for note in notes:
        module, feature = ordering.placing.held[note.id].name, note.requirement.feature_id
        last = (module, feature, "last")
        if product.is_setup(note.requirement):
            keys, room = [(module, "setup")], len(notes)
        elif note.is_job or any(checks(product.say, note)) or (ordering.is_entry(note) and not note.is_detail):
            # A rule stands alone, so that a change to it resets little; and so does what much else waits for.
            pieces.append([note])
            open_pieces[last] = [] if note.bounded else pieces[-1]
            continue
        elif not note.is_function:
            keys, room = [(module, "quality", note.quality or note.id)], _MOST_ACTIONS
        elif _adds_detail(note, product.feature_of(note)):
            keys, room = [last], _MOST_LINES
        else:
            side = _SIDES.get(note.deeds[0].effect, note.deeds[0].verb) if note.deeds else ""
            keys, room = [(module, feature, note.thing or note.id, side), last], _MOST_ACTIONS
        piece = open_pieces.get(keys[0], [])
        if not piece or len(piece) >= room:
            pieces.append(piece := [])
        piece.append(note)
        open_pieces |= dict.fromkeys(keys, piece)
    return pieces


def _adds_detail(note: Note, feature: str) -> bool:
    """Whether it says more of what came before it, as a list of fields or a line under its own heading does."""
    reading = note.reading
    if reading.actor:
        return False
    is_criterion = reading.action.startswith(("ensure ", "verify ", "correctly ", "accurately ", "successfully "))
    return note.is_detail or reading.label == feature or is_criterion
