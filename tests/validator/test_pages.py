from dataclasses import replace
from operator import attrgetter
from types import SimpleNamespace

import pytest

from devloop_validator.markup import anchors_only
from devloop_validator.verdict import give_up
from tests.validator.proposals import rules

GLOSSARY, FEATURE = "product/glossary.html", "feature/f-01.html"


def added(markup):
    return "</main>", f"{markup}</main>"


@pytest.fixture
def spoil(sound, rendered):
    def issues(path, old, new):
        site, pages = rendered
        assert old in pages[path]
        return sound.issues(site, pages | {path: pages[path].replace(old, new)})

    return issues


@pytest.mark.parametrize(
    ("rule", "said", "edit"),
    [
        ("page_shell", "no doctype", ("<!doctype html>", "")),
        ("page_shell", "html[lang]", (' lang="en"', "")),
        ("page_shell", "Content-Security-Policy", ("Content-Security-Policy", "Other")),
        ("page_shell", "shell.css", ('rel="stylesheet"', 'rel="preload"')),
        ("page_shell", "shell.js", ("assets/shell.js", "assets/site.js")),
        ("page_shell", "body[data-page", (f'data-page="{GLOSSARY}"', 'data-page="index.html"')),
        ("page_shell", "2 of article", added('<article data-doc="prd" data-rev="1"></article>')),
        ("page_shell", "footer[data-changelog]", (" data-changelog", "")),
        ("section_shape", "no id", ("<section id=", "<section title=")),
        ("section_shape", "no data-origin", (" data-origin=", " data-from=")),
        ("section_shape", "no h3", ("h3>", "h4>")),
        ("section_shape", "no p", added('<section id="x" data-rev="1" data-origin="a"><h3>A</h3></section>')),
        ("revisions_in_order", "data-rev", ('data-rev="1" data-origin', 'data-rev="2" data-origin')),
        ("revisions_in_order", "data-rev", ('data-rev="1" data-origin', 'data-rev="one" data-origin')),
        ("revisions_in_order", "data-rev", ('"prd" data-rev="1"', '"prd" data-rev="2"')),
        ("kinds_of_information", "only 3 of 8", ("grid-2", "row")),
        ("kinds_of_information", "no tabs", ('class="acc"', "")),
        ("id_unique", "T-01 is used 2 times", added('<i id="T-01"></i>')),
        ("inert_page", "<script>", added("<script>1</script>")),
        ("inert_page", "<style>", added("<style></style>")),
        ("inert_page", "<i>", added('<i style="color:red"></i>')),
        ("inert_page", "<svg>", added("<svg/OnLoad=x></svg>")),
        ("inert_page", "<iframe>", added("<iframe></iframe>")),
        ("inert_page", "<meta>", added('<meta http-equiv="Refresh" content="0">')),
        ("inert_page", "not a relative", added('<img src="https://example.invalid/a.png">')),
        ("inert_page", "not a relative", added('<a href=" JavaScript:1"></a>')),
        ("inert_page", "not a relative", added('<a href="/index.html"></a>')),
        ("no_broken_link", "product/gone.html", added('<a href="gone.html"></a>')),
        ("no_broken_link", "../index.html", added('<a href="../../index.html"></a>')),
        ("no_broken_link", "#gone", added('<a href="#gone"></a>')),
        ("no_broken_link", "scope.html#R-999", added('<a href="scope.html#R-999"></a>')),
    ],
)
def test_a_fault_in_markup_is_named_and_goes_to_no_model(spoil, rule, said, edit):
    issues = spoil(GLOSSARY, *edit)
    assert {(issue.rule, issue.step) for issue in issues} == {(rule, None)}
    assert any(issue.message.startswith(GLOSSARY) and said in issue.message for issue in issues)


def test_text_that_only_looks_like_markup_passes(spoil):
    assert spoil(GLOSSARY, *added("<p>&lt;script&gt; onclick=x https://example.invalid</p>")) == ()


@pytest.mark.parametrize(
    "edit",
    [
        (" data-requirement", ""),
        (" data-story", ""),
        ("Members can book a class.", "Members can book."),
        ("</section>", '<p data-requirement data-item="R-001"></p></section>'),
    ],
)
def test_each_requirement_and_story_is_shown_once_in_its_own_words(spoil, edit):
    assert rules(spoil(FEATURE, *edit)) == {"everything_shown"}


def test_what_a_revision_adds_must_fit_with_the_ids_that_the_page_has_published(sound):
    proposal = sound.then(terms=sound.change.terms)
    _, site, pages = proposal.rendered()
    published = proposal.stored[site.pages[GLOSSARY].sections[0]]
    page = pages[GLOSSARY].replace(published, anchors_only(published.encode()).decode())

    assert len(page) < len(pages[GLOSSARY])
    for markup, found in (('<a href="#T-01"></a>', set()), ('<a id="T-01"></a>', {"id_unique"})):
        assert rules(proposal.issues(site, pages | {GLOSSARY: page.replace(*added(markup))})) == found


def test_a_link_into_an_unchanged_page_is_checked_too(sound):
    proposal = sound.then(terms=sound.change.terms)
    _, site, pages = proposal.rendered()
    assert FEATURE not in pages
    for key, found in (("R-001", set()), ("R-999", {"no_broken_link"})):
        page = pages[GLOSSARY].replace(*added(f'<a href="../{FEATURE}#{key}"></a>'))
        assert rules(proposal.issues(site, pages | {GLOSSARY: page})) == found


@pytest.mark.parametrize("lost", [GLOSSARY, "prototype/", "assets/shell.js"])
def test_a_site_needs_its_chapters_a_prototype_and_its_assets(sound, rendered, lost):
    site, pages = rendered
    pages, *kept = ({path: own[path] for path in own if lost not in path} for own in (pages, site.pages, site.assets))
    assert "required_files" in rules(sound.issues(type(site)(*kept), pages))


@pytest.mark.parametrize("path", ["../a.html", "/a.html", "a\\b.html", ".a.html", "a.exe", "a b.html", "a.html\n"])
def test_a_path_must_stay_inside_the_site(sound, rendered, path):
    site, pages = rendered
    assert rules(sound.issues(replace(site, assets={**site.assets, path: ""}), pages)) == {"safe_path"}


def test_faults_in_content_are_reported_before_those_in_pages(sound, rendered):
    site, pages = rendered
    assert rules(sound.having(title="").issues(site, pages | {GLOSSARY: ""})) == {"nothing_blank"}


async def test_a_validator_that_cannot_run_rejects_the_revision():
    verdicts = []

    async def execute(service, key, command_id, decision):
        verdicts.append(decision.keywords["verdict"])

    project = SimpleNamespace(key=None, queue=[SimpleNamespace(call_id="call-1", agent="pm", proposal="abc")])
    await give_up(
        SimpleNamespace(log=SimpleNamespace(execute=execute)), attrgetter("queue"), project, "The disk is full."
    )
    assert [(issue.rule, issue.message) for issue in verdicts[0].issues] == [("validator_ran", "The disk is full.")]
