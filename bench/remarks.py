"""`make eval`: how everyday remarks end, for a person who accepts whatever a review proposes."""

import argparse
import json
import re
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench.quality import each, share
from tests.support.devloop import checked, running

HERE = Path(__file__).parent
HEADINGS = {
    "en": ("Requirements", "Glossary", "Open questions", ": "),
    "zh": ("功能需求", "术语表", "待确认问题", "："),
}


def started(server, product, **fields):
    """A project with the product's PRD, and the ids of its requirements in order. A person sorts what is unsure."""
    needs, glossary, questions, colon = HEADINGS[product["language"]]
    terms = [f"{name}{colon}{meaning}" for name, meaning in product["terms"].items()]
    parts = {needs: product["requirements"], glossary: terms, questions: product["questions"]}
    lists = (f"## {title}\n\n" + "\n".join(f"- {line}" for line in lines) for title, lines in parts.items())
    project = server.project(f"# {product['name']}\n", "\n\n".join(lists), **fields)
    wrong = [
        statement["id"]
        for statement in project.items("/statements")
        if statement["text"] in product["requirements"] and not statement["requirement_ids"]
        if statement["became"] != "disputed"
    ]
    if wrong:
        project.sort(dict.fromkeys(wrong, "requirement"))
    ids = {statement["text"]: statement["requirement_ids"] for statement in project.items("/statements")}
    return project, [next(iter(ids.get(text, ())), None) for text in product["requirements"]]


def state(project):
    """Id → text, priority and kind of the active requirements. An inferred one is only a question's proposed answer."""
    items = [item for item in project.items("/requirements", status="active") if not item["inferred"]]
    return {item["id"]: (item["text"], item["priority"], item["kind"]) for item in items}


def has(text, operation):
    lacks = (re.search(rf"(?<![\d.]){re.escape(old)}(?!\d)", text, re.IGNORECASE) for old in operation.get("lacks", ()))
    return all(word.lower() in text.lower() for word in operation.get("has", ())) and not any(lacks)


def finished(project, result):
    """The run's result, once an agent has answered its drafts."""
    while result["outcome"] == "awaiting_draft":
        time.sleep(5)
        result = project.get(f"/runs/{result['call_id']}")["result"] or result
    return result


def ending(project, ids, product, remark):
    """`right`, `asked` or `wrong`, and what was done."""
    before, waiting = state(project), {item["id"] for item in project.items("/inbox")}
    unsure = len(project.items("/statements", sure=False))
    result, lines = finished(project, project.say(remark["text"])), []
    if result["outcome"] == "conflict":
        review = next(
            item for item in project.items("/inbox") if item["kind"] == "conflict" and item["id"] not in waiting
        )
        lines = review["conflict"]["lines"]
        result = finished(project, project.decide(review, "replace"))
    asks = result["outcome"] in ("clarification", "conflict") or len(project.items("/statements", sure=False)) > unsure
    after = state(project)
    changed = {key: after.get(key) for key in before.keys() | after.keys() if before.get(key) != after.get(key)}
    others = [line for line in lines if line["operation"] in ("redefine", "answer")]
    told = [str(change) for change in changed.items()] + [str(line["after"]) for line in others]
    missed = [
        operation for operation in remark["expect"] if not _took(operation, ids, product, before, changed, others)
    ]
    # What was dropped may stand as out of scope.
    extra = [key for key, now in changed.items() if key in before or now[2] != "out_of_scope" or not remark["expect"]]
    if extra or others or result["outcome"] == "failed":
        return "wrong", told
    if remark["expect"] == [{"op": "ask"}]:
        return "right" if asks else "wrong", told
    return "asked" if asks and (missed or not remark["expect"]) else "wrong" if missed else "right", told


def _took(operation, ids, product, before, changed, others):
    """Whether it was done. If so, what did it is taken out of `changed` and `others`."""
    key = ids[operation["target"] - 1] if "target" in operation else None
    now, new = changed.get(key), [key for key, now in changed.items() if key not in before and has(now[0], operation)]
    match operation["op"]:
        case "reword" if now and has(now[0], operation) and now[2] != "out_of_scope":
            done = [key]
        case "retire" if key in changed and (now is None or now[2] == "out_of_scope"):
            done = [key]
        case "reprioritise" if now and now[:2] == (before[key][0], operation["priority"]):
            done = [key]
        case "add" if new:
            done = new
        case "redefine" | "answer" as name:
            about = operation.get("term") or product["questions"][operation["question"] - 1]
            own = [line for line in others if line["operation"] == name and about in line["before"][-1]["text"]]
            if not own or not (new or has(" ".join(side["text"] for side in own[0]["after"]), operation)):
                return False
            others.remove(own[0])
            done = [key for key in changed if key not in before] if name == "answer" else []
        case _:
            return False
    for key in done:
        del changed[key]
    return True


def caught(project, ids, copy):
    """Whether a near copy is proposed as an edit of its requirement, and of no other."""
    result = project.say(copy["text"])
    return result["outcome"] == "conflict" and result["intervention"]["requirement_ids"] == [ids[copy["target"] - 1]]


def drafted_by_an_agent(server, remarks):
    """Each remark has a project, from `remark-1` on, whose first PRD is drafted with no model."""
    numbered = list(enumerate(remarks, 1))
    projects = each(lambda pair: started(server, pair[1][0], company="default", pid=f"remark-{pair[0]}"), numbered)
    for project, _ in projects:
        checked(project.request("PATCH", json={"engine": "agent"}))
    print(f"Have an agent answer the drafts of each project: devloop next --url {server.url} --project remark-1")
    with ThreadPoolExecutor(len(remarks)) as pool:
        return list(pool.map(lambda project, case: ending(*project, *case), projects, remarks))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?", default=HERE / "data/remarks.json")
    parser.add_argument("--show", action="store_true", help="print each remark that does not end right")
    parser.add_argument("--agent", action="store_true", help="wait for your coding agent to answer the drafts")
    options = parser.parse_args()
    products = json.loads(options.file.read_text())["products"]
    remarks = [(product, remark) for product in products for remark in product["remarks"]]
    copies = [(product, copy) for product in products for copy in product.get("copies", ())]
    with tempfile.TemporaryDirectory() as folder, running(folder) as server:
        if options.agent:
            endings, catches = drafted_by_an_agent(server, remarks), []
        else:
            endings = each(lambda case: ending(*started(server, case[0]), *case), remarks)
            catches = each(lambda case: caught(*started(server, case[0]), case[1]), copies)
    counts = Counter(name for name, _ in endings)
    print(f"\nEveryday remarks, with {'an agent' if options.agent else 'no model'}: {len(remarks)}")
    for name in ("right", "asked", "wrong"):
        print(f"  {name:<24} {share(counts[name], len(remarks))}")
    print(f"  near copies caught       {share(sum(catches), len(catches))}")
    for (_, remark), (name, told) in zip(remarks, endings, strict=True):
        if options.show and name != "right":
            print(name, remark["text"], [operation["op"] for operation in remark["expect"]], *told)


if __name__ == "__main__":
    main()
