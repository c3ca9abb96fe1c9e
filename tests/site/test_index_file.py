import json
import random

from devloop.contracts.site import INDEX_JSON, INDEX_SCRIPT
from devloop.site.search import current_entries, index_file, index_of_packs, pack

AWKWARD = ("", "退款", '},{"page":', '","page_title":', '","text":""}', '","anchor":""', "},{", "\\", '"', "\n", "]")


def test_the_index_has_the_latest_of_each_entry_whatever_the_texts_hold():
    dice = random.Random(1)
    fields = ("page", "anchor", "page_title", "title", "text")
    for number in range(140):
        added = [
            [{name: dice.choice(AWKWARD) for name in fields} for _ in range(dice.randrange(12))]
            for _ in range(number % 70)
        ]
        latest = {(one["page"], one["anchor"]): one for entries in added for one in entries}
        wanted, packs = [one for one in latest.values() if one["text"]], list(map(pack, added))

        assert current_entries(packs) == json.loads(index_of_packs(INDEX_JSON, packs))["entries"] == wanted
        assert index_of_packs(INDEX_SCRIPT, packs) == index_file(INDEX_SCRIPT, wanted)
