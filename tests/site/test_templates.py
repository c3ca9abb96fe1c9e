"""Our templates are compiled to direct calls, and must still mean what Jinja's own compiler makes of them."""

import random

import pytest
from jinja2 import Environment
from markupsafe import Markup

from devloop.site.shell import templates

SOURCE = """
{% macro cell(text, look="plain", most=2) %}<td class="{{ look }}">{{ text }}{{ most }}</td>{% endmacro %}
{% macro boxed(title) %}<div title="{{ title }}">{{ caller() }}</div>{% endmacro %}
{% for value in values %}
{{ cell(value) }}{{ cell(value, most=value) }}{{ cell(*[value, value]) }}{{ cell(1, **{"look": value}) }}
{% call boxed(value) %}<b>{{ value }}</b>{% endcall %}{{ "<" ~ cell(value) ~ value }}{{ value if loop.first }}
{% endfor %}
"""


def test_any_value_is_shown_as_jinja_shows_it():
    chance = random.Random(1)
    texts = ["".join(chance.choices("a 字&<>\"'", k=chance.randrange(4))) for _ in range(300)]
    values = [*texts, 7, None, ["<"], Markup("<i>")]
    usual = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(SOURCE)
    assert templates("devloop.site").from_string(SOURCE).render(values=values) == usual.render(values=values)


@pytest.mark.parametrize("call", ["cell(1, 2)", "cell(1, other=2)"])
def test_a_macro_refuses_an_argument_that_it_does_not_have(call):
    template = templates("devloop.site").from_string("{% macro cell(text) %}{% endmacro %}{{ " + call + " }}")
    with pytest.raises(TypeError):
        template.render()
