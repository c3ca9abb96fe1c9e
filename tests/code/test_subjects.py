import pytest

from devloop_indexer.linked.subjects import subject_of


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("Customers can cancel an order within 2 hours.", "order"),
        ("Patients can search for free slots by clinic.", "slots"),
        ("As a clerk, I want to void an invoice, so that totals are right.", "invoice"),
        ("Lock an account after 5 failed logins.", "account"),
        ("Passwords must be hashed.", "Passwords"),
        ("用户可以取消订单，并收到通知。", "订单"),
        ("", ""),
    ],
)
def test_files_are_sought_by_what_is_acted_on_and_not_by_who_acts(text, subject):
    assert subject_of(text) == subject
