import pytest

from devloop.project.errors import NotFound
from devloop_cli.arguments import named_file


@pytest.mark.parametrize(
    "argument", ["notes/brief", "Q3 backlog.CSV", "./my notes/brief", "C:\\notes\\brief", "需求 清单.xlsx", "文档/需求"]
)
def test_a_path_that_does_not_exist_is_an_error(argument, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "文档").mkdir()
    with pytest.raises(NotFound, match="There is no file"):
        named_file(argument)


@pytest.mark.parametrize(
    "argument", ["Cooks can download menu.pdf", "Export as menu.csv", "导入/导出菜单", "前端用Vue.js", "/login is slow"]
)
def test_a_sentence_is_a_brief_though_it_names_a_file(argument):
    assert named_file(argument) is None
