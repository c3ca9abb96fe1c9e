"""StrictDoc, the peer for requirement sites. It is installed from PyPI into the user's cache, apart from DevLoop."""

import subprocess
import sys
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from bench.usage import command_cpu
from devloop_indexer.code.cache import cache_home

VERSION = "0.33"
A_DOCUMENT = 100


def installed() -> Path:
    home, uv = cache_home().with_name(f"strictdoc-{VERSION}"), Path(sys.executable).with_name("uv")
    if not (program := home / "bin/strictdoc").exists():
        subprocess.run([uv, "venv", "-q", "--clear", "--python", sys.executable, home], check=True)
        install = ["pip", "install", "-q", "--compile-bytecode", "--python", home / "bin/python"]
        subprocess.run([uv, *install, f"strictdoc=={VERSION}.*"], check=True)
    return program


class StrictDoc:
    """`requirements` are pairs of a feature and a text. A feature is a section."""

    def __init__(self, folder: Path, requirements: Sequence[tuple[str, str]]) -> None:
        self._program, self._folder, self._count = installed(), folder, 0
        (folder / "docs").mkdir(parents=True)
        for first in range(0, len(requirements), A_DOCUMENT):
            parts = [f"[DOCUMENT]\nTITLE: Part {first // A_DOCUMENT + 1}\n"]
            for feature, own in groupby(requirements[first : first + A_DOCUMENT], lambda pair: pair[0]):
                section = f"[[SECTION]]\nTITLE: {feature}\n"
                parts += [section, *(self._requirement(text) for _, text in own), "[[/SECTION]]\n"]
            self._last = folder / f"docs/part-{first:05}.sdoc"
            self._last.write_text("\n".join(parts), "utf-8")

    def add(self, text: str) -> None:
        with self._last.open("a", encoding="utf-8") as document:
            document.write(f"\n{self._requirement(text)}")

    def export(self) -> float:
        """CPU seconds. In one process, which costs it less than its pool of workers does and leaves none uncounted."""
        line = [self._program, "export", "docs", "--output-dir", "out", "--no-parallelization"]
        seconds = command_cpu(line, cwd=self._folder)
        page = self._folder / "out/html/docs" / f"{self._last.name}.html"
        assert f"R-{self._count}" in page.read_text("utf-8"), f"StrictDoc left the last requirement out of {page}."
        return seconds

    def _requirement(self, text: str) -> str:
        self._count += 1
        return f"[REQUIREMENT]\nUID: R-{self._count}\nSTATEMENT: {text}\n"
