import subprocess
import sys
import zipfile
from pathlib import Path

from tests.support.devloop import clean_environment
from tests.support.site_rules import site_faults

ROOT = Path(__file__).parents[2]


def test_the_wheel_has_every_file_and_drafts_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "installed")
        packed = set(archive.namelist())
    sources = {
        str(path.relative_to(ROOT / folder))
        for folder in ("shared", "services", "prompts")
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    program = "import devloop_cli.app as cli; print(cli.__file__); cli.main()"

    done = subprocess.run(
        [sys.executable, "-c", program, "draft", ROOT / "examples/community-groupbuy.zh.md", "--out", "site"],
        cwd=tmp_path,
        env=clean_environment(PYTHONPATH=str(tmp_path / "installed")),
        capture_output=True,
        text=True,
    )

    assert sources <= packed
    assert done.stdout.startswith(str(tmp_path / "installed")), done.stderr
    assert site_faults(tmp_path / "site/prd") == []
