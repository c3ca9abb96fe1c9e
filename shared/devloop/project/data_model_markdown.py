"""Entities and conventions as Markdown, for a context package and for a change's design."""

from devloop.contracts.base import Language
from devloop.contracts.design import Conventions, EntityDefinition
from devloop.contracts.design_views import EntityDiff
from devloop.project.markdown import code, fenced, inline

_WORDS = {
    "owned": ("{} (owned by {})", "{}（所属模块：{}）"),
    "added": ("{} is new", "{}（新增）"),
    "changed": ("{} has changed", "{}（有修改）"),
    "removed": ("{} is removed", "{}（已删除）"),
    "now": ("Now: {}", "现在：{}"),
    "dropped": ("No longer: {}", "不再是：{}"),
    "fields": ("Fields:", "字段："),
    "states": ("States:", "状态："),
    "rules": ("Rules:", "规则："),
    "setup_command": ("Set up:", "安装："),
    "run_command": ("Run:", "运行："),
    "test_command": ("Test:", "测试："),
    "layout": ("Layout:", "目录结构："),
    "api": ("API:", "接口约定："),
}


def entity_markdown(language: Language, entity: EntityDefinition) -> str:
    name = inline(entity.name)
    title = _say(language, "owned", name, inline(entity.module)) if entity.module else name
    lists = {
        "fields": [f"{code(f'{field.name}: {field.type}')} {inline(field.note)}" for field in entity.fields],
        "states": [f"{code(step.source)} → {code(step.target)}: {inline(step.trigger)}" for step in entity.transitions],
        "rules": [inline(rule) for rule in entity.rules],
    }
    listed = (f"{_say(language, label)}\n{_bullets(lines)}" for label, lines in lists.items() if lines)
    return _blocks(f"### {title}", inline(entity.purpose), *listed)


def diff_markdown(language: Language, diff: EntityDiff) -> str:
    lines = [_say(language, "now", code(line)) for line in diff.added]
    lines += [_say(language, "dropped", code(line)) for line in diff.dropped]
    return _blocks(f"### {_say(language, diff.change, inline(diff.name))}", _bullets(lines))


def conventions_markdown(language: Language, conventions: Conventions, before: Conventions | None = None) -> str:
    """With `before`, only the parts that differ. Paths and examples are fenced, so they need no escapes."""
    blocks = []
    for name, value in conventions:
        if value and (before is None or value != getattr(before, name)):
            text = value if isinstance(value, str) else "\n".join(value)
            shown = f" {code(text)}" if isinstance(value, str) and "\n" not in text else f"\n{fenced(text)}"
            blocks.append(_say(language, name) + shown)
    return _blocks(*blocks)


def _say(language: Language, key: str, *values: str) -> str:
    return _WORDS[key][language == "zh"].format(*values)


def _bullets(lines: list[str]) -> str:
    return "\n".join(f"- {line}".rstrip() for line in lines)


def _blocks(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))
