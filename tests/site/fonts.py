"""A browser that has only DejaVu and Noto Sans CJK, like a bare Linux machine. DejaVu is the widest of the usual fonts.

Run this module to write `widths.json` again.
"""

import asyncio
import json
import math
import os
import shutil
import subprocess
import unicodedata
from collections import defaultdict
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from devloop.site.diagrams import widths
from devloop.site.shell import shell_assets
from tests.support.browser import chromium, new_page

FILES = {
    *(f"DejaVu{family}{weight}.ttf" for family in ("Sans", "SansMono", "Serif") for weight in ("", "-Bold")),
    *("NotoSansCJK-Regular.ttc", "NotoSansCJK-Bold.ttc"),
}
GENERIC = {"system-ui": "DejaVu Sans", "sans-serif": "DejaVu Sans", "monospace": "DejaVu Sans Mono"}
LOOKS = {"regular": "", "bold": "strong", "mono": "mono"}
# A character is measured alone and in a row, where Arabic letters take their joined forms and kerning applies.
_WIDTHS = """([look, characters]) => {
  const text = document.querySelector("text"), context = document.createElement("canvas").getContext("2d");
  text.setAttribute("class", look);
  // At a hundred times the size, rounding to whole pixels does not show.
  context.font = getComputedStyle(text).font.replace(/[\\d.]+px/, (size) => `${100 * parseFloat(size)}px`);
  const width = (row) => context.measureText(row).width / 100;
  return characters.map((character) => Math.max(width(character), width(character.repeat(4)) / 4));
}"""


def installed():
    """Each font's file, and its characters as hexadecimal ranges."""
    command = ["fc-list", "--format", "%{file}\t%{charset}\n"]
    listing = subprocess.check_output(command, text=True) if shutil.which("fc-list") else ""
    fonts = [line.split("\t") for line in listing.splitlines()]
    found = {Path(file).name: (Path(file), ranges) for file, ranges in fonts if Path(file).name in FILES}
    if found.keys() != FILES:
        pytest.skip("fontconfig, fonts-dejavu-core or fonts-noto-cjk is not installed")
    return list(found.values())


def characters():
    """All that the fonts can draw. Chinese and Korean characters have one width each, so every 50th stands for them."""
    spans = [span.split("-") for _, ranges in installed() for span in ranges.split()]
    drawn = {chr(code) for span in spans for code in range(int(span[0], 16), int(span[-1], 16) + 1)}
    return sorted(
        character
        for character in drawn
        if unicodedata.category(character) != "Cc"
        and (ord(character) % 50 == 0 or not unicodedata.name(character, "").startswith(("CJK UNI", "HANGUL SYL")))
    )


@asynccontextmanager
async def dejavu_browser():
    with TemporaryDirectory() as name:
        folder = Path(name)
        for file, _ in installed():
            (folder / file.name).symlink_to(file)
        aliases = "".join(
            f"<alias><family>{generic}</family><prefer><family>{family}</family></prefer></alias>"
            for generic, family in GENERIC.items()
        )
        config = folder / "fonts.conf"
        config.write_text(f"<fontconfig><dir>{folder}</dir><cachedir>{folder}/cache</cachedir>{aliases}</fontconfig>")
        async with chromium(env=os.environ | {"FONTCONFIG_FILE": str(config)}) as browser:
            yield browser


async def drawn_widths(page, face):
    await page.set_content(f"<style>{shell_assets()['assets/shell.css']}</style><svg><text>x</text></svg>")
    every = characters()
    return dict(zip(every, await page.evaluate(_WIDTHS, [LOOKS[face], every]), strict=True))


async def write_table():
    table = {}
    async with dejavu_browser() as browser, new_page(browser) as page:
        for face in LOOKS:
            groups = defaultdict(str)
            for character, drawn in (await drawn_widths(page, face)).items():
                if drawn > widths.estimate(character, face):
                    groups[math.ceil(drawn * 4) / 4] += character
            table[face] = dict(sorted(groups.items()))
    Path(widths.__file__).with_suffix(".json").write_text(json.dumps(table, indent=1) + "\n")


if __name__ == "__main__":
    asyncio.run(write_table())
