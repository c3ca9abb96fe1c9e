"""With no model, an everyday remark becomes an exact edit, changes nothing, or is asked about."""

import random
from functools import cache

import pytest

from devloop.text.language import detect_language
from devloop.text.statements import split_statements
from devloop_pm.hearing import known
from devloop_pm.material import Brief
from devloop_pm.rules.edits.amounts import with_new_amount
from devloop_pm.rules.plan import plan
from tests.support.offline import OfflineProject

BRIEFS = {
    "en": """# Tool library
## Requirements
- A loan lasts 7 days.
- The workshop class size is at most 20 people.
- Members can book a workshop class.
- Members can cancel a workshop class.
- The librarian approves each purchase.
- Overdue reminders are sent by email.
- The late fee is $2 for each day.
- Members can rate a tool.
- The stock report is printed every Monday.
## Glossary
- Power tool: A tool with a motor.
## Open questions
- Do we lend ladders?
""",
    "zh": """# 工具借用
## 功能需求
- 每次借用期限为7天。
- 采购申请由馆员审批。
- 逾期提醒通过邮件发送。
- 会员可以给工具打分。
- 工具房每天晚上9点关门。
""",
}


@cache
def prd_in(language):
    project = OfflineProject()
    project.send(BRIEFS[language])
    return project.prd


def read(remark):
    language = detect_language(remark)
    return plan(Brief(remark, split_statements(remark), language, known=known(prd_in(language))))


def operations(remark):
    """Each edit with its target's words, and each new requirement."""
    drafted, prd = read(remark), prd_in(detect_language(remark))
    edits = [(edit.operation, prd.wordings.get(edit.target), edit.text or edit.priority) for edit in drafted.edits]
    return edits + [("add", None, new.text) for feature in drafted.features for new in feature.requirements]


@pytest.mark.parametrize(
    ("remark", "wording"),
    [
        ("Make it 10 days instead of 7", "A loan lasts 10 days."),
        ("Class size should go up to 25", "The workshop class size is at most 25 people."),
        ("A loan is too short. Make it two weeks.", "A loan lasts two weeks."),
        ("late fee 2 -> 3, thanks!", "The late fee is $3 for each day."),
        ("Purchases should be approved by the treasurer, not the librarian", "The treasurer approves each purchase."),
        ("send the overdue reminders by SMS instead", "Overdue reminders are sent by SMS."),
        ("move the stock report to Fridays please", "The stock report is printed every Friday."),
        ("R-001 should be 12 days", "A loan lasts 12 days."),
        ("借用期限改成10天吧", "每次借用期限为10天。"),
        ("采购以后改由馆长审批", "采购申请由馆长审批。"),
        ("逾期提醒改用短信", "逾期提醒通过短信发送。"),
        ("关门时间改到10点", "工具房每天晚上10点关门。"),
    ],
)
def test_a_detail_is_replaced_inside_its_requirement(remark, wording):
    assert [(operation, text) for operation, _, text in operations(remark)] == [("reword", wording)]


@pytest.mark.parametrize(
    ("remark", "expected"),
    [
        ("Members complain about the ratings, just drop them.", [("retire", "Members can rate a tool.", "unset")]),
        ("打分那个功能砍掉吧", [("retire", "会员可以给工具打分。", "unset")]),
        ("rating tools is only a nice to have", [("reprioritise", "Members can rate a tool.", "could")]),
        ("A power tool means anything with a plug", [("redefine", None, "anything with a plug")]),
        ("On ladders: yes, up to 3 metres", [("answer", None, "Do we lend ladders? On ladders: yes, up to 3 metres")]),
        (
            "Scrap the ratings, and make the late fee $5",
            [
                ("retire", "Members can rate a tool.", "unset"),
                ("reword", "The late fee is $2 for each day.", "The late fee is $5 for each day."),
            ],
        ),
        ("Members can donate a tool.", [("add", None, "Members can donate a tool.")]),
    ],
)
def test_a_remark_resolves_to_operations(remark, expected):
    assert operations(remark) == expected


@pytest.mark.parametrize(
    "remark",
    [
        "Thanks, this looks great!",
        "We thought about making loans 14 days but decided against it",
        "Don't remove the ratings, people love them",
        "好的，辛苦了",
    ],
)
def test_talk_changes_nothing(remark):
    drafted = read(remark)
    assert (operations(remark), drafted.guesses) == ([], {})


def test_thanks_is_not_asked_about():
    assert read("Thanks, this looks great!").questions == []


@pytest.mark.parametrize("remark", ["Same for admins", "The late fee should go up by $1", "the class thing is wrong"])
def test_what_is_unclear_is_asked_about(remark):
    assert (operations(remark), bool(read(remark).questions)) == ([], True)


def test_a_new_amount_leaves_every_other_character_as_it_was():
    dice = random.Random(16)
    for _ in range(200):
        old, new, other = dice.sample(range(2, 900), 3)
        unit = dice.choice([" days", " MB", "%", " minutes", "天", "元"])
        before, after = dice.choice([("Keep at most ", " for each of them."), ("每单上限为", "，不含税。")])
        tail = dice.choice(["", f" Only {other} seats."])
        remark = dice.choice(["make it {new}{unit} instead of {old}", "{old} -> {new}", "从{old}{unit}改成{new}{unit}"])

        edited = with_new_amount(remark.format(old=old, new=new, unit=unit), f"{before}{old}{unit}{after}{tail}")

        assert edited.text == f"{before}{new}{unit}{after}{tail}"


def test_a_sentence_with_one_unclear_part_is_asked_about_whole():
    remark = "Make the late fee $5, and that other number needs changing"
    assert (operations(remark), bool(read(remark).questions)) == ([], True)


def test_a_near_copy_beside_an_edit_is_not_taken_for_its_reason():
    copy = "The stock report is printed every Friday."
    assert ("add", None, copy) in operations(f"Make the late fee $5. {copy}")


def test_a_plain_requirement_in_rare_words_is_not_asked_about():
    new = "A cousin can fax the stock report to head office."
    assert operations(new) == [("add", None, new)]
