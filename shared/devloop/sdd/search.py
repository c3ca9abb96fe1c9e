"""The search index, from the design itself. It holds no status, so only a revision changes it."""

from collections.abc import Iterable, Iterator, Mapping

from devloop.project.contract import lines
from devloop.project.data_model import entity_lines
from devloop.sdd.book import Book, entity_anchor
from devloop.sdd.notes import STUDY_PAGES, shown_studies
from devloop.sdd.sheet import Page
from devloop.site.search import RETIRED, Entry


def entries(book: Book, pages: Mapping[str, Page]) -> Iterator[Entry]:
    def entry(path: str, anchor: str, title: str, texts: Iterable[str]) -> Entry:
        text = " ".join(" ".join(dict.fromkeys(texts)).split())
        return {"page": path, "anchor": anchor, "page_title": pages[path].title, "title": title, "text": text}

    for path, page in pages.items():
        if page.number == 1 and page.kind != "module":
            yield entry(path, "", page.title, [book.say(f"{page.kind}_lede")])
    for name, own in book.module_pages.items():
        module = book.design.modules[name]
        yield entry(next(iter(own)), "", name, [module.responsibility, module.stack])
        for path, units in own.items():
            for unit in units:
                stories = [
                    story.id for key in unit.requirement_ids for story in book.design.prd.stories_of.get(key, ())
                ]
                yield entry(path, unit.id, unit.title, [*lines(unit.contract), *unit.requirement_ids, *stories])
    for path, entities in book.entity_pages.items():
        for entity in entities:
            yield entry(path, entity_anchor(entity.name), entity.name, [entity.purpose, *entity_lines(entity)])
    if conventions := book.design.conventions:
        commands = (conventions.setup_command, conventions.run_command, conventions.test_command)
        for anchor, texts in {"commands": commands, "layout": conventions.layout, "api": conventions.api}.items():
            if any(texts):
                yield entry("conventions.html", anchor, book.say(anchor), texts)
    for path, adrs in book.adr_pages.items():
        for adr in adrs:
            found = entry(path, adr.id, adr.title, [adr.decision, adr.context, adr.consequences, *adr.alternatives])
            yield found | RETIRED if adr.superseded else found
    for path, insights in book.insight_pages.items():
        yield from (entry(path, one.id, book.say(f"insight_{one.kind}"), [one.text]) for one in insights)
    for study in shown_studies(book):
        path = f"{STUDY_PAGES[study.method]}.html"
        for place, concept in enumerate(study.concepts):
            yield entry(path, f"concept-{place}", concept.name, [concept.meaning, concept.context])
        for place, pattern in enumerate(study.patterns):
            yield entry(path, f"pattern-{place}", pattern.name, [pattern.problem, pattern.role])
