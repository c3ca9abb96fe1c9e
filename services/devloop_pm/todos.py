"""A run's todo list, and the words in which a run speaks to people."""

from typing import NamedTuple

from devloop.contracts.base import Language
from devloop.contracts.prd import Prd
from devloop.contracts.runs import TodoItem


class Todo(NamedTuple):
    id: str
    page: str | None
    en: str
    zh: str


TODOS = {
    "plan": Todo("step-001", "product/scope.html", "Split the brief into requirements", "拆分并归类需求"),
    "background": Todo("step-002", "product/background.html", "Write the background and goals", "撰写背景与目标"),
    "personas": Todo("step-003", "product/personas.html", "Describe the personas", "描述用户画像"),
    "glossary": Todo("step-004", "product/glossary.html", "Define the terms", "整理术语表"),
    "metrics": Todo("step-005", "product/success-metrics.html", "Set the success metrics", "确定成功指标"),
    "stories": Todo(
        "step-006", "feature/feature-tree.html", "Write stories for {features}", "为 {features}撰写用户故事"
    ),
    "flows": Todo("step-007", "flow/user-flows.html", "Draw the user flows", "绘制用户流程"),
    "views": Todo("step-008", None, "Sketch {views}", "绘制 {views}"),
    "validate": Todo("step-009", None, "Render and validate the site", "生成并校验站点"),
    "index": Todo("step-010", "assets/search-index.json", "Build the search index", "建立搜索索引"),
}
_NOUNS = {"feature": "个特性", "wireframe": "个原型", "requirement": "条需求", "story": "个用户故事", "page": "个页面"}


def count(language: Language, number: int, noun: str) -> str:
    if language == "zh":
        return f"{number:,} {_NOUNS[noun]}"
    return f"{number:,} {noun if number == 1 else {'story': 'stories'}.get(noun, f'{noun}s')}"


def first_todolist(language: Language) -> tuple[TodoItem, ...]:
    """The rest depends on the plan."""
    return (TodoItem(id=TODOS["plan"].id, description=getattr(TODOS["plan"], language)),)


def todolist(prd: Prd) -> tuple[TodoItem, ...]:
    counts = {
        "features": count(prd.language, len(prd.features), "feature"),
        "views": count(prd.language, len(prd.views), "wireframe"),
    }
    return tuple(
        TodoItem(
            id=todo.id,
            description=getattr(todo, prd.language).format(**counts),
            status="doing" if name == "plan" else "pending",
        )
        for name, todo in TODOS.items()
    )


def output_ref(step: str, prd: Prd) -> str | None:
    page = f"prototype/proto-{prd.views[0].slug}.html" if step == "views" and prd.views else TODOS[step].page
    return f"prd/{page}" if page else f"prd@rev{prd.rev}"


def change_summary(prd: Prd, pages: int) -> str:
    numbers = {
        "requirement": len(prd.requirements),
        "feature": len(prd.features),
        "story": len(prd.stories),
        "page": pages,
    }
    opening = {"en": "Created the PRD of {}", "zh": "创建「{}」的 PRD"}[prd.language].format(prd.title[:200])
    return " · ".join([opening, *(count(prd.language, number, noun) for noun, number in numbers.items())])


def default_question(language: Language) -> str:
    return {"en": "What should be built, and for whom?", "zh": "要做什么产品，给谁使用？"}[language]
