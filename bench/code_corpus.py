"""A generated monorepo for `bench.code_speed`: six languages, files of 100 to 200 lines, and imports that resolve."""

import json
from pathlib import Path
from random import Random

NOUNS = """account address audit basket booking coupon customer delivery invoice ledger message order parcel payment
permission price product profile refund report review role session shipment stock supplier ticket voucher""".split()  # noqa: SIM905
VERBS = "approve archive cancel create export find list merge notify publish reject renew update validate".split()  # noqa: SIM905
FILES_A_FEATURE = 10

_SCRIPT = """
/** {verb}s each {noun} of a {other}, and reports those that were refused. */
export async function {verb}{Name}(id{string}, limit = {number}) {{
  const found = await client.get(`/api/{noun}s/${{id}}`, {{ params: {{ limit, sort: "{other}" }} }});
  const refused = found.items.filter((item) => item.{other}Count > limit && !item.flags.includes("{verb}"));
  for (const item of refused) {{
    logger.warn("Could not {verb} the {noun}", {{ id: item.id, reason: item.{other}?.reason ?? "unknown" }});
  }}
  if (refused.length === found.items.length) {{
    throw new Error(`Every {noun} of ${{id}} was refused`);
  }}
  return {{ done: found.items.length - refused.length, refused, next: find{Peer}(found.cursor) }};
}}
"""
_JSX = """
export function {Name}{Verb}Panel({{ items, onSelect }}: PanelProps) {{
  const [query, setQuery] = useState("");
  const shown = items.filter((item) => item.{other}.includes(query)).slice(0, {number});
  return (
    <section className="{noun}-panel" aria-label="{verb} {noun}">
      <input value={{query}} onChange={{(event) => setQuery(event.target.value)}} />
      {{shown.map((item) => (
        <button key={{item.id}} onClick={{() => onSelect(find{Peer}(item.id))}}>{{item.title}}</button>
      ))}}
    </section>
  );
}}
"""
_PYTHON = '''

@router.post("/{noun}s/{{id}}/{verb}")
async def {verb}_{name}(id: str, limit: int = {number}) -> dict[str, object]:
    """{Verb} each {noun} of a {other}, and report those that were refused."""
    found = await store.select("{noun}", where={{"{other}_id": id}}, limit=limit)
    refused = [item for item in found if item.{other}_count > limit and "{verb}" not in item.flags]
    for item in refused:
        logger.warning("Could not {verb} the {noun} %s: %s", item.id, item.reason or "unknown")
    if len(refused) == len(found):
        raise HTTPException(409, f"Every {noun} of {{id}} was refused")
    return {{"done": len(found) - len(refused), "next": await find_{peer}(id)}}
'''
_GO = """
// {Verb}{Name} will {verb} each {noun} of a {other}.
func {Verb}{Name}(ctx context.Context, store *Store, id string) (int, error) {{
	found, err := store.Select(ctx, "{noun}", id, {number})
	if err != nil {{
		return 0, fmt.Errorf("could not {verb} the {noun} %s: %w", id, err)
	}}
	for _, item := range found {{
		if item.{Other}Count > {number} {{
			return {peer}.Find{Peer}(ctx, nil, item.ID)
		}}
	}}
	return len(found), nil
}}
"""
_JAVA = """
    /** {Verb}s each {noun} of a {other}. */
    @PostMapping("/{{id}}/{verb}")
    public List<{Other}> {verb}(@PathVariable String id, {Peer}Controller peer) {{
        List<{Other}> found = store.select("{noun}", id, {number});
        for ({Other} item : found) {{
            if (item.getCount() > {number} && !item.getFlags().contains("{verb}")) {{
                throw new IllegalStateException("Could not {verb} the {noun} " + item.getId());
            }}
        }}
        return found.isEmpty() ? peer.find(id) : Collections.unmodifiableList(found);
    }}
"""
_MANIFESTS = {
    "package.json": json.dumps({"name": "shop", "workspaces": ["web"]}),
    "web/package.json": json.dumps({"name": "@shop/web", "dependencies": {"react": "19", "vue": "3"}}),
    "web/tsconfig.json": json.dumps({"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}),
    "api/pyproject.toml": '[project]\nname = "shop"\ndependencies = ["fastapi"]\n',
    "worker/go.mod": "module example.com/worker\n",
    "billing/pom.xml": "<project><artifactId>billing</artifactId></project>",
    ".gitignore": "node_modules/\ndist/\n*.log\n",
}


def generate(root: Path, count: int) -> None:
    random = Random(1)
    names = [f"{random.choice(NOUNS)}{number}" for number in range(count // FILES_A_FEATURE)]
    files = dict(_MANIFESTS)
    for name in names:
        files |= _feature(name, random.sample(names, 6), random)
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)


def _feature(name: str, peers: list[str], random: Random) -> dict[str, str]:
    def body(template: str, string: str = "") -> str:
        parts = []
        for verb in dict.fromkeys(["find", *random.sample(VERBS, random.randint(8, 14))]):
            words = {"verb": verb, "name": name, "peer": random.choice(peers)}
            words |= {"noun": name.rstrip("0123456789"), "other": random.choice(NOUNS)}
            words |= {key.title(): word.title() for key, word in words.items()}
            parts.append(template.format(**words, number=random.randint(2, 500), string=string))
        return "".join(parts)

    def each_peer(template: str) -> str:
        return "".join(template.format(peer=peer, Peer=peer.title()) + "\n" for peer in peers)

    web, title = f"web/src/{name}", name.title()
    imports = each_peer('import {{ find{Peer} }} from "@/{peer}";')
    template = each_peer('    <button class="{peer}" @click="find{Peer}(id)">{{{{ $t("{peer}.open") }}}}</button>')
    return {
        f"{web}/index.ts": 'export * from "./service";\nexport * from "./Panel";\n',
        f"{web}/service.ts": imports + body(_SCRIPT, ": string"),
        f"{web}/service.test.ts": 'import * as service from "./service";\n' + imports + body(_SCRIPT, ": string"),
        f"{web}/Panel.tsx": 'import { useState } from "react";\n' + imports + body(_JSX),
        f"{web}/legacy.js": imports + body(_SCRIPT),
        f"{web}/{title}.vue": f"<template>\n{template}</template>\n<script>\n{imports}{body(_SCRIPT)}</script>\n",
        f"api/src/shop/{name}.py": "from fastapi import APIRouter, HTTPException\n"
        + each_peer("from shop.{peer} import find_{peer}")
        + f'router = APIRouter(prefix="/{name}")\n{body(_PYTHON)}',
        f"worker/{name}/{name}.go": f'package {name}\n\nimport (\n\t"context"\n\t"fmt"\n'
        + each_peer('\t"example.com/worker/{peer}"')
        + f")\n{body(_GO)}",
        f"billing/src/main/java/shop/{name}/{title}Controller.java": f"package shop.{name};\n\nimport java.util.*;\n"
        + each_peer("import shop.{peer}.{Peer}Controller;")
        + f'\n@RequestMapping("/{name}")\npublic class {title}Controller {{{body(_JAVA)}}}\n',
        f"docs/{name}.md": f"# {title}\n" + body("\n## {Verb}\n\nA {other} can {verb} up to {number} of {peer}.\n"),
    }
