"""What a requirement must wait for, where its words plainly say so."""

import re
from collections.abc import Sequence
from functools import cached_property

from devloop.contracts.prd import Requirement
from devloop.text.clauses import count_negations
from devloop.text.words import search_terms
from devloop_architect.survey import Survey

_ID = re.compile(r"(?a)\b[A-Z][A-Z\d]{0,9}-\d+(?:\.\d+)*\b")
_TABLE = re.compile(r"(?i)\bcreate table (?:if not exists )?(?:\S+\.)?\W?(\w+)")
_SIGNS_IN = re.compile(
    r"(?i)\b(?:can|to|must|shall) (?:sign|log)[ -]?in\b|(?:可以|能够|支持)[^，。；]{0,12}登[录陆](?![之以]?后)"
)
_NEEDS_SIGN_IN = re.compile(
    r"(?i)\b(?:(?:signed|logged)[ -]in|authenticated (?:user|member|customer)s?)\b"
    r"|\b(?:after|without) (?:sign|logg)ing in\b|登[录陆][之以]?后|[已未]登[录陆]"
)
_OPEN_TO_ALL = re.compile(r"(?i)\bwithout\b|n['’o]t (?:yet |be )?(?:signed|logged)|\bnon-|未登|无需|不需要")


class Dependencies:
    def __init__(self, survey: Survey) -> None:
        self._wanted = survey.wanted

    def needs(self, requirement: Requirement) -> list[str]:
        """The ids of the requirements that it cites, and of the sign-in that it presumes."""
        text = requirement.text
        cited = [self._ids[name] for name in _ID.findall(text) if name in self._ids]
        # "Can browse without logging in" needs no sign-in, but "cannot book without logging in" does.
        is_guarded = _NEEDS_SIGN_IN.search(text) and (count_negations(text) > 1 or not _OPEN_TO_ALL.search(text))
        return cited + self._sign_in if is_guarded else cited

    def definitions(self, requirements: Sequence[Requirement]) -> tuple[str, ...]:
        """The ids of the other requirements whose SQL creates a table that these name."""
        if not self._tables:
            return ()
        said = {term for requirement in requirements for term in search_terms(requirement.text)}
        own = {requirement.id for requirement in requirements if requirement.definition}
        return () if own else tuple(dict.fromkeys(key for terms, key in self._tables if terms and terms <= said))

    @cached_property
    def _ids(self) -> dict[str, str]:
        """A document's own ids go before DevLoop's, which may look the same."""
        own = {requirement.own_id: key for key, requirement in self._wanted.items() if requirement.own_id}
        return {key: key for key in self._wanted} | own

    @cached_property
    def _sign_in(self) -> list[str]:
        functions = (own for own in self._wanted.values() if own.kind == "functional" and _SIGNS_IN.search(own.text))
        return [own.id for own in functions if not (count_negations(own.text) or _NEEDS_SIGN_IN.search(own.text))][:1]

    @cached_property
    def _tables(self) -> list[tuple[set[str], str]]:
        defining = (requirement for requirement in self._wanted.values() if requirement.definition)
        return [(set(search_terms(name)), own.id) for own in defining for name in _TABLE.findall(own.definition)]
