"""Markdown as it shows: without front matter, comments, struck text and what Notion adds to a page."""

import re
from collections.abc import Callable
from contextlib import suppress

import yaml

from devloop.text.columns import column_named
from devloop_gateway.documents.omissions import omit
from devloop_gateway.documents.tables import is_struck_row
from devloop_gateway.documents.wiki_names import NOTION_NAME

_FRONT_MATTER = re.compile(r"\s*+(---|\+\+\+)[ \t]*\n((?:.*\n){1,400}?)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)")
_SETTING = re.compile(r"[A-Za-z_][\w.-]*+ ?[:=](?:\s|$)")
_FENCE = re.compile(r"[ \t>]*+(`{3,}+(?!.*`)|~{3,}+(?!.*~))")
_CODE = r"(?P<code>`[^`\n]++`)"
_COMMENT = re.compile(rf"{_CODE}|<!--(?P<words>(?:(?!<!--|-->).)*+)-->", re.DOTALL)
# "5~~10" is a range, so a struck passage neither starts after a digit nor crosses a blank line or a cell's border.
_STRUCK = re.compile(
    rf"{_CODE}|(?:(?<![\d~\\])~~(?=\S)(?P<words>(?:[^~|\n]|\n(?!\s*\n)|~(?!~))++)(?<=\S)~~"
    r"|<(?P<tag>del|s|strike)>(?P<tagged>[^<]*+)</(?P=tag)>) ?"
)
_LEFT_OVER = re.compile(r"[\s>#*_+.。\0-]*+(?:\d++[.)]|\[[ xX]\])?[\s*_.。\0]*+")
_CALLOUT = re.compile(r"(?ms)^[ \t]*+<aside>((?:(?!</?aside>).)*+)</aside>")
_ICON = re.compile(r"\s*+(?:<img [^<>]*+>|[\u2139-\u2bff\ufe0f\U0001f000-\U0001faff])*+\s*+")
_ABOUT_PAGE = re.compile(r"(?i)this (?:page is|template|doc(?:ument)? is)|本(?:文档|模板)")
_DEMAND = re.compile(r"(?i)\b(?:must|shall|should|can|only)\b|必须|不得|可以")
_PICTURE = re.compile(r"[ \t]*+!\[[^\[\]]*+\]\(([^()]*+)\)\s*+")
_SUBPAGE = re.compile(r"[ \t]*+\[([^\[\]]++)\]\((?!\w+:)[^()]*\.(?:md|csv)\)\s*+")
_PROPERTIES = re.compile(r"\s*+# .*+\n\n((?:[^:\n|#*>-]{1,30}+: .*+(?:\n|\Z))++)(?=\n|\Z)")
_BY_NOTION = re.compile(r"(?im)^(?:created|last edited)(?: time| by)?: ")


def shown(text: str, filename: str, *, with_subpages: bool = False) -> str:
    """`with_subpages` says that the pages it links to are read too."""
    text = _without_properties(_without_front_matter(text), filename)
    return _outside_code(text, lambda prose: _prose(prose, with_subpages)).lstrip("\n")


def demoted(text: str) -> str:
    """With each heading a level lower."""
    return _outside_code(text, lambda prose: re.sub(r"(?m)^(?=#{1,5} )", "#", prose))


def _outside_code(text: str, change: Callable[[str], str]) -> str:
    parts: list[str] = []
    prose: list[str] = []
    fence = ""
    for line in text.splitlines(keepends=True):
        mark = found[1] if (found := _FENCE.match(line)) else ""
        if fence or mark:
            parts += [change("".join(prose)), line]
            prose = []
            fence = mark if not fence else "" if mark.startswith(fence) else fence
        else:
            prose.append(line)
    return "".join([*parts, change("".join(prose))])


def _without_front_matter(text: str) -> str:
    """Its `title` becomes the heading of a page that has none."""
    if not (found := _FRONT_MATTER.match(text)):
        return text
    entries = [line for line in found[2].splitlines() if line.strip() and line[0] not in " \t#-[]"]
    if not entries or not all(map(_SETTING.match, entries)):
        return text
    # Between two rules, "Cooks: can print a menu." is the brief itself.
    if all(entry[0].isupper() and entry.rstrip().endswith(".") for entry in entries):
        return text
    body, title = text[found.end() :].lstrip("\n"), ""
    for entry in entries:
        name, value = re.split(r" ?[:=]", entry, maxsplit=1)
        if name == "title" and not re.search(r"(?m)^# ", body):
            with suppress(yaml.YAMLError, RecursionError):
                title = loaded if isinstance(loaded := yaml.load(value, yaml.BaseLoader), str) else ""
        if name != "title" or not title:
            omit("Front matter fields", name)
    return f"# {title}\n\n{body}" if title else body


def _without_properties(text: str, filename: str) -> str:
    found = _PROPERTIES.match(text)
    if not found or not (NOTION_NAME.search(filename) or _BY_NOTION.search(found[1])):
        return text
    kept = ""
    for line in found[1].splitlines(keepends=True):
        name, _, value = line.partition(": ")
        if column_named(name) in ("filing", "status", "id", "type") or _BY_NOTION.match(line):
            omit("Page properties", f"{name}: {value}")
        else:
            kept += line
    return text[: found.start(1)] + kept + text[found.end(1) + (not kept) :]


def _prose(text: str, with_subpages: bool) -> str:
    """NUL stands where something was taken out, until it is known whether its line has anything else."""
    text = _COMMENT.sub(lambda found: _taken("Comments", found), _CALLOUT.sub(_callout, text))
    if "~~" in text and "|" in text:
        text = "".join(_without_struck_rows(text.splitlines(keepends=True)))
    kept = []
    for line in _STRUCK.sub(lambda found: _taken("Struck-out passages", found), text).splitlines(keepends=True):
        if picture := _PICTURE.fullmatch(line):
            omit("Pictures", "" if picture[1].startswith("data:") else picture[1].rpartition("/")[2])
        if link := _SUBPAGE.fullmatch(line):
            if not with_subpages:
                omit("Linked pages, which are other files", link[1])
        elif not ("\0" in line and _LEFT_OVER.fullmatch(line)):
            kept.append(line.replace("\0", ""))
    return "".join(kept)


def _callout(found: re.Match[str]) -> str:
    words = _ICON.sub("", found[1], count=1).strip()
    if not _ABOUT_PAGE.search(words) or _DEMAND.search(words):
        return words
    omit("Callouts about the page itself", words)
    return "\0"


def _without_struck_rows(lines: list[str]) -> list[str]:
    kept: list[str] = []
    header: list[str] = []
    for line in lines:
        cells = [cell.strip() for cell in line.strip().strip("|").split("|")] if "|" in line else []
        header = (header or cells) if cells else []
        if not (cells and is_struck_row(header, cells)):
            kept.append(line)
        else:
            omit("Struck-out rows", max(cells, key=len).strip("~"))
    return kept


def _taken(kind: str, found: re.Match[str]) -> str:
    if found["code"]:
        return found[0]
    omit(kind, found["words"] or found.groupdict().get("tagged") or "")
    return "\0"
