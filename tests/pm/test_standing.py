import random
from collections import Counter

from devloop.contracts.prd import Requirement
from devloop.project.prd import Prd
from tests.support.drafting import draft_prd


async def test_the_active_requirements_keep_their_order_as_they_come_go_and_come_back():
    first = await draft_prd("Members can borrow books.")
    dice, prd = random.Random(1), Prd()
    for rev in range(1, 200):
        records = tuple(
            first.requirements[0].model_copy(
                update={
                    "id": f"R-{number}",
                    "text": f"{number} at {rev}",
                    "feature_id": f"F-{dice.randrange(9)}",
                    "status": dice.choice(["active", "removed"]),
                }
            )
            for number in dice.sample(range(rev // 4 + 3), 2)
        )
        earlier, prd = prd, prd.after(first.model_copy(update={"rev": rev, "requirements": records}))
        for one in (earlier, prd):
            active = [record for record in one.all(Requirement).values() if record.status == "active"]
            assert list(one.active(Requirement)) == active
            assert list(one.wordings.items()) == [(record.id, record.text) for record in active]
            assert dict(one.sizes) == Counter(record.feature_id for record in active)
