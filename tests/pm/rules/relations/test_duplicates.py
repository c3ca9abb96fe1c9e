import pytest


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The map must open within 3 seconds.", "The map must open within 3000 ms."),
        ("Quotes are valid for 14 days.", "Quotes are valid for two weeks."),
        ("Hosts can upload up to 30 photos.", "Hosts may upload a maximum of thirty pictures."),
        ("Editors can schedule articles.", "Allow editors to schedule articles."),
        ("Drafts are saved automatically.", "Drafts are automatically saved."),
        ("Only admins can archive projects.", "Projects can be archived only by administrators."),
        ("Only shift managers can void kitchen bills.", "Kitchen bills can be voided only by shift managers."),
        ("Only cashiers can void bills.", "Voiding bills is restricted to cashiers."),
        ("只有店长可以作废账单。", "账单只能由店长作废。"),
        ("退租需提前 30 天申请。", "退租须提前三十天申请"),
        ("只有管理员可以删除书评。", "仅管理员能删除书评"),
    ],
)
def test_a_rewording_is_a_duplicate(judge, old, new):
    assert judge.verdicts(new, old) == {"duplicate": {old}}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Users can withdraw a bid.", "Users can withdraw a bid and give a reason."),
        ("Users can verify an address.", "Users must verify an address."),
        ("Managers can message waiters.", "Waiters can message managers."),
        ("Admins can message users.", "Users can message admins."),
        ("Editors can comment on a post.", "A comment can be posted by editors."),
        ("Cashiers can void bills.", "Bills can be voided only by cashiers."),
        ("Receipts should be signed.", "Receipts must be signed."),
        ("Guests can search by author.", "Guests can search for an author."),
        ("Authors can search books.", "Books can be searched by author."),
        ("Convert PDF to Word.", "Convert Word to PDF."),
        ("Users can comment on a post.", "Users can post a comment."),
        ("Export as CSV and PDF.", "Export as CSV or PDF."),
        ("A bid must be > 5.", "A bid must be >= 5."),
        ("Reply within 3 days.", "Reply within 3 business days."),
        ("Admins can view logs.", "Admins can view system logs."),
        ("Users can view orders.", "Users can view their orders."),
        ("Serve GET /user.", "Serve GET /users."),
        ("Target version 3.1.", "Target version 3.10."),
        ("Users can export report 17.", "Users can export report 18."),
        ("老师可以评价学生。", "学生可以评价老师。"),
        ("~Gift cards", "Gift cards"),
    ],
)
def test_any_detail_of_its_own_keeps_a_requirement(judge, old, new):
    assert "duplicate" not in judge.verdicts(new, old)


def test_a_permit_is_a_thing_of_its_own(judge):
    assert "duplicate" not in judge.verdicts("Clerks can print the export permit.", "Clerks can print the export.")
