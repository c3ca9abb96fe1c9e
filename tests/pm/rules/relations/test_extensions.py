import pytest


@pytest.mark.parametrize(
    ("excluded", "new"),
    [
        ("~Loyalty points", "Guests earn loyalty points for each stay."),
        ("~Meal plans and wearables are out of scope.", "Coaches can create meal plans."),
        ("~No mobile app in this release.", "Ship an Android app."),
        ("~无认证", "再加 GitHub OAuth 登录"),
        ("~取消短信登录", "支持短信验证码登录。"),
    ],
)
def test_asking_for_what_was_left_out_extends_it(judge, excluded, new):
    assert judge.verdicts(new, excluded) == {"extends": {excluded}}


def test_a_sibling_of_what_was_left_out_does_not_bring_it_back(judge):
    assert judge.verdicts("Ship an iOS app.", "~No Android app.") == {}


def test_a_prohibition_stays_one_though_it_was_filed_as_out_of_scope(judge):
    ban = "~Never record calls."
    assert judge.verdicts("Record calls for training.", ban) == {"conflict": {ban}}


def test_one_text_can_extend_one_entry_and_contradict_another(judge):
    excluded, export = "~本期不做登录", "用户可以导出清单。"
    assert judge.verdicts("增加微信登录，去掉导出", excluded, export) == {"extends": {excluded}, "conflict": {export}}
