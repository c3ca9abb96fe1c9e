"""What a person types is sent once, and never lost."""

from playwright.async_api import expect

from tests.dashboard.driving import GYM, THREE_ATTEMPTS, button, card, shows, visit


async def test_a_submit_whose_answer_was_lost_makes_one_run_when_it_is_retried(server, page):
    gym = server.project(*GYM)
    await visit(page, gym)

    async def lose_the_answer(route):
        assert (await route.fetch()).status == 202
        await route.abort()

    await page.route("**/requirement", lose_the_answer, times=1)
    await page.keyboard.press("n")
    await page.get_by_label("What should be added").fill("Members can rate a class.")
    await page.keyboard.press("Control+Enter")
    await expect(page.get_by_role("alert")).to_contain_text("did not answer")
    await page.reload()
    await button(page, "Send").click()

    await expect(page.get_by_role("dialog")).to_have_count(0)
    received = [one["summary"] for one in gym.items("/timeline") if one["kind"] == "requirement_received"]
    assert received[1:] == ["Members can rate a class."]


async def test_an_edit_shows_its_cost_and_outlasts_someone_elses(server, page):
    gym = server.project(*GYM)
    gym.accept()
    gym.pass_all_units()
    lockout = gym.requirement("locked")["id"]
    await visit(page, gym, f"requirements/{lockout}")
    await button(page, "Edit").click()
    await shows(page, "Reopens 1 story · 1 unit · 1 had passed")
    await page.keyboard.press("Control+a")
    await page.keyboard.type("An account is locked after 4 failed")

    gym.edit(lockout, priority="must")
    await shows(page, "Someone has changed this since you began")
    await page.keyboard.type(" sign-in attempts.")
    await button(page, "Save").click()
    await expect(page.get_by_role("alert")).to_contain_text(lockout)
    await button(page, "Go on with mine").click()
    await button(page, "Save").click()

    await expect(page.locator("ins")).to_have_text("4")
    now = gym.get(f"/requirements/{lockout}")
    assert (now["text"], now["priority"]) == ("An account is locked after 4 failed sign-in attempts.", "must")
    await page.get_by_role("listitem").filter(has_text="U-0").get_by_role("link").click()
    await expect(page.locator("del").first).to_contain_text("after 5 failed")


async def test_an_answer_is_kept_when_it_is_refused_and_when_someone_else_decides(server, page):
    gym = server.project(*GYM)
    conflict = gym.say(THREE_ATTEMPTS)
    await visit(page, gym, "inbox")
    await page.get_by_label("In my own words").check()
    await page.get_by_label("The sentence that should hold").fill("Towels are blue.")

    await button(page, "Decide").click()
    await expect(page.get_by_role("alert")).to_contain_text("Nothing has changed")
    await expect(page.get_by_label("The sentence that should hold")).to_have_value("Towels are blue.")

    gym.decide(conflict, "keep")
    await expect(card(page, "no longer waits")).to_contain_text("Towels are blue.")
    await button(page, "Use as a new requirement").click()
    await expect(page.get_by_role("dialog").get_by_role("textbox")).to_have_value("Towels are blue.")


async def test_a_dropped_file_is_a_brief_and_a_bad_one_is_refused_with_its_cause(server, page):
    gym = server.project()
    await visit(page, gym)
    drop = """([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }"""

    await page.evaluate(drop, ["brief.pdf", "%PDF-1.7 and nothing else"])
    await button(page, "Send").click()
    await expect(page.get_by_role("alert")).to_contain_text("brief.pdf")
    await button(page, "Remove").click()
    await page.evaluate(drop, ["brief.md", GYM[0]])
    await button(page, "Send").click()

    await shows(page, "The PRD is ready to be designed")
    assert list(gym.texts.values()) == [GYM[0]]


async def test_a_module_map_with_a_cycle_stays_in_the_form_and_a_removed_module_shows_in_red(server, page):
    gym = server.project("## Classes", GYM[0], "## Invoices", "Accountants can void an invoice.", GYM[3])
    gym.accept()
    story = gym.story_of(gym.requirement("invoice")["id"])
    (invoices,) = story["module_ids"]
    await visit(page, gym, "architecture/edit")
    await button(page, "Platform").click()
    await page.get_by_label("Name").fill("Base")
    await page.get_by_label("Depends on").select_option(invoices)

    await button(page, "Save").click()
    await expect(page.get_by_role("alert")).to_contain_text("cycle")
    await button(page, invoices).click()
    await button(page, "Remove the module").click()
    theirs = [module | {"stack": "Go"} for module in gym.get("/module-map")["modules"]]
    gym.run("PUT", "/module-map", modules=[*theirs, {"name": "Audit", "depends_on": ["Platform"]}])
    await button(page, "Go on with mine").click()
    await button(page, "Save").click()

    await expect(page.locator(".graph svg")).to_contain_text("Base")
    saved = {module["name"]: module for module in gym.get("/module-map")["modules"]}
    assert (saved["Audit"]["depends_on"], saved["Base"]["stack"], invoices in saved) == (["Base"], "Go", False)
    await page.locator(".wrong").get_by_role("link", name=story["id"]).click()
    await button(page, "Assign modules").click()
    await page.get_by_label("Modules").select_option("Base")
    await button(page, "Save").click()
    await expect(button(page, "Save")).to_have_count(0)
    await button(page, "Move to Ready").click()
    await expect(button(page, "Move to In progress")).to_be_visible()
    assert gym.get(f"/stories/{story['id']}")["module_ids"] == ["Base"]


async def test_what_is_not_ready_for_a_step_is_said_in_the_dashboards_own_words(server, page):
    gym = server.project()
    await visit(page, gym, "settings")
    await expect(page.get_by_role("main").get_by_role("button")).to_have_text(["Change the engine", "Abandon"])
    await visit(page, gym, "architecture/edit")
    await shows(page, "There is no design yet")

    gym.say(GYM[0])
    gym.accept()
    await button(page, "+ Add a module").click()
    await button(page, "Unnamed").click()
    await button(page, "Save").click()

    await expect(page.get_by_role("alert")).to_contain_text("A module has no name")
    await expect(page.get_by_label("Name")).to_have_value("")
