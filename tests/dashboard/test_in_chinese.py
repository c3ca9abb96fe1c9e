"""A reader of Chinese meets no English error, no code of the API's and no JSON."""

import re

from playwright.async_api import expect

from tests.dashboard.driving import button, shows, visit
from tests.support.browser import new_page
from tests.support.devloop import eventually


async def test_ids_errors_and_the_timeline_are_for_a_reader_of_chinese(server, browser):
    gym = server.project("连续登录失败 5 次后锁定账号。", "后端使用 PostgreSQL。", pid="jian-shen-fang")
    gym.edit("S-001", criteria=["第六次登录被拒绝。"])
    gym.edit("R-001", text="连续登录失败 4 次后锁定账号。")
    gym.accept()
    gym.decide(gym.say("连续登录失败 3 次后锁定账号。"), "keep")
    gym.post("/actions/A-001/approve")
    eventually(lambda: gym.items("/actions")[0]["error"])

    async with new_page(browser, locale="zh-CN", requests_may_fail=True) as page:
        await visit(page, gym, "timeline")
        await shows(page, "收到答复")
        assert re.findall(r"user|@rev|keep|change ", await page.get_by_role("main").inner_text()) == []

        await visit(page, gym, "architecture")
        await expect(page.get_by_text("未能为 ADR-001 创建拉取请求。 本项目未设置代码仓库。")).to_be_visible()

        await visit(page, gym, "stories/S-001")
        await button(page, "确认").click()
        await expect(page.get_by_text("需复核")).to_have_count(0)
        await button(page, "编辑").click()
        await page.get_by_label("验收标准").fill(" ")
        await button(page, "保存").click()
        await expect(page.get_by_role("alert")).to_have_text("验收标准：至少需要 1 项。 请修改后重试。")

        answer = await page.goto(f"{server.url}/api/devloop/projects/{gym.pid}/prd/<u>.html")
        await expect(page.get_by_role("alert")).to_contain_text("PRD 中没有 <u>.html。")
        assert answer.status == 404

        await page.goto(f"{server.url}/#/?new=1")
        for name, proposed in (("Café 2", "cafe-2"), ("A区绿地", "a-qu-lv-di"), ("健身房", "jian-shen-fang-2")):
            await page.get_by_label("名称").fill(name)
            await expect(page.get_by_label("标识")).to_have_attribute("placeholder", proposed)
        await page.get_by_label("标识").fill(gym.pid)
        await button(page, "创建").click()
        await expect(page.get_by_role("alert")).to_contain_text("项目 jian-shen-fang 已存在。")
