import pytest
from hypothesis import given
from hypothesis import strategies as st

CONTRADICTIONS = {
    "removal": ("Players can trade cards.", "Get rid of card trading."),
    "removal in Chinese": ("读者可以在线续借。", "续借功能不要了。"),
    "removal across languages": ("用户可以导出订单。", "Remove order export."),
    "put out of scope": ("Employees can chat with each other.", "~Chat"),
    "negation": ("Teachers can edit grades.", "Grades cannot be edited."),
    "negated operation": ("住户可以取消预约。", "住户不能取消预约。"),
    "broken prohibition": ("IP addresses must never be logged.", "Log the IP address of each voter."),
    "one item of a prohibition": ("Recruiters cannot see an age or photo.", "Show the photo to recruiters."),
    "broken prohibition in Chinese": ("课程视频禁止下载。", "支持下载课程视频。"),
    "amount": ("Quotes are valid for 14 days.", "Quotes expire after one week."),
    "keeping against deleting": ("Scans are retained for 90 days.", "Purge scans after a year."),
    "keeping against a deadline to delete": ("Scans are kept for 7 years.", "Delete scans within 24 hours."),
    "frequency": ("库存每小时同步一次。", "库存需要实时同步。"),
    "limit lifted": ("A recipe has at most 30 ingredients.", "Remove the ingredient limit."),
    "limit imposed": ("积分永久有效。", "积分一年后过期。"),
    "floor above the ceiling": ("Titles are at most 20 characters.", "Titles are at least 30 characters."),
    "only against another role": ("Only chefs can void a bill.", "Waiters can void bills too."),
    "only against everyone": ("任何人都可以创建课程。", "仅教师可以创建课程。"),
    "only in a fragment": ("Void a bill within an hour, managers only, audited.", "Cashiers can void a bill."),
    "guests against signing in": ("Readers must log in to comment.", "Visitors can comment."),
    "step waived": ("Leave must be approved by a manager.", "Staff can take leave without approval."),
    "technology": ("Events are published to Kafka.", "Swap Kafka for RabbitMQ."),
    "version": ("前端采用 React 18。", "前端升级到 React 19。"),
    "sole option": ("仅支持微信支付。", "增加支付宝支付。"),
    "required against optional": ("Applicants must enter a postcode.", "The postcode is optional."),
    "automatic against manual": ("Jobs are assigned manually.", "Assign jobs automatically."),
    "public against private": ("考试成绩公开。", "考试成绩应当保密。"),
    "default": ("The default theme is light.", "Dark mode should be the default."),
    "sort order": ("Courses are sorted by start date.", "Sort courses by popularity."),
    "sort order of one list": ("I want to sort the loan list by date.", "I want to sort the loan list by title."),
    "permit as a verb": ("The basic plan permits 2 seats.", "The basic plan permits 5 seats."),
    "a permit's own limit": ("A parking permit is valid for 30 days.", "A parking permit is valid for 90 days."),
    "an annual thing's own limit": ("The annual report is kept for 90 days.", "Keep the annual report for 2 years."),
    "how often": ("Send a weekly digest to members.", "Send a daily digest to members."),
    "sequence": ("Tenants pay before the visit.", "Tenants pay after the visit."),
    "replacement": ("Members check in with a QR code.", "Use wristbands for check-in instead of QR codes."),
    "replacement in Chinese": ("运费按重量计算。", "运费改按体积计算。"),
}

COMPANIONS = {
    "removing as a feature": ("Teachers can pin posts.", "Teachers can remove posts."),
    "a ban on removing": ("Teachers can pin posts.", "Teachers cannot remove posts."),
    "cancelling as a feature": ("用户可以收藏店铺。", "取消收藏"),
    "another subject's limit": ("Hosts can upload 30 photos.", "Hosts can upload 3 videos."),
    "another plan's limit": ("普通会员每月可下载 10 份文档。", "高级会员每月可下载 100 份文档。"),
    "another token's lifetime": ("Access tokens expire after 15 minutes.", "Refresh tokens expire after 30 days."),
    "floor below the ceiling": ("Names are at least 2 characters.", "Names are at most 64 characters."),
    "another identifier": ("Feature 12 must load within 2 s.", "Feature 13 must load within 3 s."),
    "another report's lifetime": (
        "The annual report is kept for 90 days.",
        "The quarterly report is kept for 30 days.",
    ),
    "another list's order": (
        "As a clerk, I want to sort the library warranty list by date.",
        "As a clerk, I want to sort the library complaint list by title.",
    ),
    "keeping beside a time to act": (
        "Patients can cancel an appointment within 2 hours.",
        "Appointment records are kept for 7 years.",
    ),
    "keeping beside a deadline": ("Cancel a booking within 2 hours.", "Booking records are kept for 7 years."),
    "keeping beside a deadline in Chinese": ("预约记录保存 7 年。", "预约须在 2 小时内取消。"),
    "deleting beside a deadline": ("Complaints are deleted after 5 years.", "Answer complaints within 2 days."),
    "a cache beside a database": ("Use MySQL for storage.", "Use Redis for caching."),
    "another way in": ("Members sign in with Apple.", "Members can also sign in with Facebook."),
    "a ban on other people": ("Teachers can edit grades.", "Students cannot edit grades."),
    "a ban at another time": (
        "Buyers can edit the address before dispatch.",
        "Buyers cannot edit the address after dispatch.",
    ),
    "another act on a restricted thing": ("Only the treasurer can issue refunds.", "Volunteers can view refunds."),
    "a describing not": ("Admins approve campaigns.", "Campaigns that are not approved are archived."),
    "removal of another format": ("Reports are exported as CSV.", "Drop the PDF export."),
}


@pytest.mark.parametrize(("old", "new"), CONTRADICTIONS.values(), ids=CONTRADICTIONS)
def test_a_contradiction_is_a_conflict(judge, old, new):
    assert judge.verdicts(new, old) == {"conflict": {old}}


@pytest.mark.parametrize(("old", "new"), COMPANIONS.values(), ids=COMPANIONS)
def test_requirements_that_can_both_hold_are_left_alone(judge, old, new):
    assert judge.verdicts(new, old) == {}


def test_a_removal_names_every_requirement_for_the_feature_and_no_other(judge):
    forum = "Students can post in the forum.", "Teachers can pin threads in the forum."
    assert judge.verdicts("Remove the forum.", *forum, "Students can post a review.") == {"conflict": set(forum)}


def test_a_change_concerns_the_closest_requirement_only(judge):
    urgent, routine = (
        "Urgent repairs are acknowledged within 4 hours.",
        "Routine repairs are acknowledged within 2 days.",
    )
    assert judge.verdicts("Acknowledge urgent repairs within an hour.", urgent, routine) == {"conflict": {urgent}}


@pytest.mark.parametrize(
    "texts",
    [
        ("Pages load within 3 seconds.", "The search page loads within 1 second."),
        ("Orders over $100 get 5% off.", "Orders over $500 get 10% off."),
        ("Hide completed tasks", "Show completed tasks"),
        ("Users can edit a task.", "Users cannot edit a completed task."),
        ("A judge cannot score their own entry.", "Judges can score up to 20 entries."),
        ("The shelf lists all folders.", "Cannot contain other folders."),
        ("Stop the timer", "Start the timer"),
        ("Data is stored in PostgreSQL.", "Tests use SQLite."),
        ("支付成功后，订单状态改为已支付。", "发货后订单状态改为已发货。"),
    ],
)
def test_a_brief_may_state_a_rule_beside_its_exception(judge, texts):
    assert judge.brief(*texts) == []


@pytest.mark.parametrize(
    "texts",
    [
        ("Drafts are kept for 30 days.", "Delete drafts after a week."),
        ("Only admins can export members.", "Anyone can export members."),
        ("The database is MySQL.", "Use MongoDB as the database."),
        ("Users can share playlists.", "~Playlist sharing"),
        ("Users can sign in with email.", "No sign-in."),
        ("Users must sign in to comment.", "Guests can comment without signing in."),
        ("Only admins can export members.", "Guides can export members."),
        ("登录会话 7 天有效。", "会话有效期改成 30 天。"),
        ("支持手机号登录。", "砍掉登录。"),
    ],
)
def test_a_contradiction_in_other_words_inside_a_brief_is_a_doubt(judge, texts):
    assert [(found.relation, found.earlier) for found in judge.brief(*texts)] == [("doubt", [texts[0]])]


@pytest.mark.parametrize(
    "texts",
    [
        ("Users can share playlists.", "Users must not share playlists."),
        ("Drafts are kept for 30 days.", "Drafts are kept for a week."),
        ("会话 7 天有效。", "会话有效期为 30 天。"),
        ("住户可以取消预约。", "住户不能取消预约。"),
    ],
)
def test_the_same_words_but_for_an_amount_or_a_negation_are_a_conflict(judge, texts):
    assert [(found.relation, found.earlier) for found in judge.brief(*texts)] == [("conflict", [texts[0]])]


WORDS = (
    "only not can drop remove instead of to from and or , . if 5 s a one day orders admins MySQL React free limit the"
)
HAN_WORDS = "不 只有 可以 改成 后 取消 登录 三十 天 的 了 ， 、 无需 默认 排序 自动"
JUMBLES = st.lists(st.sampled_from([*WORDS.split(), *HAN_WORDS.split()]), max_size=9).map(" ".join)


@given(st.lists(JUMBLES | JUMBLES.map("~".__add__) | st.text(max_size=20), min_size=2, max_size=6, unique=True))
def test_any_words_get_a_well_formed_answer(judge, texts):
    for found in judge.feedback(*texts):
        assert found.why
        assert set(found.earlier) <= set(texts[1:])
        assert all(set(way.retires) <= set(found.earlier) for way in found.readings)


def test_a_huge_text_is_read_only_so_far(judge):
    huge = "Only admins can export 5 reports and " * 27_000
    assert "duplicate" not in judge.verdicts(huge + "orders.", huge + "invoices.")
