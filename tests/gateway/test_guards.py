import pytest

from devloop.contracts.code_queries import CodeAnswer, Fault
from devloop.project.errors import Problem
from devloop.project.repository import unpack
from devloop_gateway import problems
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


def test_on_loopback_a_caller_with_no_token_is_an_owner_of_the_company_that_they_name(server):
    named, plain = (server.http.get("/me", headers=one).json() for one in ({"X-Company-Id": "acme"}, {}))

    assert (named["company_id"], named["role"], plain["company_id"]) == ("acme", "owner", "default")


@pytest.mark.parametrize("headers", [{"Authorization": "Bearer mistyped"}, {"X-Forwarded-For": "127.0.0.1"}])
def test_on_loopback_a_wrong_token_or_a_proxy_does_not_make_an_owner(server, headers):
    assert server.http.get("/projects", headers=headers).status_code == 401


def test_an_unknown_route_is_a_problem_like_any_other(server):
    assert server.http.get("/no-such-route").json()["status"] == 404


def test_a_dead_cookie_is_dropped(server):
    response = server.http.get("/projects", headers={"Cookie": "theme=dark; devloop_token=stale"})

    assert response.status_code == 401
    assert "Max-Age=0" in response.headers["set-cookie"]


def test_pages_are_served_under_a_strict_policy(server):
    headers = server.project("Members can book a class.").request("GET", "/prd/index.html").headers

    assert "default-src 'none'" in headers["content-security-policy"]
    assert headers["cross-origin-resource-policy"] == "same-origin"


def test_a_repository_that_is_still_being_read_is_a_503_with_its_remedy():
    with pytest.raises(Problem) as raised:
        unpack(CodeAnswer(fault=Fault(kind="busy", cause="It is being read.", remedy="Ask again.")))

    problem = problems.describe(raised.value)

    assert (problem.status, problem.detail, problem.remedy) == (503, "It is being read.", "Ask again.")
