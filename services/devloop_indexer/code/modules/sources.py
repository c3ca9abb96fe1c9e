"""The files that modules are made of, and the imports that cross from one module to another."""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.languages import PROGRAMS

_TOOLING = re.compile(r"(^|/)(\.|vendor/|dist/|(setup|noxfile)\.py$|[\w-]+\.(config|conf)(\.\w+)?\.[cm]?[jt]s$)")


class Crossing(Struct, frozen=True):
    path: str
    line: int
    imported: str
    """As written."""
    target: str
    module: str
    target_module: str


def source_files(analysis: Analysis) -> list[str]:
    """Programs, less tests and the configuration of tools."""
    return [
        path
        for path, file in analysis.files.items()
        if file.language in PROGRAMS and not file.is_test and not (_TOOLING.search(path) and "src/" not in path)
    ]


def crossings(analysis: Analysis, owners: Mapping[str, str]) -> Iterator[Crossing]:
    """What a module's barrel passes on is that module's own dependency, so it counts only if the barrel is in none."""
    for path, module in owners.items():
        for each in analysis.files[path].imports:
            owned = [one for one in each.targets if one in owners]
            firsts: dict[str, str] = {}
            for target in [one for one in owned if one not in each.behind] or owned:
                firsts.setdefault(owners[target], target)
            for other, target in firsts.items():
                if other != module:
                    yield Crossing(path, each.line, each.text, target, module, other)
