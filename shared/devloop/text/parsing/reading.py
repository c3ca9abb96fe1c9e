"""What the engine makes of one sentence."""

import re
from typing import Literal

from msgspec import Struct

from devloop.text.parsing.lexicon import GRAMMAR

Shape = Literal["story", "action", "system", "order", "fact", "name"]
"""As a …, I want …; a person acts; the product acts; an imperative; any other sentence; no sentence at all."""


_SHOWS = re.compile(r"(?:(?:这个|该|本|此)(?:页面|模块))?(?:显示|展示)(?:的?信息包括)?([^，：]{0,20})(?:：|$)")


class Reading(Struct, frozen=True, gc=False):
    shape: Shape
    action: str
    """What is done, from its verb on. For a fact or a name, all of it."""
    actor: str = ""
    subject: str = ""
    """What the sentence calls the product, where the product acts."""
    label: str = ""
    condition: str = ""
    benefit: str = ""
    verb: str = ""
    thing: str = ""
    implied: bool = False
    """Whether the sentence leaves its subject out, as "Sends a receipt" does."""

    @property
    def builds(self) -> bool:
        """Whether it asks for the product as a whole."""
        return self.shape == "order" and bool(GRAMMAR["builds"].opens(self.action))

    def title(self, feature: str = "") -> str:
        """A label that only repeats its feature's name would give all of that feature's requirements one title."""
        names = (self.label, self.label.rpartition(" / ")[2])
        repeats = feature.startswith(names) if feature else self.shape not in ("fact", "name")
        repeats = repeats or self.label.startswith("To ")
        if self.shown and (self.label or feature):
            return f"查看{self.label or feature}" if len(self.shown) < 3 else f"查看{self.shown}"
        return self.action if repeats or not self.label or self.label.islower() else self.label

    @property
    def shown(self) -> str:
        """What "本页展示…" shows; a colon alone if a list follows."""
        found = _SHOWS.match(self.action)
        return (found[1] or "：") if found else ""
