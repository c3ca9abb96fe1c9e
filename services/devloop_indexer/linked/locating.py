"""Where the design's things are in the code: its modules, and the subjects of its requirements."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

from devloop.contracts.code_queries import FoundModules, Located, LocateTopics, Topic
from devloop.contracts.design import Module
from devloop.contracts.repository import CodeFile
from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.kinds import is_runnable_test
from devloop_indexer.code.modules.existing import modules_of
from devloop_indexer.code.modules.matching import owners_of, paths_by_name
from devloop_indexer.code.modules.sources import source_files
from devloop_indexer.code.search import Glossary
from devloop_indexer.code.search.hits import best, match
from devloop_indexer.code.search.index import Field, Index
from devloop_indexer.code.search.query import meanings, query_of
from devloop_indexer.code.search.terms import CHINESE, words
from devloop_indexer.linked.subjects import subject_of

SHOWN = 3


def modules(analysis: Analysis, known: Mapping[str, Sequence[str]]) -> FoundModules:
    found = {" ".join(one.name.split())[:200]: one for one in modules_of(analysis).modules}
    if not known:
        names = {one.name: name for name, one in found.items()}
        seeds = (
            Module(
                name=name,
                responsibility=one.description,
                stack=", ".join(one.stack),
                depends_on=tuple(names[need] for need in one.acyclic_depends_on if need in names),
                paths=one.paths,
                seeded=True,
            )
            for name, one in found.items()
        )
        return FoundModules(modules=tuple(seeds))
    sources = source_files(analysis)
    holding = set((owners := owners_of(sources, known)[0]).values())
    by_name = paths_by_name([name for name in known if name not in holding], sources, analysis.packages, owners)
    taken = {path for paths in known.values() for path in paths}
    paths = {}
    for name, named in by_name.items():
        offered = named or (found[name].paths if name in found else ())
        paths[name] = tuple(path for path in offered if path not in taken)
        taken.update(offered)
    return FoundModules(paths=paths)


def topics(analysis: Analysis, question: LocateTopics, glossary: Glossary) -> Located:
    finder = Finder(analysis, glossary)
    owners = owners_of(list(finder.sources), question.modules)[0]
    files, homes = {}, {}
    for topic in question.topics:
        sources, tests = finder.find(topic)
        files[topic.id] = tuple(
            CodeFile(path=path, kind=kind, found_by="search")
            for kind, paths in (("source", sources), ("test", tests))
            for path in paths
        )
        votes: dict[str, float] = defaultdict(float)
        for path in filter(owners.__contains__, sources):
            votes[owners[path]] += sources[path]
        if votes:
            homes[topic.id] = max(votes, key=votes.__getitem__)
    return Located(files=files, modules=homes)


class Finder:
    """Some file has some word of any sentence. So a file counts only if it is named for what the sentence is about."""

    def __init__(self, analysis: Analysis, glossary: Glossary) -> None:
        self._analysis, self._glossary, self._index = analysis, glossary, Index(analysis)
        self.sources = frozenset(path for path in source_files(analysis) if analysis.files[path].size)
        self._about = cache(self._files_about)

    def find(self, topic: Topic) -> tuple[dict[str, float], dict[str, float]]:
        """The best source files and tests, with their scores."""
        analysis = self._analysis
        about = self._about(subject_of(topic.text)) or self._about(topic.feature)
        if self.sources.isdisjoint(about):
            return {}, {}
        scores = match(self._index, query_of(analysis, self._index, f"{topic.feature} {topic.text}", self._glossary))

        def leading(paths: frozenset[str]) -> dict[str, float]:
            scored = {path: scores.get(path, 0) for path in paths}
            return {path: scored[path] for path in best(scored, SHOWN)}

        sources = leading(about & self.sources)
        near = about | {user for path in sources for user in analysis.importers[path] if user in scores}
        return sources, leading(frozenset(path for path in near if is_runnable_test(analysis.files[path])))

    def _files_about(self, subject: str) -> frozenset[str]:
        others = (name for source, name, _ in meanings(self._analysis, subject, self._glossary) if source in subject)
        return frozenset().union(*map(self._named, (subject, *others))) if subject.strip() else frozenset()

    def _named(self, subject: str) -> set[str]:
        """Files with every word, and the last in their path or symbols. Chinese is in comments, and in no name."""
        if not (needed := words(subject)):
            return set()
        found = set.intersection(*(self._having(word, "text", "name", "folder") for word in needed))
        return found if CHINESE.match(needed[-1]) else found & self._having(needed[-1], "name", "folder", "symbols")

    def _having(self, word: str, *fields: Field) -> set[str]:
        return {path for field in fields for path in self._index.scores(field, {word: 1.0})}
