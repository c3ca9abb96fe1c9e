from tests.code.linked import hosting
from tests.gateway.conformance import check


def test_schemathesis_finds_no_failure_and_no_departure_from_the_document(tmp_path):
    with hosting(tmp_path) as server:
        departures, answers = check(server, examples=1, seed=1, thin=True)

        assert not departures, "\n\n".join(departures)
        assert "Traceback" not in server.process.log
    never_done = {name for name, statuses in answers.items() if min(statuses) >= 400}
    # There is no forge here to hold a pull request.
    assert never_done == {"open_pull_request"}
