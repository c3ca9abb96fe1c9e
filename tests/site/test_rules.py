import re
import shutil

import pytest

from tests.support.site_rules import site_faults


@pytest.mark.parametrize("name", ["clinic", "groupbuy", "revised", "long"])
def test_a_site_keeps_the_rules(request, name):
    assert site_faults(request.getfixturevalue(name).folder / "prd") == []


def test_a_one_line_brief_gives_every_chapter_and_says_which_are_empty(server):
    project = server.project("Create a snake game.")
    assert site_faults(project.folder / "prd") == []
    assert "Nothing has been said about this yet" in project.page("product/glossary.html")


def test_the_overview_stops_quoting_a_requirement_that_changed(server):
    project = server.project("Create a snake game.")
    project.edit("R-001", text="Create a maze game.")
    assert "Create a snake game." not in project.page("index.html")


def test_the_overview_keeps_its_summary_until_it_tells_of_something_retired(server, revised):
    assert "lets patients book for themselves" in revised.page("index.html")
    project = server.project("用户可以用密码登录。", "用户可以用短信验证码登录。", "用户可以修改头像。")
    project.remove(project.requirement("短信")["id"])
    assert "短信" not in re.search('class="lede">.*', project.page("index.html"))[0]


def test_a_published_section_keeps_its_bytes(revised):
    for path in ("product/scope.html", "product/personas.html", "feature/f-02.html", "changelog.html"):
        sections = re.findall(r"<section.*?</section>", revised.page(path, rev=1), re.DOTALL)
        now = re.findall(r"<section.*?</section>", revised.page(path), re.DOTALL)
        assert now[: len(sections)] == sections
        assert 0 < len(sections) < len(now)


def test_a_page_that_no_revision_touched_is_not_drawn_again(revised):
    assert revised.page("product/glossary.html") == revised.page("product/glossary.html", rev=1)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("<!doctype html>", "", "no doctype"),
        ("../assets/shell.css", "assets/shell.css", "not exactly one link"),
        (" data-changelog", "", "not exactly one article footer"),
        (" data-origin=", " data-from=", "has no data-origin"),
        ('data-doc="prd" data-rev="1"', 'data-doc="prd" data-rev="0"', "revisions decrease"),
        ('class="acc"', "", "too few kinds"),
        ('href="#content"', 'href="#nowhere"', "#nowhere leads nowhere"),
        ('href="#content"', 'href="//example.invalid/"', "is not relative"),
        ("<main", "<main onclick=x", "the handler onclick"),
        ("</main>", "<script>1</script></main>", "inline or embedded <script>"),
    ],
)
def test_the_checker_itself_finds_a_broken_rule(clinic, tmp_path, old, new, fault):
    page = shutil.copytree(clinic.folder / "prd", tmp_path / "prd") / "product/glossary.html"
    page.write_text(page.read_text("utf-8").replace(old, new), "utf-8")
    for other in tmp_path.glob("prd/*/[fp]*.html"):
        other.unlink()
    assert any(found.startswith("product/glossary.html") and fault in found for found in site_faults(tmp_path / "prd"))


def test_a_long_scope_has_the_functions_on_its_first_page(server):
    project = server.project()
    qualities = [f"- Report K{number} must load within 2 seconds." for number in range(200)]
    project.upload("brief.md", "\n".join(["- A clerk can view a parcel.", "## Performance", *qualities]))

    assert re.findall('data-group="(.*?)"', project.page("product/scope.html")) == ["functional", "non_functional"]
