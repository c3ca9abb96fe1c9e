"""What users of other tools report losing."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.author import amended, author, step_of
from tests.support.site_rules import site_faults
from tests.support.standin import CutShort, in_turn

THINGS = "invoice contract parcel ticket voucher report shift route budget survey".split()  # noqa: SIM905


def test_forty_requirements_keep_their_ids_and_text_when_one_is_added(server):
    verbs = ("create", "print", "archive", "share")
    project = server.project(*(f"Clerks can {verb} a {thing}." for thing in THINGS for verb in verbs))
    before = project.texts

    project.say("add CSV export")

    after = project.texts
    assert len(before) == 40
    assert after.items() >= before.items()
    assert [after[key] for key in after.keys() - before.keys()] == ["add CSV export"]


def test_cancelled_sms_sign_in_is_visibly_retired_after_the_decision(server):
    project = server.project("用户可以用密码登录。", "用户可以用短信验证码登录。", "用户可以修改头像。")
    sms = project.requirement("短信")

    conflict = project.say("取消短信登录")
    assert conflict["intervention"]["requirement_ids"] == [sms["id"]]
    project.decide(conflict, "replace")

    assert project.get(f"/requirements/{sms['id']}")["status"] == "removed"
    assert project.requirement("密码")["rev"] == 1
    assert not [story for story in project.items("/stories") if sms["id"] in story["requirement_ids"]]
    assert "已撤销" in project.page(f"feature/{sms['feature_id'].lower()}.html")
    assert project.items("/search", q="验证码 登录") == []


def test_one_changed_limit_touches_only_its_own_requirement_and_story(gym):
    lockout = gym.requirement("locked")["id"]
    story = gym.story_of(lockout)["id"]

    gym.decide(gym.say("Lock the account after 3 failed sign-in attempts."), "replace")

    changed = [one["id"] for path in ("/requirements", "/stories") for one in gym.items(path) if one["rev"] > 1]
    assert changed == [lockout, story]
    assert "3" in gym.texts[lockout]


def test_every_condition_reaches_the_story(gym):
    gym.say("Refund within 7 days, admins only, audited")

    criteria = " ".join(one["text"] for one in gym.story_of(gym.requirement("Refund")["id"])["criteria"]).lower()
    assert all(condition in criteria for condition in ("7 days", "admins only", "audited"))


def test_two_edits_from_one_revision_both_survive_or_the_second_is_told(gym):
    booking, lockout = gym.requirement("book a class")["id"], gym.requirement("locked")["id"]

    gym.edit(booking, text="Members can book a class online.", base_rev=1)
    gym.edit(lockout, text="An account is locked after 4 failed sign-in attempts.", base_rev=1)
    late = gym.request("PATCH", f"/requirements/{booking}", json={"text": "Members can book by phone.", "base_rev": 1})

    assert (late.status_code, "revision 2" in late.json()["detail"]) == (409, True)
    assert ("online" in gym.texts[booking], "4" in gym.texts[lockout]) == (True, True)


def test_twenty_posts_at_once_with_one_retried_give_twenty_requirements(server):
    project = server.project()
    posts = [(f"Clerks can {verb} a {thing}.", f"{verb}-{thing}") for thing in THINGS for verb in ("print", "share")]

    with ThreadPoolExecutor(21) as pool:
        results = list(pool.map(lambda post: project.say(post[0], call_id=post[1]), [*posts, posts[3]]))

    assert results[3] == results[20]
    assert sorted(project.texts.values()) == sorted(text for text, _ in posts)
    assert project.rev == 20


def test_a_bom_crlf_and_full_width_punctuation_change_nothing(server):
    project = server.project("用户可以新建订单,并填写备注。", "订单 15 分钟内未支付,自动取消。")
    before = project.items("/requirements")

    result = project.say("\ufeff用户可以新建订单，并填写备注。\r\n订单１５分钟内未支付，自动取消。\r\n")

    assert (result["outcome"], result["duplicates"]) == ("unchanged", [one["id"] for one in before])
    assert project.items("/requirements") == before


def test_features_with_nearly_the_same_chinese_name_get_pages_of_their_own(server):
    project = server.project(
        "## 客户邮件审核队列",
        "审核员可以查看待审核的邮件列表。",
        "## 客户短信审核队列",
        "审核员可以查看待审核的短信列表。",
    )

    assert len({one["feature_id"] for one in project.items("/requirements")}) == 2
    assert len(list((project.folder / "prd/feature").glob("f-*.html"))) == 2
    assert site_faults(project.folder / "prd") == []


@pytest.mark.parametrize(
    ("bad", "calls"),
    [(CutShort(), 4), ('{"features": [{"name": "No other field"}]}', 3)],
    ids=["cut short", "lacks fields"],
)
def test_a_broken_reply_is_retried_a_few_times_and_never_half_published(claude, bad, calls):
    project = claude.project()
    claude.model.respond = in_turn(bad, author)
    assert project.say("Members can book a class.")["outcome"] == "published"
    before = project.page("product/scope.html")
    claude.model.calls.clear()
    claude.model.respond = amended(change=lambda *_: bad)

    result = project.say("Members can rate a trainer.")

    assert (result["outcome"], result["prd_rev"], result["files_written"]) == ("failed", 1, [])
    assert sum(step_of(call) == "change" for call in claude.model.calls) == calls
    assert (len(project.texts), project.page("product/scope.html")) == (1, before)
