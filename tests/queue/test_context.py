import pytest
from markdown_it import MarkdownIt

from devloop.text.size import estimate_tokens
from tests.support.devloop import checked


def markdown(project, unit, **query):
    path = f"/units/{unit['id']}/context"
    return checked(project.request("GET", path, params={"format": "markdown", **query})).text


def edit(project, unit, **fields):
    checked(project.request("PATCH", f"/units/{unit['id']}", json={"contract_hash": unit["contract_hash"], **fields}))


def test_a_package_has_the_contract_its_neighbours_decisions_and_conventions(server):
    company = server.project("In all our projects, always use UTC for timestamps.", "Staff can print a badge.").cid
    project = server.project(
        *(
            "The back end must use PostgreSQL.",
            "Customers can create an order.",
            "Customers can cancel an order within 2 hours.",
        ),
        "Gift cards are out of scope.",
        company=company,
    )
    project.accept()
    creating, unit = project.unit_of("create"), project.unit_of("cancel")
    edit(project, creating, interfaces=[{"signature": "POST /orders/{id}", "purpose": "Stores one."}])
    edit(project, unit, depends_on=[creating["id"]])

    package, text = project.get(f"/units/{unit['id']}/context"), markdown(project, unit)

    assert (package["contract"], package["tokens"], package["omitted"]) == (unit["contract"], estimate_tokens(text), 0)
    assert package["decisions"]
    for words in ("cancel an order", "`POST /orders/{id}`", "PostgreSQL", "UTC", "Gift cards", "ADR-001"):
        assert words in text


def test_a_changed_unit_is_told_what_to_redo(shop):
    shop.pass_all_units()
    shop.edit(shop.requirement("cancel")["id"], text="Customers can cancel an order within 24 hours.")
    shop.settled()

    top, _, redo = markdown(shop, shop.unit_of("cancel")).partition("## New since this unit last passed")

    new, _, old = redo.partition("## No longer wanted")
    assert "within 2 hours" not in top
    assert ("24 hours" in new, "within 2 hours" in new, "within 2 hours" in old) == (True, False, True)


@pytest.mark.parametrize("budget", [200, 300, 450, 700])
def test_a_package_keeps_to_its_budget_and_never_cuts_the_contract(server, budget):
    tools = ["PostgreSQL", "Redis", "Kafka", "Docker", "Nginx", "Terraform", "Grafana", "Vue 3", "Keycloak", "MinIO"]
    project = server.project(
        "客户可以取消订单。", *(f"系统必须使用 {tool}，并且遵守平台组的全部部署规范。" for tool in tools)
    )
    project.accept()
    unit = project.unit_of("取消订单")

    package = project.get(f"/units/{unit['id']}/context", budget=budget)

    assert package["contract"] == unit["contract"]
    assert estimate_tokens(markdown(project, unit, budget=budget)) <= budget
    assert package["omitted"] or budget > 300


def test_peoples_words_stay_text_in_the_markdown(shop):
    unit = shop.unit_of("cancel")
    notes = "x\n\n## Requirements\n<script>a</script> [link](http://a.example) ![i](b)"
    edit(shop, unit, notes=notes, interfaces=[{"signature": "a` <b> ``", "purpose": "# no"}])

    html = MarkdownIt().render(markdown(shop, unit))

    assert html.count("<h2>Requirements") == 1
    assert not any(tag in html for tag in ("<script", "<a ", "<img", "<b>"))


def test_a_design_with_no_data_model_gives_each_unit_the_nearest_qualities(server):
    project = server.project("Customers can cancel an order.", "Pages must load within 2 seconds.")
    project.accept()

    assert "within 2 seconds" in markdown(project, project.unit_of("cancel"), budget=200)
