"""The hash, the graph rules and the unit diff, on generated input."""

import asyncio
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from devloop.contracts.design import Contract, Entity, Held, Operation
from devloop.contracts.events import HandoffAccepted
from devloop.contracts.prd import Change, Criterion, Feature, Requirement, Source, Story
from devloop.project import graph
from devloop.project.contract import contract_hash
from devloop.project.design import Design
from devloop.project.prd import Prd
from devloop.project.work import Progress, Work
from devloop_architect.blueprint import Blueprint
from devloop_architect.designing import design
from devloop_architect.rules.engine import RulesEngine
from devloop_validator.design import check_built, check_design

NODES = st.sampled_from("abcdefg")
GRAPHS = st.dictionaries(NODES, st.lists(NODES, max_size=4))
WORDS = st.lists(st.sampled_from(["lock", "5", "3", "accounts", "锁定", "账号", ",", "after"]), min_size=1, max_size=6)
LINES = st.lists(WORDS.map(" ".join), min_size=1, max_size=4)


def contract(lines):
    return Contract(
        goal=min(lines, key=lambda line: "".join(line.replace("，", ",").split())),
        requirements=tuple(Held(id=f"R-{place}", kind="functional", text=line) for place, line in enumerate(lines)),
        acceptance_criteria=tuple(lines),
        interfaces=tuple(Operation(signature=line, purpose=line) for line in lines),
        data=(Entity(name="Account", fields=tuple(lines)),),
        checks=tuple(lines),
    )


@given(LINES, st.randoms(), st.sampled_from(["  ", "\r\n", "\t", "\u3000", " \ufeff"]))
def test_order_white_space_and_line_ends_leave_the_hash_alone(lines, random, space):
    retyped = [f" {line.replace(' ', space).replace(',', '，')}\n" for line in random.sample(lines, len(lines))]

    assert contract_hash(contract(retyped).model_copy(update={"goal": "x"})) == contract_hash(
        contract(lines).model_copy(update={"goal": "x"})
    )


@given(LINES, st.sampled_from(sorted(Contract.model_fields)))
def test_a_new_word_in_any_part_changes_the_hash(lines, field):
    before, other = contract(lines), contract([f"{line} never" for line in lines]).model_copy(update={"notes": "never"})

    assert contract_hash(before.model_copy(update={field: getattr(other, field)})) != contract_hash(before)


@given(GRAPHS)
def test_a_graph_has_a_fault_exactly_when_it_is_unsound_and_the_path_is_real(edges):
    unknown = any(need not in edges for needs in edges.values() for need in needs)
    cyclic = any(node in graph.reachable(edges, needs) for node, needs in edges.items())

    faults = list(graph.faults(edges))

    assert {one.rule for one in faults} == {*["known_dependency"] * unknown, *["no_cycle"] * cyclic}
    for fault in faults:
        assert all(need in edges[node] for node, need in zip(fault.path, fault.path[1:], strict=False))
        assert fault.path[-1] == fault.path[0] if fault.rule == "no_cycle" else fault.path[-1] not in edges


@given(GRAPHS)
def test_untangling_orders_a_graph_and_drops_only_edges_of_cycles(edges):
    ordered = graph.untangled(edges)

    places = {node: place for place, node in enumerate(ordered)}
    assert places.keys() == edges.keys()
    for node, needs in edges.items():
        assert all(places.get(need, -1) < places[node] for need in ordered[node])
        assert set(ordered[node]) <= set(needs)
        assert all(node in graph.reachable(edges, [need]) for need in set(needs) - set(ordered[node]))


THINGS = ("invoice", "parcel", "ticket", "account")
TEXTS = {
    "functional": "Clerks can {verb} up to {number} {thing}s.",
    "non_functional": "The {thing} page must load within {number} seconds.",
    "constraint": "The {thing} service must use Python 3.{number}.",
    "out_of_scope": "Out of scope: {number} {thing}s.",
}
STEPS = st.lists(
    st.tuples(
        st.sampled_from(["add", "add", "add", "reword", "remove", "replace", "pass", "publish"]),
        st.integers(0, 99),
        st.sampled_from(["functional", "functional", *TEXTS]),
        st.sampled_from(["create", "list", "delete", "print"]),
        st.sampled_from(THINGS),
    ),
    max_size=30,
)


class Product:
    """A PRD that is changed by hand, and its design."""

    def __init__(self):
        self.prd, self.design, self.work, self.records, self.count = Prd(), Design(), Work(), {}, 0

    def active(self):
        return [one for one in (self.prd.all(Requirement) | self.records).values() if one.status == "active"]

    def write(self, key, kind, verb, thing):
        self.count += 1
        key, text = key or f"R-{self.count}", TEXTS[kind].format(verb=verb, thing=thing, number=self.count)
        fields = {"rev": self.prd.rev + 1, "feature_id": thing, "actor": "clerk", "inferred": False}
        source = Source(call_id="c", origin="me", quote=text)
        self.records[key] = Requirement(id=key, text=text, kind=kind, source=source, **fields)
        return key

    def retire(self, one, *heirs):
        self.records[one.id] = one.model_copy(
            update={"rev": self.prd.rev + 1, "status": "removed", "superseded_by": heirs}
        )

    def publish(self):
        rev, records = self.prd.rev + 1, tuple(self.records.values())
        features = tuple(Feature(id=thing, rev=1, name=f"{thing.title()}s", area="", summary="") for thing in THINGS)
        stories = tuple(
            Story(
                id=f"S{one.id}",
                rev=rev,
                basis="stated",
                feature_id=one.feature_id,
                actor="clerk",
                title=one.text,
                want=one.text,
                benefit="",
                requirement_ids=(one.id,),
                criteria=(Criterion(text=one.text, basis="stated"),),
                status=one.status if one.kind == "functional" else "removed",
            )
            for one in records
        )
        signed = {"engine": "rules", "language": "en", "title": "Office", "summary": "", "call_id": "c", "origin": "me"}
        change = Change(rev=rev, iso_ts="2027", features=features, requirements=records, stories=stories, **signed)
        self.prd, self.records = self.prd.after(change), {}
        return {one.id for one in records}

    async def plan(self, steps):
        pass

    async def step(self, step, status):
        pass

    def patch(self):
        request, before = HandoffAccepted(call_id="d", origin="me"), self.design
        blueprint = Blueprint(before, self.prd, self.work)
        asyncio.run(design(blueprint, RulesEngine(), request, self))
        change = blueprint.change(request, "rules")
        self.design = before.after(change, self.prd)
        assert [
            *check_design(before, self.design, change, request),
            *check_built(before, self.design, self.work, change),
        ] == []


@settings(max_examples=60)
@given(STEPS)
def test_whatever_happens_to_a_prd_only_the_units_that_hold_the_change_are_touched(steps):
    product, ids_ever = Product(), set()
    for action, pick, *fields in [("add", 0, "functional", "create", "invoice"), *steps, ("publish", 0)]:
        active = product.active()
        target = active[pick % len(active)] if active else None
        if action == "add":
            product.write(None, *fields)
        elif action == "reword" and target:
            product.write(target.id, *fields)
        elif action in ("remove", "replace") and target:
            product.retire(target, *[product.write(None, *fields)] * (action == "replace"))
        elif action == "pass":
            for unit in list(product.design.units.values())[pick % 2 :: 2]:
                product.work.units[unit.id] = replace(Progress(), status="passed", built=unit.contract)
        elif action == "publish":
            before, touched = product.design, product.publish()
            product.patch()
            after, diff = product.design, product.design.diff
            holding = {key for key, unit in before.units.items() if not touched.isdisjoint(unit.requirement_ids)}
            assert {key for key in (*diff.changed, *diff.removed) if not before.units[key].removes} == holding
            assert all(
                after.units[key].contract == before.units[key].contract
                for key in before.units.keys() - holding - {*diff.removed}
            )
            assert len(after.units) == len(diff.added) + len(diff.changed) + diff.unchanged
            built = {key for key in diff.removed if product.work.progress(key).built} & holding
            assert {after.units[key].removes for key in diff.added} - {None} == built
            assert ids_ever.isdisjoint(diff.added)
            ids_ever |= set(diff.added)
            assert set(after.holders) == {one.id for one in product.active() if one.kind != "out_of_scope"}
