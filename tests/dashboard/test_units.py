"""A unit's page says why it is not being built, and takes a person's edit."""

from playwright.async_api import expect

from tests.dashboard.driving import GYM, THREE_ATTEMPTS, button, shows, visit


async def test_a_unit_says_what_it_waits_for_and_is_edited_and_confirmed(server, page):
    gym = server.project(*GYM)
    gym.accept()
    gym.post("/changes/change-001/cancel")
    setup, lockout = gym.unit_of("PostgreSQL"), gym.unit_of("locked")
    requirement, address = lockout["requirement_ids"][0], f"units/{lockout['id']}"

    await visit(page, gym, address)
    await page.locator(".note", has_text="to be approved").get_by_role("link", name="change-001").click()
    await button(page, "Open it again").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("change-002")
    gym.approve_change()
    await visit(page, gym, address)
    await shows(page, f"It waits for these units to pass: {setup['id']}")

    await button(page, "Edit").click()
    await page.get_by_label("Checks").fill("The sixth attempt is refused.\n")
    await button(page, "+ Add an interface").click()
    await page.get_by_label("Signature").fill("POST /sessions")
    theirs = {"contract_hash": lockout["contract_hash"], "checks": ["A locked member is told."], "notes": "Use Redis."}
    gym.run("PATCH", f"/{address}", **theirs)
    await button(page, "Go on with mine").click()
    await button(page, "Save").click()
    await expect(button(page, "Save")).to_have_count(0)
    contract = gym.get(f"/{address}")["contract"]
    assert contract["checks"] == ["The sixth attempt is refused.", "A locked member is told."]
    assert (contract["notes"], contract["interfaces"][0]["signature"]) == ("Use Redis.", "POST /sessions")

    conflict = gym.say(THREE_ATTEMPTS)
    await visit(page, gym, f"requirements/{requirement}")
    await expect(page.locator(".side", has_text="An edit waits")).to_contain_text(THREE_ATTEMPTS)
    gym.decide(conflict, "keep")
    await expect(page.get_by_text("An edit waits")).to_have_count(0)

    gym.edit(requirement, text="An account is locked after 4 failed sign-in attempts.")
    gym.settled()
    reviewed = gym.get(f"/{address}")
    await visit(page, gym, address)
    await button(page, "Confirm").click()
    await expect(page.get_by_text("Needs review")).to_have_count(0)
    assert gym.get(f"/{address}")["contract_hash"] == reviewed["contract_hash"]

    gym.approve_change()
    gym.pass_all_units()
    gym.run("PATCH", f"/units/{setup['id']}", contract_hash=setup["contract_hash"], notes="Version 17.")
    await visit(page, gym, "units")
    await expect(page.locator("a.card", has_text=lockout["id"])).to_contain_text("Check again")
    await expect(page.locator("a.card", has_text=setup["id"])).to_contain_text("Waits for approval")
    await page.get_by_role("link", name="To check").click()
    await expect(page.locator(".row")).to_have_count(3)
