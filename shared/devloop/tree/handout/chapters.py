"""The PRD as it stands, chapter by chapter."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from devloop.contracts import prd as records
from devloop.contracts.prd import Criterion, Feature, Finding, Passage, Requirement, Story
from devloop.project.state import Project
from devloop.site.diagrams.flow import draw_flow
from devloop.site.diagrams.tree import Node, draw_tree
from devloop.site.diagrams.wireframe import draw_wireframe
from devloop.text.clauses import is_whole_clause
from devloop.text.phrases import words_of
from devloop.tree.handout.blocks import Block, Figure, Heading, Items, Table, Text, Verbatim

# As many as fit one printed page. The table of contents has them all.
MOST_BRANCHES = 22
MOST_CITED = 8


class Handout:
    """It keeps only what never changes, so a thread may read it while the project moves on."""

    def __init__(self, project: Project, *, history: bool = True) -> None:
        """Without `history`, it leaves out the list of changes and the texts that were sent."""
        self.history = history
        self.prd, self.publications = project.prd, tuple(project.publications)
        self.say = words_of(self.prd.language, "devloop.site", __package__)
        self.undecided = [one.detail for one in project.interventions.values() if one.reason == "prd_conflict"]

    @property
    def stamp(self) -> str:
        say, engines = self.say, tuple(dict.fromkeys(one.revision.change.engine for one in self.publications))
        rev, day = say("revision", rev=self.prd.rev), self.publications[-1].ts[:10]
        return " · ".join((say("document"), rev, day, say("drafted_by", engine=say.join(engines))))

    def blocks(self) -> Iterator[Block]:
        """A chapter with nothing in it is left out."""
        chapters = {
            "undecided": self._items(self.undecided),
            "background": self._background(),
            "personas": self._personas(),
            "features": self._features(),
            "scope": self._scope(),
            "flows": self._flows(),
            "views": self._views(),
            "metrics": self._metrics(),
            "glossary": self._glossary(),
            "questions": self._items(self._questions()),
            "changes": self._changes() if self.history else iter(()),
            "original": self._original() if self.history else iter(()),
        }
        for name, blocks in chapters.items():
            yield from _under(2, self.say(name), blocks)

    def priority(self, one: Requirement) -> str:
        return "" if one.priority == "unset" else self.say(one.priority)

    def _background(self) -> Iterator[Block]:
        yield from map(Text, self._passages("background"))
        yield from _under(3, self.say("goals"), self._items(self._passages("goal")))

    def _personas(self) -> Iterator[Block]:
        for one in self.prd.active(records.Persona):
            yield Heading(4, self._marked(one.name[:1].upper() + one.name[1:], one))
            yield from [Text(one.description)] if one.description else ()
            yield from self._items(self._citing(need.text, need.requirement_ids) for need in one.needs)

    def _features(self) -> Iterator[Block]:
        functions: dict[str, list[Requirement]] = defaultdict(list)
        stories: dict[str, list[Story]] = defaultdict(list)
        for one in (one for one in self.prd.active(Requirement) if one.kind == "functional"):
            functions[one.feature_id].append(one)
        for story in self.prd.active(Story):
            stories[story.feature_id].append(story)
        features = [one for one in self.prd.all(Feature).values() if functions[one.id] or stories[one.id]]
        if features:
            branches = [Node(one.name, "accent", note=str(len(functions[one.id]) or "")) for one in features]
            if more := branches[MOST_BRANCHES:]:
                branches[MOST_BRANCHES:] = [Node(self.say.count(len(more), "more"), "leaf")]
            yield Figure(partial(draw_tree, Node(self.prd.title, "solid", children=branches), self.say("features")))
        for feature in features:
            yield Heading(3, " / ".join(filter(None, (feature.area, feature.name))))
            yield from [Text(feature.summary)] if feature.summary else ()
            yield from self._requirements(functions[feature.id])
            for story in stories[feature.id]:
                yield from self._story(story)

    def _story(self, story: Story) -> Iterator[Block]:
        say, actor = self.say, story.actor or self.say("someone")
        want = story.want if is_whole_clause(story.want) else say("i_want", want=story.want)
        parts = {"actor": actor, "want": want.rstrip(".。"), "benefit": story.benefit.rstrip(".。")}
        article = "an" if actor.lower().startswith(("a", "e", "i", "o")) else "a"
        heading = " ".join(filter(None, (story.id, self.prd.own_id_of(story), story.title)))
        yield Heading(4, self._marked(heading, story))
        if story.want:
            yield Text(say("story_with_benefit" if story.benefit else "story", article=article, **parts))
        yield Text(self._citing(say("criteria"), story.requirement_ids), aside=True)
        yield from self._items(
            one.text if one.basis == story.basis else self._marked(one.text, one) for one in story.criteria
        )

    def _scope(self) -> Iterator[Block]:
        for kind in ("non_functional", "constraint", "out_of_scope"):
            own = [one for one in self.prd.active(Requirement) if one.kind == kind]
            yield from _under(3, self.say(f"kind_{kind}"), self._requirements(own))
        yield from _under(3, self.say("conventions"), self._items(self._passages("convention", "departure")))

    def _flows(self) -> Iterator[Block]:
        def told(step: records.FlowStep) -> str:
            text = f"{step.label} {self.say('otherwise', text=step.otherwise)}" if step.otherwise else step.label
            return self._citing(text, step.requirement_ids)

        for flow in self.prd.active(records.Flow):
            yield Heading(3, self._marked(flow.name, flow))
            yield Figure(partial(draw_flow, flow, self.say))
            yield Items([told(step) for step in flow.steps], numbered=True)

    def _views(self) -> Iterator[Block]:
        for view in (one for one in self.prd.active(records.View) if one.elements):
            yield Heading(3, self._marked(view.name, view))
            yield from [Text(view.purpose)] if view.purpose else ()
            yield Figure(partial(draw_wireframe, view))
            rows = ((one.label, self.say.join(one.items), self._ids(one.requirement_ids)) for one in view.elements)
            yield from self._table("part content requirement", rows)

    def _metrics(self) -> Iterator[Block]:
        metrics = self.prd.active(records.Metric)
        rows = (
            (self._marked(one.name, one), one.target, one.method, self._ids(one.requirement_ids)) for one in metrics
        )
        return self._table("metric target method source", rows)

    def _glossary(self) -> Iterator[Block]:
        terms = self.prd.active(records.Term)
        rows = ((self._marked(one.name, one), one.definition or self.say("undefined")) for one in terms)
        return self._table("term meaning", rows)

    def _questions(self) -> Iterator[str]:
        for question in self.prd.active(records.Question):
            if not question.proposal:
                yield self._dated(question.text, question)
            elif question.basis != "confirmed":
                asked = self.say("proposed", question=question.text, answer=question.proposal)
                yield self._citing(asked, question.requirement_ids)

    def _changes(self) -> Iterator[Block]:
        rows = (
            (str(one.rev), one.ts[:10], one.revision.change.origin, one.revision.summary) for one in self.publications
        )
        yield from self._table("rev when origin change", rows, 0, 1)
        gone = (one for one in self.prd.all(Requirement).values() if one.status == "removed")
        retired = ((one.id, one.text, self._ids(one.superseded_by)) for one in gone)
        yield from _under(3, self.say("retired"), self._table("id requirement successor", retired, 0))

    def _original(self) -> Iterator[Block]:
        for sent in self.prd.inputs.values():
            rows = []
            for entry in (entry for entry in sent.ledger if not entry.carried and entry.statement.form != "heading"):
                fate = "" if entry.became in ("requirement", "context") else self.say(f"became_{entry.became}")
                rows.append((entry.statement.text, f"{fate} {self._ids(entry.requirement_ids)}".strip()))
            title = " · ".join(filter(None, (sent.filename, sent.origin, sent.iso_ts[:10])))
            yield from _under(4, title, self._table("statement became", rows))

    def _requirements(self, own: Sequence[Requirement]) -> Iterator[Block]:
        rows = (
            (one.id, one.own_id, self._labelled(one.text, "inferred" * one.inferred), self.priority(one)) for one in own
        )
        yield from self._table("id own_id requirement priority", rows, 0, 1, 3)
        for requirement in own:
            if requirement.definition:
                yield Text(self.say("definition_of", id=requirement.id), aside=True)
                yield Verbatim(requirement.definition)

    def _table(self, columns: str, rows: Iterable[Sequence[str]], *tight: int) -> Iterator[Block]:
        """Without the columns that are empty."""
        names, cells = columns.split(), list(rows)
        if used := [place for place in range(len(names)) if any(row[place] for row in cells)]:
            yield Table(
                [self.say(f"column_{names[place]}") for place in used],
                [[row[place] for place in used] for row in cells],
                tuple(used.index(place) for place in tight if place in used),
            )

    def _items(self, texts: Iterable[str]) -> Iterator[Block]:
        if items := list(texts):
            yield Items(items)

    def _passages(self, *roles: str) -> Iterator[str]:
        return (self._marked(one.text, one) for one in self.prd.active(Passage) if one.role in roles)

    def _marked(self, text: str, one: Finding | Criterion) -> str:
        text = self._labelled(text, one.basis if one.basis in ("derived", "inferred") else "")
        if isinstance(one, Story) and one.needs_review:
            return self._labelled(text, "needs_review")
        return self._dated(text, one) if isinstance(one, Finding) else text

    def _dated(self, text: str, finding: Finding) -> str:
        ids = [earlier.requirement_id for earlier in finding.outdated]
        return self.say("labelled", text=text, label=self.say("outdated", ids=self._ids(ids))) if ids else text

    def _labelled(self, text: str, label: str) -> str:
        return self.say("labelled", text=text, label=self.say(label)) if label else text

    def _citing(self, text: str, ids: Sequence[str]) -> str:
        return self.say("labelled", text=text, label=self._ids(ids)) if ids else text

    def _ids(self, ids: Sequence[str]) -> str:
        return self.say.join(list(ids[:MOST_CITED])) + "…" * (len(ids) > MOST_CITED)


def _under(level: int, title: str, blocks: Iterator[Block]) -> Iterator[Block]:
    if (first := next(blocks, None)) is not None:
        yield Heading(level, title)
        yield first
        yield from blocks
