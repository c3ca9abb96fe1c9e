import subprocess
import sys

import pytest

from tests.support.repos import Repo

SYMBOLS = {
    "a.tsx": (
        """
        export interface Props { id: string }
        export const LIMIT = 3;
        export class Cart {
          total() { const local = 1; }
          clear = () => {};
        }
        export const Row = memo(() => <tr/>);
        function helper() { return <td/>; }
        """,
        "interface Props 1-1, constant LIMIT 2-2, class Cart 3-6, method Cart.total 4-4, method Cart.clear 5-5, "
        "function Row 7-7, function helper 8-8",
    ),
    "user-card/index.vue": (
        """
        <template><p>你好</p></template>
        <!-- <script>function hidden() {}</script> -->
        <script setup lang="ts" generic="T extends Array<string>">
        function save(a: T) {}
        </script>
        """,
        "class UserCard 1-5, function save 4-4",
    ),
    "a.py": (
        """
        LIMIT = 3
        class Cart:
            async def total(self):
                def inner(): ...
        """,
        "constant LIMIT 1-1, class Cart 2-4, method Cart.total 3-4, function inner 4-4",
    ),
    "a.go": (
        """
        package a
        type Cart[T any] struct{}
        const A, B = 1, 2
        func (c *Cart[T]) Total() {
        }
        """,
        "class Cart 2-2, constant A 3-3, constant B 3-3, method Cart.Total 4-5",
    ),
    "A.java": (
        """
        class Cart {
            enum State { OPEN }
            int total() { return 0; }
        }
        """,
        "class Cart 1-4, enum Cart.State 2-2, constant State.OPEN 2-2, method Cart.total 3-3",
    ),
}


@pytest.mark.parametrize("path", SYMBOLS)
def test_symbols_have_their_kind_owner_and_lines(tmp_path, path):
    code, expected = SYMBOLS[path]
    file = Repo(tmp_path / "shop", {path: code}, git=False).analyze().files[path]
    named = [(each, f"{each.parent}.{each.name}".lstrip(".")) for each in file.symbols]
    assert ", ".join(f"{each.kind} {name} {each.line}-{each.end_line}" for each, name in named) == expected
    assert not file.has_syntax_errors


def test_components_are_vue_files_and_capitalised_functions_that_render(tmp_path):
    files = {path: SYMBOLS[path][0] for path in ("a.tsx", "user-card/index.vue")}
    files |= {"b.vue": "<script>export default { name: 'Basket' }</script>", "nav-bar.jsx": "export default () => <a/>"}
    analysis = Repo(tmp_path / "shop", files, git=False).analyze()
    found = {(each.name, each.framework) for file in analysis.files.values() for each in file.components}
    assert found == {("Row", "react"), ("UserCard", "vue"), ("Basket", "vue"), ("NavBar", "react")}


def test_each_manifest_gives_a_package_and_its_frameworks(tmp_path):
    files = {
        "requirements.txt": "# web\nFlask[async]>=3\n-r more.txt",
        "setup.py": "from setuptools import setup\nsetup(name='storefront', install_requires=['celery'])",
        "api/pyproject.toml": '[tool.poetry]\nname = "api"\n[tool.poetry.dependencies]\nDjango = "5"',
        "worker/go.mod": "module example.com/w\nrequire (\n\tgithub.com/go-chi/chi/v5 v5.0.0\n)",
        "billing/pom.xml": """<project xmlns="urn:x"><artifactId>bills</artifactId>
            <parent><groupId>org.springframework.boot</groupId><artifactId>parent</artifactId></parent></project>""",
        "tax/build.gradle": "dependencies { testImplementation 'org.junit.jupiter:junit-jupiter:5' }",
        "web/package.json": '{"name": ["not", "text"], "dependencies": {"vue": "3"}, "exports": 5}',
    }
    packages = Repo(tmp_path / "shop", files, git=False).analyze().packages
    assert {each.path: (each.name, *each.frameworks) for each in packages} == {
        ".": ("storefront", "celery", "flask"),
        "api": ("api", "django"),
        "worker": ("example.com/w", "chi"),
        "billing": ("bills", "spring"),
        "tax": ("tax", "junit"),
        "web": ("web", "vue"),
    }


def test_tests_are_told_by_name_or_folder(tmp_path):
    tests = ["a.spec.ts", "__tests__/a.js", "test_a.py", "a_test.go", "src/test/java/A.java", "CartTest.java"]
    others = ["latest.py", "contest/a.js", "tests/data.json", "src/main/java/AbTest.java", "Audit.java"]
    files = Repo(tmp_path / "shop", dict.fromkeys(tests + others, ""), git=False).analyze().files
    assert {path for path, file in files.items() if file.is_test} == set(tests)


def test_architecture_docs_keep_their_headings_and_diagrams(tmp_path):
    text = "---\ntitle: x\n---\n# Shop\n```sh\n# no heading\n```\nFlow\n----\n```mermaid\n%% note\ngraph TD; a-->b\n```"
    files = {"README.md": text, "CHANGELOG.md": "# Changes", "docs/架构.md": "文字", "pay.mmd": "sequenceDiagram"}
    docs = {doc.path: doc for doc in Repo(tmp_path / "shop", files, git=False).analyze().docs}
    assert [(each.level, each.text, each.line) for each in docs["README.md"].headings] == [
        (1, "Shop", 4),
        (2, "Flow", 8),
    ]
    assert [(each.kind, each.line, each.heading) for each in docs["README.md"].diagrams] == [("graph", 10, "Flow")]
    assert {path for path, doc in docs.items() if not doc.is_architecture} == {"CHANGELOG.md"}


def test_the_command_counts_files_and_says_what_it_skipped(tmp_path):
    repo = Repo(tmp_path / "shop", {"a.js": "import './gone'", "b.css": "", "\x1b[2Jlogo.png": b"\0"})
    report = repo.json("analyze")
    assert (report["files"], report["skipped"]) == (2, [{"path": "\x1b[2Jlogo.png", "why": "binary"}])
    assert repo.json("analyze", "--full")["details"][0]["imports"][0]["text"] == "./gone"
    summary = repo.run("analyze").stdout
    assert "a.js:1 ./gone" in summary
    assert "\ufffd[2Jlogo.png" in summary
    assert not repo.git("status", "--porcelain", "--ignored")


def test_an_empty_folder_and_a_missing_one_are_explained(tmp_path):
    repo = Repo(tmp_path / "shop", git=False)
    assert "holds no text file" in repo.run("analyze").stdout
    missing = repo.run("analyze", "--repo", "nowhere")
    assert (missing.returncode, missing.stderr.partition(".")[0]) == (1, "nowhere is not a folder")


def test_a_warm_command_loads_no_grammar_and_no_heavy_library(tmp_path):
    repo = Repo(tmp_path / "shop", {"a.ts": "", "a.md": "# A"})
    repo.analyze()
    script = "import atexit, sys, devloop_cli.app as a; atexit.register(lambda: print(*sys.modules)); a.main()"
    command = [sys.executable, "-c", script, "code", "analyze", "--repo", repo.root]
    printed = subprocess.check_output(command, env={"XDG_CACHE_HOME": str(repo.cache)}, text=True)
    loaded = set(printed.splitlines()[-1].split())
    assert "msgspec" in loaded
    assert not loaded & {"tree_sitter", "markdown_it", "pydantic", "nats", "litestar", "rich", "asyncio", "chardet"}
