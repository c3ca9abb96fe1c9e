"""Vue single-file components."""

import re
from collections.abc import Iterator

from devloop_indexer.code.model import Component, Import, Symbol
from devloop_indexer.code.outline import Outline, Reference
from devloop_indexer.code.parsing.scripts import name_after, outline_source, parse

_OPENING = re.compile(r"""<!--|<(script|style)\b((?:[^<>"']|"[^"]{0,500}"|'[^']{0,500}')*+)>""")
_ATTRIBUTE = re.compile(r"""\b(lang|src)\s*=\s*["']([^"']*)""")
_NAME = re.compile(r"""(?:export default|defineComponent\(|defineOptions\()\s*\{\s*name:\s*["']([\w-]+)["']""")
_TAG = re.compile(r"(?<!\w)<([A-Z]\w*|[a-z]+-[\w-]+)")
_GRAMMARS = {"ts": "typescript", "tsx": "tsx"}


def outline_vue(path: str, text: str) -> Outline:
    script, grammar, linked = [], "javascript", []
    copied = lines = 0
    for tag, attributes, start, end in _blocks(text):
        # Only the line ends of the rest are kept, so that the scripts' lines keep their numbers.
        gap = text.count("\n", copied, start)
        if "src" in attributes:
            linked.append(Import(attributes["src"], lines + gap + 1))
        if tag == "script":
            grammar = _GRAMMARS.get(attributes.get("lang", ""), grammar)
        script += ["\n" * gap, text[start:end] if tag == "script" else "\n" * text.count("\n", start, end)]
        copied, lines = end, lines + text.count("\n", copied, end)
    outline = outline_source(path, parse(grammar, code := "".join(script)))
    outline.uses = _unbound_tags(text, code)
    name = named[1] if (named := _NAME.search(code)) else name_after(path)
    outline.imports += linked
    outline.components = [Component(name, "vue", 1)]
    outline.surface.exports["default"] = Reference("", name)
    if all(each.name != name for each in outline.symbols):
        outline.symbols.insert(0, Symbol(name, "class", 1, text.rstrip("\n").count("\n") + 1))
    return outline


def _unbound_tags(text: str, code: str) -> dict[str, int]:
    """The components that the template uses and the script never names, each with its first line."""
    named = set(re.findall(r"\w+", code.lower()))
    tags: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        for tag in _TAG.findall(line):
            if tag.replace("-", "").lower() not in named:
                tags.setdefault(tag, number)
    return tags


def _blocks(text: str) -> Iterator[tuple[str, dict[str, str], int, int]]:
    position = 0
    while opening := _OPENING.search(text, position):
        tag, attributes = opening[1], opening[2] or ""
        closing = f"</{tag}" if tag else "-->"
        end = opening.end() if attributes.endswith("/") else text.find(closing, opening.end())
        position = len(text) if end < 0 else end
        if tag:
            yield tag, dict(_ATTRIBUTE.findall(attributes)), opening.end(), position
