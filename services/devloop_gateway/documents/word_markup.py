"""Rewrites the parts of a Word document that mammoth would drop or misread, as plain runs."""

import re
from collections import Counter
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from lxml import etree

from devloop_gateway.documents.omissions import omit

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_TEXT_PARTS = ("word/document.xml", "word/footnotes.xml", "word/endnotes.xml")
_LABEL = re.compile(r"[A-Za-z]{1,8}[-_ ]?0*%\d[.:]?")
_EQUATIONS = {
    "f": "{num}/{den}",
    "sSup": "{e}^{sup}",
    "sSub": "{e}_{sub}",
    "sSubSup": "{e}_{sub}^{sup}",
    "rad": "{deg}√{e}",
}


def as_shown(content: bytes) -> bytes:
    """Fields give their result, equations their text, and automatic labels such as "FR-1." are typed out."""
    with ZipFile(BytesIO(content)) as source, ZipFile(file := BytesIO(), "w") as target:
        styles = {style.get(f"{_W}styleId"): style for style in _part(source, "word/styles.xml").iter(f"{_W}style")}
        for name in source.namelist():
            if name in _TEXT_PARTS:
                root = _part(source, name)
                _plain_runs(root, styles)
                _type_labels(root, styles, _part(source, "word/numbering.xml"))
                target.writestr(name, etree.tostring(root))
            elif name.endswith((".xml", ".rels")):
                target.writestr(name, source.read(name))
    return file.getvalue()


def _part(archive: ZipFile, name: str) -> Any:
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
    root = etree.fromstring(archive.read(name) if name in archive.namelist() else b"<none/>", parser)
    etree.strip_elements(root, etree.Entity, with_tail=False)
    return root


def _value(element: Any, path: str) -> str | None:
    """The `w:val` at a path such as "pPr/pStyle". A switch with no value is on."""
    found = None if element is None else element.find("/".join(_W + step for step in path.split("/")))
    return None if found is None else str(found.get(f"{_W}val", "1"))


def _plain_runs(root: Any, styles: dict[str, Any]) -> None:
    etree.strip_tags(root, f"{_W}fldSimple", f"{_M}oMathPara")
    for equation in list(root.iter(f"{_M}oMath")):
        equation.getparent().replace(equation, _run(_linear(equation)))
    for _ in root.iter(f"{_W}commentReference"):
        omit("Comments")
    for paragraph in list(root.iter(f"{_W}p")):
        outer = styles.get(_value(paragraph, "pPr/pStyle") or "")
        hidden = ""
        for run in list(paragraph.iter(f"{_W}r")):
            sources = [run, styles.get(_value(run, "rPr/rStyle") or ""), outer]
            if not (words := "".join(text.text or "" for text in run.findall(f"{_W}t"))):
                continue
            if _is_on("vanish", sources):
                hidden += words
                run.getparent().remove(run)
            elif _is_on("dstrike", sources) or _is_on("strike", sources):
                run.getparent().replace(run, _run(words, struck=True))
        if hidden.strip():
            omit("Hidden passages", hidden)


def _is_on(switch: str, sources: list[Any]) -> bool:
    """`sources` are a run and its styles, the nearest first."""
    return next(filter(None, (_value(source, f"rPr/{switch}") for source in sources)), "") in ("1", "true", "on")


def _run(text: str, *, struck: bool = False) -> Any:
    run = etree.Element(f"{_W}r")
    if struck:
        etree.SubElement(etree.SubElement(run, f"{_W}rPr"), f"{_W}strike")
    etree.SubElement(run, f"{_W}t").text = text
    return run


def _linear(node: Any) -> str:
    """An equation on one line, with brackets where its layout grouped things."""
    name = str(node.tag).removeprefix(_M)
    if name == "t":
        return node.text or ""
    parts = [(str(child.tag).removeprefix(_M), _linear(child)) for child in node if child.tag != f"{_W}del"]
    grouped = dict.fromkeys(("num", "den", "e", "sup", "sub", "deg"), "")
    grouped |= {part: text if re.fullmatch(r"[\w.]*|\([^()]*\)", text) else f"({text})" for part, text in parts}

    def sign(setting: str, default: str) -> str:
        found = node.find(f"{_M}{name}Pr/{_M}{setting}")
        return default if found is None else str(found.get(f"{_M}val", ""))

    if name == "d":
        inner = sign("sepChr", "|").join(text for part, text in parts if part == "e")
        return sign("begChr", "(") + inner + sign("endChr", ")")
    if name == "nary":
        bounds = "".join(mark + grouped[part] for mark, part in (("_", "sub"), ("^", "sup")) if grouped[part])
        return f"{sign('chr', '∫')}{bounds} {grouped['e']}"
    return _EQUATIONS[name].format_map(grouped) if name in _EQUATIONS else "".join(text for _, text in parts)


def _type_labels(root: Any, styles: dict[str, Any], numbering: Any) -> None:
    labelled = {
        (scheme.get(f"{_W}abstractNumId"), level.get(f"{_W}ilvl")): level
        for scheme in numbering.iter(f"{_W}abstractNum")
        for level in scheme.iter(f"{_W}lvl")
        if _LABEL.fullmatch(_value(level, "lvlText") or "") and (_value(level, "numFmt") or "").startswith("decimal")
    }
    schemes = {listed.get(f"{_W}numId"): _value(listed, "abstractNumId") for listed in numbering.iter(f"{_W}num")}
    counts: Counter[object] = Counter()
    for paragraph in root.iter(f"{_W}p") if labelled else ():
        style = styles.get(_value(paragraph, "pPr/pStyle") or "")
        source = paragraph if _value(paragraph, "pPr/numPr/numId") else style
        key = (schemes.get(_value(source, "pPr/numPr/numId")), _value(source, "pPr/numPr/ilvl") or "0")
        if (level := labelled.get(key)) is None:
            continue
        number = str(int(_value(level, "start") or 1) + counts[key])
        counts[key] += 1
        number = number.zfill(2 if _value(level, "numFmt") == "decimalZero" else 1)
        if any(text.text and text.getparent().find(f"{_W}rPr/{_W}strike") is None for text in paragraph.iter(f"{_W}t")):
            paragraph.insert(1, _run(re.sub(r"%\d", number, _value(level, "lvlText") or "") + " "))
