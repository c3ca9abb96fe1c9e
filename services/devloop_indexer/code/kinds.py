"""What part a file plays, which decides how much a match in it is worth."""

import re
from typing import Literal

from devloop_indexer.code.model import File

Kind = Literal["source", "test", "doc", "translation", "generated", "other"]

_NOT_PROGRAMS = {"text", "json", "yaml", "toml", "xml", "svg", "properties", "gettext"}
_GENERATED = re.compile(
    r"[.-]lock(\.json|\.yaml)?$|(^|/)go\.sum$|\.(snap|map|svg)$|[._](gen|generated|pb|pb2|min)\.\w+$"
    r"|(^|/)(third_party|generated|__snapshots__)/"
)
_LOCALE = r"(zh|cn|en)([_-][a-z]{2,4}){0,2}"
_TRANSLATION = re.compile(
    rf"\.pot?$|(^|/)messages[\w-]*\.properties$|((^|[/._-]){_LOCALE}|(^|/)(i18n|l10n|locales?|langs?|translations?)/.*)"
    rf"\.(json[c5]?|ya?ml|properties|arb)$|(^|/){_LOCALE}(/.*)?\.(json|ya?ml|[cm]?[jt]s)$",
    re.IGNORECASE,
)
_SUPPORT = re.compile(r"(^|/)(conftest|__init__)\.py$|(^|/)(__mocks__|testdata)/")
_TEST_NAME = re.compile(
    r"[._-](test|spec|cy|e2e)(-d)?\.\w+$|(^|/)(test_[^/]*|tests?)\.py$|(Tests?|IT|TestCase)\.\w+$|/Test\w*\.java$"
    r"|(^|/)__tests__/[^/]*$|(^|/)tests?/[^/]*\.([cm]?js|rs)$"
)


def kind_of(file: File) -> Kind:
    if file.is_test:
        return "test"
    if _GENERATED.search(file.path):
        return "generated"
    if file.language in {"markdown", "mermaid"} or file.path.endswith((".rst", ".adoc")):
        return "doc"
    if _TRANSLATION.search(file.path):
        return "translation"
    return "other" if file.language in _NOT_PROGRAMS else "source"


def is_runnable_test(file: File) -> bool:
    """False for fixtures and helpers."""
    return file.is_test and bool(_TEST_NAME.search(file.path)) and not _SUPPORT.search(file.path)
