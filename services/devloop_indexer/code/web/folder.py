"""Writes a site into a folder, and touches nothing there that an earlier run did not write."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from devloop.project.errors import Refused

MANIFEST = ".devloop-site"
_OWN = re.compile(r"(?:(?:assets|module|source)/)?[a-z0-9-]+\.(?:html|js|css)")


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    manifest = folder / MANIFEST
    listed = manifest.read_text(errors="replace").split() if manifest.is_file() else []
    earlier = set(filter(_OWN.fullmatch, listed))
    for name in (MANIFEST, *files, *earlier):
        path = folder / name
        linked = path.is_symlink() or (path.parent != folder and path.parent.is_symlink())
        if linked or (name not in earlier and name != MANIFEST and path.exists()):
            raise Refused(f"{path} is not this command's own, so nothing was written.", remedy="Choose another --out.")

    def record(names: Iterable[str]) -> None:
        manifest.write_text("".join(f"{name}\n" for name in sorted(names)))

    folder.mkdir(parents=True, exist_ok=True)
    # Listed before they are written, so that a run that is cut short can be repeated.
    record({*earlier, *files})
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    for name in earlier - files.keys():
        (folder / name).unlink(missing_ok=True)
    record(files)
