"""Where the requirements of a main spec and the entries of a delta spec are, as they were written."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from devloop.openspec.document import Document, Heading

DELTA_SECTIONS = {f"{verb.lower()} requirements": verb for verb in ("ADDED", "MODIFIED", "REMOVED", "RENAMED")}
_HEADER = re.compile(r"###\s*Requirement:(.+)", re.IGNORECASE)
_LISTED = re.compile(r"\s*[-*+]\s*`?###\s*Requirement:(.+)")
_RENAME = re.compile(r"\s*(?:[-*+]\s*)?(FROM|TO):\s*`?###\s*Requirement:(.+)")
_METADATA = re.compile(r"\*\*[^*]+\*\*:")


class Mention(NamedTuple):
    name: str
    at: int


@dataclass(frozen=True)
class Block:
    """A requirement: its header, and all up to the next one, less blank lines at the end."""

    document: Document
    name: str
    at: int
    end: int

    @property
    def lines(self) -> list[str]:
        return self.document.lines[self.at : self.end]

    @property
    def headings(self) -> list[Heading]:
        return self.document.headings_in(self.at + 1, self.end)

    @property
    def statement(self) -> str:
        """The prose before its first heading. `**Key**: value` lines count only where there is nothing else."""
        end = next((heading.at for heading in self.headings), self.end)
        lines = [text for line in self.document.prose[self.at + 1 : end] if (text := line.strip())]
        return "\n".join([line for line in lines if not _METADATA.match(line)] or lines)

    @property
    def scenarios(self) -> list[tuple[str, str]]:
        """The name and the body under each `####`."""
        found = []
        for heading in self.headings:
            if heading.level == 4:
                name = _without_closing(heading.title)
                body = self.document.lines[heading.at + 1 : min(self.end, self.document.end_of(heading))]
                found.append((name[9:].strip() if name[:9].lower() == "scenario:" else name, "\n".join(body).strip()))
        return found

    @property
    def content(self) -> str:
        """All but the name, blank lines and the white space that ends a line."""
        return "\n".join(filter(None, map(str.rstrip, self.lines[1:])))


class SpecFile:
    def __init__(self, text: str) -> None:
        self.document = document = Document(text)
        spans = ((top.at, end) for top, end in document.sections() if top.title.lower() == "requirements")
        self.span = next(spans, None)
        """The `## Requirements` section."""
        self.blocks = blocks_in(document, *self.span) if self.span else []
        self.named = {block.name: block for block in self.blocks}


class DeltaFile:
    def __init__(self, text: str) -> None:
        self.document = document = Document(text)
        self.added: list[Block] = []
        self.modified: list[Block] = []
        self.removed: list[Mention] = []
        self.renamed: list[tuple[Mention, Mention]] = []
        self.unpaired: list[Mention] = []
        """A FROM with no TO, or the reverse."""
        self.sections = [
            (verb, top.at, end) for top, end in document.sections() if (verb := DELTA_SECTIONS.get(top.title.lower()))
        ]
        for verb, start, end in self.sections:
            if verb == "RENAMED":
                self._read_renames(start, end)
            elif verb == "REMOVED":
                self._read_removals(start, end)
            else:
                (self.added if verb == "ADDED" else self.modified).extend(blocks_in(document, start, end))

    def __len__(self) -> int:
        return len(self.added) + len(self.modified) + len(self.removed) + len(self.renamed)

    @property
    def purpose(self) -> str:
        spans = ((top.at + 1, end) for top, end in self.document.sections() if top.title.lower() == "purpose")
        return "\n".join(self.document.lines[slice(*next(spans, (0, 0)))]).strip()

    def origins(self) -> dict[str, str]:
        """For each name that the renames leave behind, the name that it started with."""
        origins: dict[str, str] = {}
        for old, new in self.renamed:
            origins[new.name] = origins.pop(old.name, old.name)
        return origins

    def _read_removals(self, start: int, end: int) -> None:
        for at in self.document.marked_in(start, end):
            line = self.document.lines[at]
            if header := _HEADER.match(line):
                self.removed.append(Mention(_without_closing(header[1]), at))
            elif listed := _LISTED.match(line):
                self.removed.append(Mention(_unquoted(listed[1]), at))

    def _read_renames(self, start: int, end: int) -> None:
        pending: list[Mention] = []
        for at in self.document.marked_in(start, end):
            if side := _RENAME.match(self.document.lines[at]):
                mention = Mention(_unquoted(side[2]), at)
                if side[1] == "FROM":
                    self.unpaired += pending
                    pending = [mention]
                elif pending:
                    self.renamed.append((pending.pop(), mention))
                else:
                    self.unpaired.append(mention)
        self.unpaired += pending


def blocks_in(document: Document, start: int, end: int) -> list[Block]:
    headers = [
        (at, header[1]) for at in document.marked_in(start, end) if (header := _HEADER.match(document.lines[at]))
    ]
    ends = [*(at for at, _ in headers[1:]), end]
    return [
        Block(document, _without_closing(name), at, document.trimmed(at, until))
        for (at, name), until in zip(headers, ends, strict=False)
    ]


def _without_closing(title: str) -> str:
    """`Name ###` is `Name`, and `C#` is `C#`."""
    title = title.strip()
    bare = title.rstrip("#")
    return bare.strip() if bare.endswith((" ", "\t")) else title


def _unquoted(name: str) -> str:
    return _without_closing(name.rstrip().removesuffix("`"))
