"""What an executor does, over REST."""

from tests.support.devloop import checked


def claim(project, executor="ada", **fields):
    response = checked(project.request("POST", "/units/claim", json={"executor": executor, **fields}))
    return response.json() if response.status_code == 200 else None


def finish(project, claimed, status="passed", **fields):
    body = {"status": status, "contract_hash": claimed["unit"]["contract_hash"], "lease": claimed["lease"], **fields}
    return project.request("POST", f"/units/{claimed['unit']['id']}/status", json=body)


def beat(project, claimed):
    return project.request("POST", f"/units/{claimed['unit']['id']}/heartbeat", json={"lease": claimed["lease"]})
