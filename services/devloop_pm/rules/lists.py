"""What a list has to do with the line above it."""

import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from devloop.contracts.statements import Statement
from devloop.text.parsing.grammar import read
from devloop.text.parsing.lexicon import GRAMMAR
from devloop.text.parsing.things import opens_with_verb
from devloop.text.parsing.wording import COLONS, bare, is_chinese, is_label, split_label
from devloop_pm.rules.lexicon import CUES, SECTIONS
from devloop_pm.rules.scopes import CONTEXT, Scope, section_of, under

_OPEN_ENDED = re.compile(
    r"(?i)(?:\b(?:can|may|must|shall|should|will|to|not|never)|可以|能够|[^功性]能|必须|需要|不得|禁止)$"
)
_DEEPEST = 3


class Lists:
    def __init__(self, statements: Sequence[Statement], source: str) -> None:
        self._source = source
        self._bold_means = ""
        self.children: dict[int | None, list[Statement]] = defaultdict(list)
        self.taken: list[int] = []
        """The statements in the last fold."""
        for one in statements:
            self.children[one.parent].append(one)

    def completes(self, lead: Statement) -> bool:
        """Whether each item ends the sentence that `lead` begins, as under "Admins can:" or "If it fails:"."""
        text = bare(lead.text)
        opens = _OPEN_ENDED.search(text[-12:]) or (GRAMMAR["condition"].opens(text) and not re.search("[,，]", text))
        return bool(opens and self.children[lead.number]) and len(text) <= 120 and lead.text.endswith((":", "："))

    def announces_features(self, lead: Statement) -> bool:
        text = lead.text[-200:]
        named = SECTIONS["features"].find(text) or re.search(r"(?i)criteria|things|操作|\bneeds?:", text)
        return bool(named) and not re.search(r"(?i)details|description", text)

    def is_field_list(self, lead: Statement) -> bool:
        children = self.children[lead.number]
        fields = [one for one in children if self._is_field(one)]
        if not fields or 2 * len(fields) < len(children):
            return False
        if GRAMMAR["has_fields"].find(lead.text) or GRAMMAR["announces"].find(lead.text):
            return True
        return not is_label(lead.text) or 2 * sum(opens_with_verb(one.text) for one in fields) < len(fields)

    def fold(self, lead: Statement, *, everything: bool = False) -> str:
        """The fields under `lead` on one line. Sentences among them are left out, unless `everything` is asked for."""
        self.taken = []
        meaning = CUES["bold"].find(lead.text) and (CUES["bold_means"].find(lead.text) or CUES["bold"].find(lead.text))
        self._bold_means = meaning[0] if meaning else ""
        return self._fold(lead, everything, 1)

    def _fold(self, lead: Statement, everything: bool, depth: int) -> str:
        names = []
        for one in self.children[lead.number]:
            if everything or self._is_field(one):
                self.taken.append(one.number)
                inner = self._fold(one, everything, depth + 1) if depth < _DEEPEST else ""
                brackets = "（{}）" if is_chinese(one.text) else " ({})"
                bold = self._bold_means if "**" in self._source[one.start : one.end] else ""
                name = GRAMMAR["carries_on"].after(one.text).rstrip(".。;；,，:：") or one.text
                names.append(name + "".join(brackets.format(aside) for aside in (bold, inner) if aside))
        chinese, english = ("；", "; ") if everything or any("," in name for name in names) else ("、", ", ")
        return (chinese if any(map(is_chinese, names)) else english).join(names)

    @staticmethod
    def _is_field(one: Statement) -> bool:
        if one.form not in ("item", "sentence"):
            return False
        label, body = split_label(one.text)
        if one.text.startswith("-"):
            return True
        if GRAMMAR["carries_on"].opens(one.text) and GRAMMAR["modal"].find(one.text):
            return False
        if label and len(body) <= (16 if is_chinese(body) else 40):
            return not GRAMMAR["modal"].find(body)
        text = GRAMMAR["carries_on"].after(one.text).rstrip(";；,，")
        return (
            one.form == "item" and is_label(text) and (len(text) <= 6 or read(text).shape not in ("action", "system"))
        )


def introduced(lists: Lists, one: Statement, scope: Scope) -> Scope | None:
    """The scope that a lead-in opens; None for one that asks for something itself."""
    text, children = bare(one.text), lists.children[one.number]
    if lists.completes(one):
        return replace(scope, lead=text, cites=(one.number,))
    if is_label(text) and not read(text).actor and (children or section_of(text)):
        return under(scope, text, names_feature=not scope.feature)
    if re.fullmatch(r"(?:To |In order to |为了?)[^,，]{3,80}[:：]", one.text) and children:
        return replace(scope, subject=text)
    announces = lists.announces_features(one) or not (read(text).verb or re.search("[，,]", text))
    if (
        announces
        and one.text.endswith(COLONS)
        and scope.section not in CONTEXT
        and (children or GRAMMAR["announces"].find(text))
    ):
        named = (name for name in ("out_of_scope", "goal") if SECTIONS[name].find(text))
        return replace(scope, section=next(named, scope.section or "features"))
    return None
