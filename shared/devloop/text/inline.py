"""Inside one block of text: where its sentences end, and what it says without markup."""

import html
import re
from collections.abc import Iterator

# Every repeat is possessive and stops at its own opener, so that no input makes a scan start over.
_CODE = re.compile(r"``?([^`]++)``?")
_LINK = re.compile(r"!?\[([^\[\]]*+)\]\(([^()]*+)\)")
_STRONG = re.compile(r"\*\*(?=[^\s*])([^*]++)\*\*|(?<!\w)__([^_]++)__(?= \w|[:：])")
_EMPHASIS = re.compile(r"(?<![\w*\\])\*(?=[^\s*.])([^*]++)(?<!\s)\*(?![\w*])")
_ESCAPE = re.compile(r"\\([-\\`*_{}\[\]()#+.!|\"'<>~])")
_LEADER = re.compile(r" ?(?<![-—._=…])(?:-{4,}+|—{3,}+|\.{6,}+|_{4,}+|={4,}+|…{3,}+)( ?（)?")
_MARKUP = re.compile(r"`|\*|\[|\\|_|----|———|\.\.{5}|====|………")
_CHINESE_WRAP = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])[ \t]*+\n[ \t>]*+(?=[\u3000-\u9fff\uff00-\uffef])")
_WRAP = re.compile(r"\n[ \t>]*+")
_BLOCK_TAG = re.compile(r"(?i)<(/?)(h[1-6]|p|li|ul|ol|div|section|article|main|body|html|br|hr)(?: [^<>\n]*+)?/?>")
_INLINE_PAIR = re.compile(r"(?i)(<(b|i|u|em|strong|span|code)(?: [^<>]*+)?>)([^<>]*+)(</\2>)")
_FENCED_OR_LINE = re.compile(r"(?s)(`{3,}+).*?(?:\1|\Z)|((?:(?!```)[^\n])++)")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|nbsp|#39);")
_ENCLOSED = r"`[^`]{1,200}+`|\([^()]{1,200}+\)|（[^（）]{1,200}+）|“[^“”]{1,200}+”|\"[^\"]{1,200}+\""
_END = re.compile(rf"(?:{_ENCLOSED})|(?P<full>[。！？]++[”’）」』*]*+)|(?P<half>[.!?]++[\"'”’)*]*+)")
_NEXT = re.compile(r"\s++(\S)|([\u3400-\u9fff])")
_LABEL = re.compile(r"\**+[A-Z]{1,6}[-_]?\d{1,5}(?:\.\d{1,3})*+\**+\.\**+")
"""Such as "FR-1.", which opens a sentence and is none itself."""
_LAST_WORD = re.compile(r"[A-Za-z.]*+")
_ABBREVIATIONS = {"e.g", "i.e", "eg", "ie", "vs", "cf", "mr", "mrs", "ms", "dr", "st", "approx", "incl", "fig", "u.s"}
_MAY_END = {"etc", "no", "min", "max", "sec", "a.m", "p.m", "inc", "ltd", "dept"}

HIDDEN = "\u200b"
"""Takes the place of markup that must keep its length."""


def plain(typed: str) -> str:
    """A tag inside a sentence stays, and so does a link's address: both are the writer's words."""
    typed = typed.replace(HIDDEN, "")
    if "\n" in typed:
        typed = _WRAP.sub(" ", _CHINESE_WRAP.sub("", typed))
    if _MARKUP.search(typed):
        code = _CODE.split(typed)
        # Code is hidden while the rest is stripped, so that `**kwargs` survives and emphasis can span code.
        prose = "\0".join(part.replace("\0", " ") for part in code[::2])
        prose = _LINK.sub(lambda link: f"{link[1]} ({link[2]})" if link[1] else link[2], prose)
        prose = _EMPHASIS.sub(r"\1", _STRONG.sub(lambda strong: strong[1] or strong[2], prose))
        code[::2] = _ESCAPE.sub(r"\1", _LEADER.sub(lambda leader: "（" if leader[1] else " ", prose)).split("\0")
        typed = "".join(code)
    return " ".join(typed.split())


def as_markdown(text: str) -> str:
    """Pasted HTML as Markdown of the same length, so that a place in one is the same place in the other."""
    if "</" not in text:
        return text
    return _FENCED_OR_LINE.sub(lambda found: _untagged(found[2]) if found[2] else found[0], text)


def _untagged(line: str) -> str:
    def marker(tag: re.Match[str]) -> str:
        name = "" if tag[1] else tag[2].lower()
        if name[1:].isdigit():
            return ("#" * min(int(name[1]), len(tag[0]) - 1)).ljust(len(tag[0]))
        return ("\n- " if name == "li" else "\n" if name == "br" else "\n\n").rjust(len(tag[0]))

    # "<p> tags are stripped" is a sentence about a tag.
    if not (_BLOCK_TAG.match(line.lstrip()) and ("</" in line or line.rstrip().endswith(">"))):
        return line
    line = _INLINE_PAIR.sub(lambda pair: HIDDEN * len(pair[1]) + pair[3] + HIDDEN * len(pair[4]), line)
    line = _BLOCK_TAG.sub(marker, line.lstrip()).rjust(len(line), "\n")
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]).ljust(len(entity[0]), HIDDEN), line)


def is_image(typed: str) -> bool:
    return typed.startswith("![") and bool(_LINK.fullmatch(typed))


def sentence_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for mark in _END.finditer(text, start, end):
        if _LABEL.fullmatch(text, start, mark.end()):
            continue
        following = _NEXT.match(text, mark.end(), end)
        if mark["full"] or (following and _ends_sentence(text, mark, following)):
            yield start, mark.end()
            start = following.start(1) if following and following[1] else mark.end()
    if text[start:end].strip():
        yield start, end


def _ends_sentence(text: str, mark: re.Match[str], following: re.Match[str]) -> bool:
    first = following[1] or following[2]
    if not mark["half"]:
        return mark[0][-2:] in ('."', ".)", ".”") and first.isupper()
    before = text[max(mark.start() - 12, 0) : mark.start()]
    word = _LAST_WORD.findall(before[::-1])[0][::-1].lower()
    if following[2]:
        return before[-1:] >= "\u3400"
    if word in _ABBREVIATIONS or (len(word) == 1 and word != "x" and first.islower()):
        return False
    if word in _MAY_END or mark["half"] != ".":
        return not (first.islower() or first.isdigit())
    return True
