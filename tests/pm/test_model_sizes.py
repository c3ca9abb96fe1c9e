import pytest

from devloop_pm.model.sizes import is_size, unkept_counts


@pytest.mark.parametrize(
    ("said", "kept", "lost"),
    [
        ("We have 22 families and three small vans.", "It serves 22 households.", ["three small vans"]),
        ("There are 1,200 members.", "The club has 1200 of them.", []),
        ("At most 6 loaves.", "At most 8 loaves fit an order.", []),
        ("By ten the buns are gone, as they were in 1998 when 2 hours passed.", "", []),
        ("我们有22户家庭和300多个会员。", "服务22户家庭。", ["300多个会员"]),
    ],
)
def test_a_count_is_lost_unless_it_is_kept_or_corrected(said, kept, lost):
    assert unkept_counts(said, [kept]) == lost


def test_a_count_in_an_anecdote_is_no_size():
    assert is_size("We run 3 vans, and each needs a route.", None)
    assert is_size("我们现在有3辆车。", "note")
    assert not is_size("I drank 3 coffees.", "note")
