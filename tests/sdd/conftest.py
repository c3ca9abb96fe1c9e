import pytest

from tests.site.conftest import browser, from_example, over, page  # noqa: F401


@pytest.fixture(scope="package")
def clinic(server):
    """Designed, built, and then revised: a unit is edited, one has changed, one is removed and one has failed."""
    project = from_example(server, "clinic-booking.md")
    assert project.accept()["ok"]
    project.pass_all_units()
    project.reminder, project.export = project.unit_of("48 hours"), project.unit_of("export their")
    project.edited = project.unit_of("block a day")
    note = {"contract_hash": project.edited["contract_hash"], "notes": "Leave is in whole days."}
    project.run("PATCH", f"/units/{project.edited['id']}", **note)
    project.edit(project.requirement("48 hours")["id"], text="The system sends a reminder 36 hours before a visit.")
    project.settled()
    project.remove(project.requirement("export their")["id"])
    project.settled()
    project.report(project.unit_of("Refund"), "failed", detail="The refund is paid twice.")
    assert project.accept()["design_rev"] == 4
    return project


@pytest.fixture(scope="package")
def groupbuy(server):
    project = from_example(server, "community-groupbuy.zh.md")
    assert project.accept(ddd=True)["ok"]
    return project


@pytest.fixture
def visit(page):  # noqa: F811
    """Opens a page of a project's design from its folder, or over HTTP."""

    async def go(project, path, via="file"):
        await page.set_extra_http_headers(project.headers)
        served = f"{project.server.url}/api/devloop/projects/{project.pid}"
        await page.goto(f"{project.folder.as_uri() if via == 'file' else served}/sdd/{path}")

    return go
