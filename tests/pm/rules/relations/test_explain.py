import pytest


@pytest.mark.parametrize(
    ("old", "new", "wording"),
    [
        (
            "Refund within 7 days, admins only, audited",
            "Change the refund window to 14 days",
            "Refund within 14 days, admins only, audited",
        ),
        ("邀请链接 3 天有效，仅限本人使用。", "邀请链接有效期改成十天。", "邀请链接 十天有效，仅限本人使用。"),
        (
            "Lock for 15 minutes after 5 failures.",
            "Change the lock from 15 minutes to 1 hour.",
            "Lock for 1 hour after 5 failures.",
        ),
        (
            "The front end uses Vue 3, and data is in MySQL.",
            "Switch from Vue to Svelte.",
            "The front end uses Svelte, and data is in MySQL.",
        ),
        ("Quotes are valid for 14 days.", "Quotes are valid for 7 days.", ""),
        ("Refund within 7 days, audited", "Refund within 14 days by cheque", ""),
    ],
)
def test_the_earlier_text_is_reworded_only_to_save_its_other_conditions(judge, old, new, wording):
    [conflict] = judge.feedback(new, old)
    assert conflict.wording == wording


def test_the_reason_names_both_amounts_in_the_projects_language(judge):
    [conflict] = judge.feedback("Quotes are valid for 7 days.", "Quotes are valid for 14 days.", language="zh")
    assert conflict.why == "新需求是“7 days”，现有需求是“14 days”。"


def test_dropping_sign_in_offers_to_make_it_optional_or_to_drop_one_kind(judge):
    email, oauth = "邮箱密码登录", "扩展:OAuth 登录"
    [conflict] = judge.feedback("砍掉登录,做成完全匿名", email, oauth, language="zh")
    ways = {(tuple(way.retires), way.text) for way in conflict.readings}
    assert ways == {((), "登录为可选项。"), ((email,), ""), ((oauth,), "")}


def test_making_a_feature_optional_retires_what_demands_it(judge):
    demand = "Users must sign in to order."
    [conflict] = judge.feedback("Drop sign-in", "Users can sign in with a passkey.", demand)
    assert (conflict.readings[0].retires, conflict.readings[0].text) == ([demand], "Sign-in is optional.")


def test_a_false_alarm_can_be_answered_by_keeping_both(judge):
    new = "The search page loads within 1 second."
    [conflict] = judge.feedback(new, "Pages load within 3 seconds.")
    assert [(way.retires, way.text) for way in conflict.readings] == [([], new)]
