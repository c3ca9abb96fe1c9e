"""OpenSpec's main specs: a zip of an `openspec` folder, or one spec.md. They are joined as one document."""

import re
from collections.abc import Iterable, Mapping
from io import BytesIO
from zipfile import ZipFile

from devloop.contracts import limits
from devloop.contracts.fields import TooLong, clean_text
from devloop.openspec.checks import check_spec
from devloop.openspec.contents import capability_of, spec_path
from devloop.openspec.document import Document
from devloop.openspec.findings import Place, errors
from devloop.openspec.parsing import SpecFile
from devloop.openspec.prose import slug
from devloop.project.errors import Invalid, TooLarge
from devloop.tree.openspec.imports import MARKED, MARKER, join_specs
from devloop_gateway.documents import text as plain
from devloop_gateway.documents.refusals import check_length, damaged

WIDEST_CHARACTER = 4
MOST_CAPABILITIES = 2_000
# With one of these faults a requirement would be dropped, or run into another.
_LOSING = ("malformed-header", "duplicate", "structure")
_ODD_NAME = re.compile(r'[\x00-\x1f\x7f\x85\u2028\u2029\ufeff\ud800-\udfff\\:*?"<>|]|(?:^|/)(?:[ ./]|$)|\.\.|\s(?:/|$)')
LONGEST_NAME_BYTES = 200
# spec-kit's folders are laid out as OpenSpec's are.
_SPEC_KIT = re.compile(r"(?m)^# Feature Specification|\bFR-\d")


def spec_files(names: Iterable[str]) -> dict[str, str]:
    """Capability → its name in the zip. The outermost `openspec` is the project's; a change's specs are deltas."""
    roots: dict[str, dict[str, str]] = {}
    for name in names:
        path = "/" + name.replace("\\", "/").removeprefix("./")
        at = path.find("/specs/", max(path.find("/openspec/"), 0))
        root, capability = path[:at], capability_of(path[at + 1 :])
        if at >= 0 and capability and not re.search("/changes/|/__MACOSX", root):
            roots.setdefault(root, {})[capability] = name
    if not roots:
        return {}
    first, *others = sorted(roots, key=_depth)
    if others and _depth(others[0]) == _depth(first):
        raise Invalid(f"holds several OpenSpec folders: {first[1:80]} and {others[0][1:80]}.", remedy="Zip one.")
    return roots[first]


def _depth(root: str) -> tuple[bool, int]:
    return not root.endswith("/openspec"), root.count("/")


def read(content: bytes) -> str:
    """Nothing is unpacked to disk, and nothing but the specs is unpacked at all."""
    archive, texts, size = ZipFile(BytesIO(content)), {}, 0
    _check_count(len(found := spec_files(archive.namelist())))
    for capability, name in found.items():
        try:
            with archive.open(name) as file:
                raw = file.read(WIDEST_CHARACTER * limits.DOCUMENT_CHARACTERS + WIDEST_CHARACTER)
        except Exception:  # zipfile lets errors of many types through.
            raise damaged() from None
        check_length(size + len(raw) // WIDEST_CHARACTER)
        try:
            text = texts[_as_typed(archive, name, capability)] = plain.read(raw) if raw else ""
        except Invalid as problem:
            raise Invalid(f"has {name[:200]}, which {problem.cause}", remedy=problem.remedy) from None
        check_length(size := size + len(text) + len(MARKER))
    if not any(SpecFile(text).blocks for text in texts.values()) and any(map(_SPEC_KIT.search, texts.values())):
        return "\n\n".join(texts[name] for name in sorted(texts))
    return joined(texts)


def _as_typed(archive: ZipFile, name: str, capability: str) -> str:
    """Many zip tools write UTF-8 or GBK names without saying so, and Python then reads them as code page 437."""
    if capability.isascii() or archive.getinfo(name).flag_bits & 0x800:
        return capability
    raw = capability.encode("cp437", errors="replace")
    decoded = raw.decode(errors="replace")
    return raw.decode("gb18030", errors="replace") if "\ufffd" in decoded else decoded


def alone(text: str) -> str:
    """A spec.md that came without its folder is named by its title. One with no requirement is any other document."""
    if not (spec := SpecFile(text)).blocks:
        return text
    title = next((one.title for one in spec.document.headings if one.level == 1), "spec")
    return joined({slug(re.sub(r"(?i)\s+specification$", "", title)): text})


def rejoined(text: str) -> str:
    """A text that is in the joined form already gets no way round the checks."""
    _, *parts = MARKED.split(text)
    if len(texts := dict(zip(parts[::2], parts[1::2], strict=True))) < len(parts) // 2:
        raise Invalid("has one capability twice.", remedy="Merge the two, or rename one.")
    return joined(texts)


def joined(texts: Mapping[str, str]) -> str:
    """`texts` are by capability."""
    _check_count(len(texts))
    seen: dict[str, str] = {}
    for capability in texts:
        if _ODD_NAME.search(capability) or len(capability.encode()) > LONGEST_NAME_BYTES:
            raise Invalid(f"has the capability {capability[:80]!r}, which is no portable name.", remedy="Rename it.")
        if "spec.md" in capability.split("/") or seen.setdefault(capability.casefold(), capability) != capability:
            raise Invalid(f"has the capability {capability}, whose name clashes with another.", remedy="Rename it.")
    return join_specs({name: _checked(spec_path(name), texts[name]) for name in sorted(texts)})


def _check_count(count: int) -> None:
    if count > MOST_CAPABILITIES:
        raise TooLarge(f"has {count:,} capabilities; the limit is {MOST_CAPABILITIES:,}.", remedy="Split it.")


def _checked(path: str, typed: str) -> str:
    try:
        text = clean_text(typed, limits.DOCUMENT_CHARACTERS)
    except TooLong:
        check_length(len(typed))
        raise
    except ValueError as error:
        raise Invalid(f"has {path}, which {error}.", remedy="Mend it or remove it.") from None
    if f"\n{MARKER}" in f"\n{text}":
        raise Invalid(f'has a line in {path} that starts with "{MARKER.strip()}".', remedy="Reword it.")
    if Document(f"{text}\n.").prose[-1] != ".":
        raise Invalid(f"has a code fence in {path} that is never closed.", remedy="Close it.")
    for fault in errors(check_spec(Place(path), SpecFile(text))):
        if fault.rule in _LOSING:
            raise Invalid(f"has a fault on line {fault.line} of {path}. {fault.message}", remedy=fault.remedy)
    return text
