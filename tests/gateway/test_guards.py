import pytest

from tests.support.devloop import Project


@pytest.mark.parametrize("path", ["/projects", "/no-such-route"])
@pytest.mark.parametrize(
    "headers",
    [{"Host": "shop.example"}, {"Host": "localhost.example"}, {"Origin": "https://shop.example"}, {"Origin": "null"}],
)
def test_a_page_from_elsewhere_reaches_nothing(server, path, headers):
    assert server.http.get(path, headers=headers).status_code == 403


def test_the_servers_own_pages_may_call_it(server):
    assert server.http.get("/projects", headers={"Origin": server.url}).status_code == 200


@pytest.mark.parametrize(
    "path", ["", "/requirements", "/prd/index.html", "/export", "/events", "/search?q=class", "/diff"]
)
def test_another_companys_project_is_not_found(server, path):
    project = server.project("Members can book a class.")

    assert Project(server, "c-other", project.pid).request("GET", path).status_code == 404


def test_pages_are_served_under_a_strict_policy(server):
    headers = server.project("Members can book a class.").request("GET", "/prd/index.html").headers

    assert "default-src 'none'" in headers["content-security-policy"]
    assert headers["cross-origin-resource-policy"] == "same-origin"
