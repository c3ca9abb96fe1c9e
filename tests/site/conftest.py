from pathlib import Path

import pytest

from tests.support.browser import browser, new_page  # noqa: F401

EXAMPLES = Path(__file__).parents[2] / "examples"


def from_example(server, name):
    project = server.project()
    assert project.upload(name, (EXAMPLES / name).read_bytes())["ok"]
    return project


@pytest.fixture(scope="session")
def clinic(server):
    return from_example(server, "clinic-booking.md")


@pytest.fixture(scope="session")
def groupbuy(server):
    return from_example(server, "community-groupbuy.zh.md")


@pytest.fixture(scope="session")
def revised(server):
    """The clinic after one revision of each kind, with two open conflicts."""
    project = from_example(server, "clinic-booking.md")
    wanted = ("48 hours", "export their", "Refund", "Insurance", "Video", "free slots", "block a day")
    ids = project.ids = {words: project.requirement(words)["id"] for words in wanted}
    project.story = project.story_of(ids["free slots"])["id"]
    project.edit(ids["48 hours"], text="The system sends a reminder 36 hours before each appointment.")
    project.remove(ids["export their"])
    project.edit(ids["Refund"], kind="constraint", priority="must")
    project.remove(ids["Insurance"])
    project.say("Patients can book video consultations.")
    project.edit(project.story, title="Find an opening")
    project.remove("P-02")
    project.conflicts = [
        project.say(text, origin="sam")["intervention"]["id"]
        for text in ("Doctors cannot block a day for leave.", "The service must be available 99.5% of the time.")
    ]
    assert project.rev == 8
    return project


@pytest.fixture(scope="session")
def long(server):
    """Its first feature continues on a further page, and it has too many features for an open menu."""
    project = server.project()
    lines = ["# Depot", "## Parcels", *(f"- A clerk can view a parcel of type K{number}." for number in range(60))]
    for thing in "van bay route seal dock pallet crate label scale gate shift badge invoice tariff drone".split():  # noqa: SIM905
        lines += [f"## {thing.capitalize()} management", f"- A clerk can add a {thing}."]
    assert project.upload("depot.md", "\n".join(lines))["ok"]
    return project


@pytest.fixture
async def page(browser):  # noqa: F811
    async with new_page(browser) as opened:
        yield opened


@pytest.fixture
def visit(page):
    """Opens a page of a project's site from its folder, or over HTTP."""

    async def go(project, path, over="file"):
        await page.set_extra_http_headers(project.headers)
        served = f"{project.server.url}/api/devloop/projects/{project.pid}"
        await page.goto(f"{project.folder.as_uri() if over == 'file' else served}/prd/{path}")

    return go


@pytest.fixture(params=["file", "http"])
def over(request):
    return request.param
