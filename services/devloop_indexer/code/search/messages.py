"""The keys and texts of a translation file. A damaged file gives what could be read."""

import re
from collections.abc import Iterator
from contextlib import suppress

Message = tuple[tuple[str, ...], str]
"""Its key, from the outermost name in, and its text."""

DEEPEST = 16

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`"""
_OBJECT_TOKEN = re.compile(rf"{_STRING}|//.*|/\*[\s\S]*?(?:\*/|\Z)|[\w$]+|[{{}}:,]")
_ESCAPE = re.compile(r"\\(?:u([\da-fA-F]{4})|(.))")
_PO_FIELD = re.compile(r'^(msgid|msgstr(?:\[0\])?)[ \t]+((?:".*"\s*)+)', re.MULTILINE)
_PROPERTY = re.compile(r"^[ \t]*+([^#!\s=:]++)[ \t]*[=: ][ \t]*(.*)", re.MULTILINE)


def messages(path: str, text: str) -> Iterator[Message]:
    suffix = path.rpartition(".")[2].lower()
    if suffix in {"po", "pot"}:
        return _gettext(text)
    if suffix == "properties":
        joined = re.sub(r"\\\n[ \t]*", "", text)
        return (((key,), _unescaped(value)) for key, value in _PROPERTY.findall(joined))
    return _yaml(text) if suffix in {"yaml", "yml"} else _objects(text)


def _unescaped(text: str) -> str:
    plain = _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else " ", text)
    return plain.encode(errors="replace").decode()


def _objects(text: str) -> Iterator[Message]:
    """JSON, and the object literals of JavaScript and TypeScript, which are never run."""
    outer: list[str] = []
    key = last = ""
    for token in _OBJECT_TOKEN.findall(text):
        if token == ":":
            key = last
        elif token == "{":
            outer.append(key)
            key = ""
        elif token in "},":
            del outer[len(outer) - (token == "}") :]
            key = ""
        elif token[0] in "\"'`":
            last = _unescaped(token[1:-1])
            if key:
                yield (*filter(None, outer[-DEEPEST:]), key), last
        elif token[0] != "/":
            last = token


def _gettext(text: str) -> Iterator[Message]:
    source = ""
    for field, quoted in _PO_FIELD.findall(text):
        value = _unescaped("".join(line.strip()[1:-1] for line in quoted.split("\n")))
        if field == "msgid":
            source = value
        elif source:
            yield (source,), value


def _yaml(text: str) -> Iterator[Message]:
    import yaml

    # Events, not objects: aliases are never expanded. Each open mapping has its key, or None while it awaits one.
    keys: list[str | None] = []
    with suppress(yaml.YAMLError):
        for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            if isinstance(event, yaml.CollectionStartEvent):
                if len(keys) > DEEPEST:
                    return
                keys.append(None if isinstance(event, yaml.MappingStartEvent) else "")
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                keys.pop()
            elif isinstance(event, yaml.ScalarEvent) and keys:
                if keys[-1] is None:
                    keys[-1] = event.value or " "
                    continue
                yield tuple(key for key in keys if key), event.value
            if keys and keys[-1]:
                keys[-1] = None
