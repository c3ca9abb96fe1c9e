"""What templates can ask: about the PRD as one revision leaves it, and about the page that they are on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, permutations
from typing import NamedTuple

from markupsafe import Markup

from devloop.contracts.prd import Change, Feature, Flow, Question, Requirement, Story, View
from devloop.contracts.revision import Revision
from devloop.project.prd import Prd
from devloop.project.statements import Said, unsure_statements
from devloop.site.diagrams.tree import Node, draw_tree
from devloop.site.places import feature_series, statement_key
from devloop.text.phrases import Words
from devloop_pm.pages import contents
from devloop_pm.pages.layout import Layout
from devloop_pm.words import words

# A small product's tree shows its requirements too, and a large one's only its first features.
MOST_LEAVES, MOST_BRANCHES = 32, 96
OVERVIEW_LEAVES, OVERVIEW_BRANCHES = 8, 16


class Stamp(NamedTuple):
    change: Change
    summary: str

    @property
    def day(self) -> str:
        return self.change.iso_ts[:10]


@dataclass
class Edition:
    before: Prd
    prd: Prd
    layout: Layout
    earlier: Sequence[Revision]
    latest: Stamp
    texts: Mapping[str, str]
    """Call id → the text as it was sent."""
    _addresses: dict[str, str] = field(default_factory=dict, init=False)

    @cached_property
    def say(self) -> Words:
        return words(self.prd.language)

    @cached_property
    def features(self) -> dict[str, Feature]:
        """By series, with those of an area together."""
        areas = {one.area: place for place, one in reversed(list(enumerate(self.prd.all(Feature).values())))}
        listed = enumerate(self.prd.all(Feature).values())
        ordered = sorted(listed, key=lambda pair: areas[pair[1].area] if pair[1].area else pair[0])
        return {feature_series(one.id): one for _, one in ordered}

    @cached_property
    def views(self) -> dict[str, View]:
        return {contents.view_series(one): one for one in self.prd.all(View).values()}

    @cached_property
    def stories(self) -> list[Story]:
        return list(self.prd.active(Story))

    @cached_property
    def questions(self) -> list[Question]:
        return [question for question in self.prd.active(Question) if contents.is_open(question)]

    @cached_property
    def doubts(self) -> dict[str, list[tuple[str, str]]]:
        """Requirement id → the ids of each requirement that it may contradict, and of the open question about that."""
        found: dict[str, list[tuple[str, str]]] = {}
        for question in self.questions:
            for key, other in permutations(question.requirement_ids) if question.doubt else ():
                found.setdefault(key, []).append((other, question.id))
        return found

    @cached_property
    def statements(self) -> dict[str, str]:
        """Requirement id → the last statement of this revision that states it."""
        return {
            key: statement_key(sent.call_id, entry.statement.number)
            for sent in self.latest.change.inputs
            for entry in sent.ledger
            if entry.became != "duplicate" and not entry.carried
            for key in entry.requirement_ids
        }

    def unsure(self, most: int) -> list[Said]:
        return list(islice(unsure_statements(self.prd), most))

    def stamp(self, rev: int) -> Stamp:
        if rev > len(self.earlier):
            return self.latest
        return Stamp((revision := self.earlier[rev - 1]).change, revision.summary)

    def address(self, key: str) -> str:
        """Where an item is defined, from the site's root. Empty for an id that a faulty draft made up."""
        if key not in self._addresses:
            path = (item := self.prd.find(key)) and self.layout.find(contents.home(self.prd, item)[0], key)
            self._addresses[key] = f"{path}#{key}" if path else ""
        return self._addresses[key]

    def changelog_address(self, rev: int) -> str:
        """Of a revision's first entry, from the site's root."""
        if (name := f"rev-{rev}") not in self._addresses:
            key = contents.first_change(self.stamp(rev).change)
            path = self.layout.find(contents.CHANGELOG, key)
            self._addresses[name] = f"{path}#{key}" if path else f"{contents.CHANGELOG}.html"
        return self._addresses[name]

    def turned_features(self) -> list[Feature]:
        """Those with no record in this revision, though it took their last requirement or gave them one again."""
        turned = self.before.sizes.keys() ^ self.prd.sizes.keys()
        return [one for one in self.features.values() if one.id in turned and one.rev != self.prd.rev]

    def undrawn(self, series: str, prd: Prd | None = None) -> list[Requirement]:
        """The functions that a page of flows or a prototype would show, if it has no drawing."""
        prd = prd or self.prd
        view = prd.all(View).get(self.views[series].id) if series in self.views else None
        if view is None:
            is_blank = series == contents.FLOWS and not any(prd.active(Flow))
        else:
            is_blank = view.status == "active" and not view.elements
        features = set(view.feature_ids if view else prd.all(Feature)) if is_blank else ()
        active = prd.active(Requirement) if features else ()
        return [one for one in active if one.kind == "functional" and one.feature_id in features]

    def retired(self, series: str) -> bool:
        if feature := self.features.get(series):
            return not self.prd.sizes[feature.id]
        return series in self.views and self.views[series].status == "removed"

    def title(self, series: str, path: str = "") -> str:
        named = self.features.get(series) or self.views.get(series)
        title = named.name if named else self.say(series.rpartition("/")[2]) if series in contents.FIXED else series
        number = self.layout.paths[series].index(path) + 1 if path else 1
        return self.say("continued", title=title, number=number) if number > 1 else title

    def lede(self, series: str, path: str = "") -> str:
        if series in contents.FIXED:
            return (series == contents.INDEX and self.prd.summary) or self.say(f"{series.rpartition('/')[2]}_lede")
        view, feature = self.views.get(series), self.features.get(series)
        usual = self.say("view_lede" if view else "feature_lede")
        # Only the first page of a series is drawn again when its summary changes.
        if path not in ("", f"{series}.html"):
            return usual
        if self.retired(series):
            return self.say("retired_lede")
        return (view and view.purpose) or (feature and feature.summary) or usual

    def group(self, series: str) -> str:
        return next((name for name, own in contents.MENU.items() if series in own), series.partition("/")[0])


@dataclass
class PageView:
    edition: Edition
    series: str
    path: str
    revs: Sequence[int]
    engines: tuple[str, ...]

    def __post_init__(self) -> None:
        self.root = "../" * self.path.count("/")
        self.say, self.rev = self.edition.say, self.edition.prd.rev
        self.is_index = self.series == contents.INDEX
        self.title = self.edition.prd.title if self.is_index else self.edition.title(self.series, self.path)
        self._first = set(self.edition.layout.placed.get(self.path, ()))

    def anchor(self, key: str) -> str:
        """An item's first record on a page has its plain id, which is what links point to."""
        return key if key in self._first else f"{key}-r{self.rev}"

    def href(self, series: str, key: str = "") -> str:
        path = self.edition.layout.find(series, key) if key else f"{series}.html"
        return f"{self.root}{path}{'#' if key else ''}{key}" if path else ""

    def link(self, key: str) -> str:
        address = self.edition.address(key)
        return address and self.root + address

    def record_link(self, key: str) -> str:
        """To the item as this revision leaves it, whatever becomes of it later."""
        path = self.edition.address(key).partition("#")[0]
        anchor = key if key in self.edition.layout.placed.get(path, ()) else f"{key}-r{self.rev}"
        return f"{self.root}{path}?history={self.rev}#{anchor}"

    def revision_link(self, rev: int) -> str:
        return self.root + self.edition.changelog_address(rev)

    def feature_link(self, feature_id: str) -> str:
        return self.href(feature_series(feature_id))

    def source_link(self, key: str) -> str:
        statement = self.edition.statements.get(key)
        return self.href(contents.LEDGER, statement) if statement else ""

    def statement_link(self, said: Said) -> str:
        return self.href(contents.LEDGER, statement_key(said.sent.call_id, said.entry.statement.number))

    def tree(self) -> Markup:
        edition = self.edition
        features = [one for one in edition.features.values() if edition.prd.sizes[one.id]]
        most_leaves, most = (OVERVIEW_LEAVES, OVERVIEW_BRANCHES) if self.is_index else (MOST_LEAVES, MOST_BRANCHES)
        with_leaves = edition.prd.sizes.total() <= most_leaves
        branches: list[Node] = []
        areas: dict[str, list[Node]] = {}
        for feature in features[:most]:
            own = (
                (one for one in edition.prd.active(Requirement) if one.feature_id == feature.id) if with_leaves else ()
            )
            leaves = [Node(one.title or one.text, "leaf", self.link(one.id)) for one in own]
            node = Node(
                feature.name, "accent", self.feature_link(feature.id), str(edition.prd.sizes[feature.id]), leaves
            )
            if with_leaves or not feature.area:
                branches.append(node)
                continue
            if feature.area not in areas:
                branches.append(Node(feature.area, children=areas.setdefault(feature.area, [])))
            areas[feature.area].append(node)
        if len(features) > most:
            rest = self.href(contents.TREE, features[most].id)
            branches.append(Node(self.say.count(len(features) - most, "more"), "leaf", rest))
        return draw_tree(Node(edition.prd.title, "solid", children=branches), self.say("feature-tree"))
