"""`make eval`: how well an engine classifies, finds conflicts, and keeps to what was said."""

import argparse
import json
import os
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from graphlib import TopologicalSorter
from pathlib import Path

from bs4 import BeautifulSoup

from devloop.text.statements import split_statements
from devloop.text.words import search_terms
from tests.support.devloop import running

HERE = Path(__file__).parent
HELD_OUT_PROJECTS = {3, 6, 9, 12, 15}
# Only an engine that is asked for by name is given its settings and its key.
PASSED_ON = {"rules": (), "claude": ("ANTHROPIC_", "DEVLOOP_"), "openai": ("DEVLOOP_",)}


def each(job, cases):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(job, cases))


def share(part, whole):
    return f"{part}/{whole} = {part / whole:.2f}" if whole else "none"


def classification(server, path, most):
    """Each text is a brief of its own. It counts as functional if any requirement made of it is."""

    def judged(row):
        project = server.project()
        project.say(row["text"])
        kinds = {one["kind"] for one in project.items("/requirements")}
        return row["label"] == "functional", ("functional" in kinds) if kinds else None

    rows = [row for row in map(json.loads, path.read_text().splitlines()) if int(row["project"]) in HELD_OUT_PROJECTS]
    found = Counter(each(judged, rows[:most]))
    print(f"\nClassification: {found.total()} requirements of PROMISE NFR projects {sorted(HELD_OUT_PROJECTS)}")
    for name, label in (("functional", True), ("non-functional", False)):
        wanted, given = (sum(count for pair, count in found.items() if pair[side] is label) for side in (0, 1))
        print(f"  F1, {name:<15} {2 * found[label, label] / max(wanted + given, 1):.3f}  ({wanted} of them)")
    print(f"  made no requirement {found[True, None] + found[False, None]}")


def conflicts(server, title, path, most):
    """Each piece of feedback meets a fresh PRD. A conflict is found if it names a requirement that it concerns."""

    def judged(pair):
        base, case = pair
        project = server.project()
        project.say("\n".join(f"- {line}" for line in base))
        concerned = [base[index] for index in case["against"]]
        quotes = {one["id"]: one["source"]["quote"] for one in project.items("/requirements")}
        waiting = {one["id"] for one in project.items("/interventions")}
        outcome = project.say(case["feedback"])["outcome"]
        raised = [one for one in project.items("/interventions") if one["id"] not in waiting]
        said = " ".join(quotes[key] for one in raised for key in one["requirement_ids"])
        return case["expect"], outcome, [line in said for line in concerned]

    cases = [(group["base"], case) for group in json.loads(path.read_text()) for case in group["cases"]]
    results = each(judged, cases[:most])
    real = [named for expected, _, named in results if expected == "conflict"]
    others = [outcome for expected, outcome, _ in results if expected != "conflict"]
    outcomes = Counter((expected, outcome) for expected, outcome, _ in results)
    print(f"\nFeedback: {title}, {len(results)} cases")
    print(f"  conflict recall          {share(sum(map(any, real)), len(real))}")
    print(f"  … naming all concerned   {share(sum(map(all, real)), len(real))}")
    print(f"  false alarms             {share(others.count('conflict'), len(others))}")
    repeats = sum(count for (expected, _), count in outcomes.items() if expected == "unchanged")
    print(f"  repeats recognised       {share(outcomes['unchanged', 'unchanged'], repeats)}")
    print(f"  new taken for a repeat   {outcomes['published', 'unchanged'] + outcomes['conflict', 'unchanged']}")
    print(f"  asked about, or failed   {sum(outcome in ('clarification', 'failed') for _, outcome, _ in results)}")


def faithfulness(server, paths, most):
    """Lost: not on the site, or a backlog's line that is no requirement. Invented: mostly not the brief's words."""

    def judged(path):
        project, totals = server.project(), Counter(documents=1)
        totals["failed"] = not project.upload(path.name, path.read_bytes())["ok"]
        text = next((project.folder / "inputs").iterdir()).read_text()
        pages = (project.folder / "prd/product").glob("original-req*.html")
        rows = [row for page in pages for row in BeautifulSoup(page.read_text(), "lxml").select("tr[data-item]")]
        shown = [row.text for row in rows if path.parent.name != "backlogs" or "context" not in row["class"]]
        statements, said = split_statements(text), set(search_terms(text))
        totals["statements"] = len(statements)
        totals["lost"] = sum(not any(one.text in row for row in shown) for one in statements)
        for one in project.items("/requirements"):
            terms = set(search_terms(one["text"]))
            totals.update(requirements=1, inferred=one["inferred"])
            totals["invented"] += not one["inferred"] and 2 * len(terms & said) < len(terms)
        totals["undesigned"] = not project.accept()["ok"]
        modules, units = project.get("/architecture")["modules"], project.items("/units")
        for nodes, name in ((modules, "name"), (units, "id")):
            TopologicalSorter({one[name]: one["depends_on"] for one in nodes}).prepare()
        totals.update(modules=len(modules), units=len(units))
        totals["uncovered"] = sum(row["status"] == "undesigned" for row in project.items("/trace"))
        print(f"  {path.name}: {', '.join(one['name'] for one in modules)}")
        return totals + Counter(disputes=len(project.items("/interventions")))

    print("\nModules")
    total = sum(each(judged, paths[:most]), Counter())
    print(f"\nDocuments: {total['documents']}, of which {total['failed']} failed")
    print(f"  statements lost          {total['lost']} of {total['statements']}")
    print(f"  requirements invented    {total['invented']} of {total['requirements']}")
    print(f"  labelled as inferred     {total['inferred']}")
    print(f"  conflicts raised         {total['disputes']}")
    print(f"  designs that failed      {total['undesigned']}")
    print(f"  requirements in no unit  {total['uncovered']}, with {total['units']} units in {total['modules']} modules")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", choices=PASSED_ON, default="rules")
    parser.add_argument("--data", type=Path, help="promise_nfr.jsonl, feedback-cases.json, briefs/ and backlogs/")
    parser.add_argument("--most", type=int, help="cases in each part, to bound what a model costs")
    options = parser.parse_args()
    settings = {name: value for name, value in os.environ.items() if name.startswith(PASSED_ON[options.engine])}
    documents = sorted(HERE.parent.glob("examples/*.md"))
    with (
        tempfile.TemporaryDirectory() as folder,
        running(folder, **settings | {"DEVLOOP_ENGINE": options.engine}) as up,
    ):
        print(f"Engine: {options.engine}")
        conflicts(up, "the project’s set", HERE / "data/feedback-cases.json", options.most)
        if data := options.data:
            conflicts(up, "the data folder’s set", data / "feedback-cases.json", options.most)
            classification(up, data / "promise_nfr.jsonl", options.most)
            documents += sorted([*data.glob("briefs/*/*"), *data.glob("backlogs/*")])
        else:
            print("\nClassification was not measured: it needs `make eval DATA=FOLDER`.")
        faithfulness(up, documents, options.most)


if __name__ == "__main__":
    main()
