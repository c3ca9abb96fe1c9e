"""Which words ask for a study. The cases are model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from devloop.contracts.events import HandoffAccepted
from devloop.project.design import Design
from devloop.project.prd import Prd
from devloop_architect.gate.reading import stance
from devloop_architect.gate.verdicts import verdict
from devloop_architect.survey import Survey

DDD = {
    "asks": (
        "Use DDD.",
        "Please apply domain-driven design to the order module.",
        "The back end must follow Domain Driven Design principles.",
        "Model the billing rules with DDD.",
        "Identify the bounded contexts.",
        "Model the domain first.",
        "DDD is required.",
        "Could you use DDD?",
        "Use DDD instead of plain CRUD.",
        "Use DDD, but no event sourcing.",
        "Do not use an ORM and use DDD.",
        "No microservices, DDD is mandatory.",
        "Don't forget to use DDD.",
        "Use hexagonal architecture, CQRS and DDD.",
        "Use DDD, since the rules could grow.",
        "We said no DDD. Now we want DDD.",
        "The architecture should be domain-driven.",
        "用 DDD 重构订单模块",
        "用户模块用 DDD。",
        "使用DDD实现多租户权限模块，支持角色、组织和审计事件",
        "后端采用领域驱动设计。",
        "请划分限界上下文。",
        "不要用微服务，但要用 DDD。",
        "别忘了用ＤＤＤ。",
        "需要做领域建模。",
    ),
    "refuses": (
        "Do not use DDD.",
        "Don’t use DDD",
        "No DDD, please.",
        "We do not need domain-driven design.",
        "There is no need to apply DDD here.",
        "DDD is overkill for this.",
        "DDD is out of scope.",
        "DDD must not be used.",
        "Use plain CRUD instead of DDD.",
        "Use CRUD, not DDD.",
        "Build it without DDD.",
        "Do not use microservices, CQRS or DDD.",
        "Never model the orders with DDD.",
        "Use DDD. On second thought, skip DDD.",
        "We no longer want DDD.",
        "DDD and design patterns are not needed.",
        "不要用 DDD",
        "不用搞DDD那一套",
        "不需要领域驱动设计。",
        "禁止使用DDD。",
        "DDD 就不用了。",
        "不要用微服务和 DDD。",
        "本期不做领域建模。",
    ),
    "doubts": (
        "Maybe DDD?",
        "Should we use DDD?",
        "We might use DDD.",
        "Use DDD if it helps.",
        "I don't think that we should use DDD.",
        "Not sure about domain-driven design.",
        "要不要用 DDD？",
        "可以考虑领域驱动设计。",
        "用 DDD 吗",
    ),
    "mentions": ("DDD", "Our old system was built with DDD.", "The team has read about DDD.", "团队了解 DDD。"),
    None: (
        "Each company can use a custom domain.",
        "Admins can block an email domain.",
        "Reports aggregate orders by entity.",
        "Dates use ddd, MMM D.",
        "See DDD-142.",
        "The code has a bounded context for billing.",
        "Use our domain model file.",
        "该产品面向医疗领域。",
        "按科室统计抗菌药物的 DDD 值。",
    ),
}
PATTERNS = {
    "asks": (
        "Choose suitable design patterns.",
        "Use design patterns where appropriate.",
        "Use DDD and design patterns.",
        "Use the strategy pattern for pricing.",
        "Use design patterns, but not the singleton pattern.",
        "Do not use DDD, but do select design patterns.",
        "用策略模式重构布局算法",
        "请选择合适的设计模式。",
        "用工厂模式封装支付渠道。",
    ),
    "refuses": (
        "no need for design patterns",
        "Avoid design patterns.",
        "Use neither DDD nor design patterns.",
        "Use DDD without design patterns.",
        "不需要设计模式",
        "别用任何设计模式。",
    ),
    "doubts": ("Perhaps some design patterns would help.", "是否需要设计模式？"),
    "mentions": (
        "Design patterns",
        "Quilters can choose a design pattern.",
        "Customers must choose a design pattern.",
        "学员在学设计模式。",
    ),
    None: (
        "Managers can choose a pricing strategy.",
        "Each factory uses a power adapter.",
        "Users can unlock the app with a pattern.",
        "Use a regex pattern to check the postcode.",
        "Detect unusual usage patterns.",
        "Do not use the singleton pattern.",
        "支持夜间模式。",
        "表单设计器需要设计模式和预览模式。",
        "长按按钮可使用工厂模式。",
        "采用代理模式销售，路由器使用桥接模式。",
        "管理员可以配置定价策略。",
    ),
}
CASES = [
    (method, text, expected)
    for method, table in (("ddd", DDD), ("patterns", PATTERNS))
    for expected, texts in table.items()
    for text in texts
]
NAMES = st.sampled_from(
    [("ddd", name) for name in ("DDD", "domain-driven design", "领域驱动设计")]
    + [("patterns", name) for name in ("design patterns", "设计模式")]
)
ASKING = st.sampled_from(["use {}", "apply {}", "adopt {}", "follow {}"])
ORDINARY = (
    "use apply no not maybe the a domain strategy factory adapter design model 使用 不要 领域 夜间模式 工厂 策略 , . ?"
)
PROSE = st.lists(st.sampled_from(ORDINARY.split()), max_size=20).map(" ".join).filter(lambda t: "model the" not in t)


@pytest.mark.parametrize(("method", "text", "expected"), CASES)
def test_words_are_read_as_a_person_means_them(method, text, expected):
    assert stance(text, method) == expected


@given(PROSE)
def test_ordinary_words_take_no_stance(text):
    assert (stance(text, "ddd"), stance(text, "patterns")) == (None, None)


@given(NAMES, ASKING, st.sampled_from(["Do not ", "Never ", "Please don't ", "We will not ", "No need to "]), PROSE)
def test_a_denied_request_is_a_refusal_whatever_came_before(named, asking, denial, prose):
    method, request = named[0], asking.format(named[1])

    assert stance(f"{prose}. {request}.", method) == "asks"
    assert stance(f"{prose}. {denial}{request}.", method) == "refuses"
    assert stance(f"{prose}. Maybe {request}.", method) == "doubts"


@given(st.sampled_from(CASES), st.sampled_from(CASES))
def test_the_later_word_wins(earlier, later):
    method, text, expected = later
    if expected in ("asks", "refuses"):
        assert stance(f"{earlier[1]}\n{text}", method) == expected


@given(st.sampled_from(CASES), st.sampled_from([str.upper, str.lower, lambda text: text.replace(" ", "  ")]))
def test_case_and_spacing_change_nothing(case, respelled):
    method, text, expected = case

    assert stance(respelled(text), method) == expected


@given(st.text(), st.text())
def test_any_text_before_a_refusal_leaves_it_one(before, further):
    assert stance(f"{before} DDD {further}\nDo not use DDD.", "ddd") == "refuses"


@given(st.lists(st.booleans() | st.sampled_from([case for case in CASES if case[0] == "ddd"]), min_size=1, max_size=8))
def test_over_many_runs_a_plain_word_decides_and_an_answer_is_never_asked_again(words):
    study, has_answer = None, False
    for word in words:
        is_flag, before = isinstance(word, bool), study
        said = {"methods": {"ddd": word}} if is_flag else {"instructions": word[1]}
        meant = ("asks" if word else "refuses") if is_flag else word[2]
        survey = Survey(Design(studies={"ddd": study} if study else {}), Prd())

        study = verdict("ddd", survey, HandoffAccepted(call_id="call-1", origin="tester", **said))

        if meant in ("asks", "refuses"):
            assert study.verdict == {"asks": "enabled", "refuses": "disabled"}[meant]
            has_answer = is_flag or (has_answer and study.verdict == before.verdict)
        elif meant is None or has_answer or (meant == "mentions" and before):
            assert study == before
        else:
            assert study.verdict == "ambiguous"
