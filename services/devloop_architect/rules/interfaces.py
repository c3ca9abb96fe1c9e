"""The routes and commands that a requirement writes out."""

import re
from collections.abc import Iterator

from devloop.contracts.design import Operation
from devloop.contracts.prd import Requirement
from devloop.text.clauses import count_negations, title_of

_ROUTE = re.compile(r"(?a)\b(?:GET|POST|PUT|PATCH|DELETE) /(?:[\w/{}<>:?=&.*-]*[\w/}>=*])?")
_CODE_SPAN = re.compile(r"`([^`\n]{3,200})`")
_COMMAND = re.compile(r"(?a)(?:\./|\$ )\w.*|[a-z][\w.-]* (?:.* )?\[?--?[a-z].*")
# With no backticks to mark its end, a command must fill the rest of its line.
_LAST_COMMAND = re.compile(r"(?am)(?:^|: |：)((?:\./|\$ )\w[ -~]{2,200}?)\.?$")
_SENTENCE_END = re.compile(r"[;；。]|\. ")


def interfaces(requirement: Requirement) -> Iterator[Operation]:
    text = requirement.text
    spans = [span for span in _CODE_SPAN.findall(f"{requirement.source.quote}\n{text}") if span in text]
    commands = list(filter(_COMMAND.fullmatch, spans)) or _LAST_COMMAND.findall(text)
    for signature in dict.fromkeys([*_ROUTE.findall(text), *commands]):
        # "Never expose DELETE /users" offers nothing.
        if not count_negations(_SENTENCE_END.split(text.partition(signature)[0])[-1]):
            yield Operation(signature=signature.removeprefix("$ "), purpose=title_of(text))
