"""What the file and the request say."""

import re
from dataclasses import replace

from devloop.contracts.design import Adr
from devloop.contracts.fields import ProjectKey
from devloop.project.actions import follow_adrs
from devloop.project.design import Design
from devloop.project.prd import Prd
from devloop.project.state import Project
from devloop_architect.pull_requests.wording import request_for

LOUD = "Ask @all, it fixes #12 and GH-3 [skip ci]\n/merge\n<img src=x> closes https://git.example/a/b/issues/4"


def request(text, language):
    fields = dict.fromkeys(("title", "context", "decision"), text)
    adr = Adr(id="ADR-001", rev=1, requirement_ids=(), slug="0001-db", consequences="", **fields)
    project = Project(
        ProjectKey("acme", "shop"), design=Design(prd=replace(Prd(), language=language), adrs={adr.id: adr})
    )
    follow_adrs(project.work, [adr])
    return request_for(project, project.work.actions["A-001"].model_copy(update={"decided_by": text}))


def test_a_request_mentions_nobody_closes_nothing_and_runs_nothing():
    proposal, file = request(LOUD, "en")
    for text in (proposal.title, proposal.body, file.commit_message):
        assert not re.search(r"@all|#12|GH-3|\[skip|issues/4|^/merge", text, re.MULTILINE)
    assert proposal.title.replace("\u200b", "") == f"ADR-001: {' '.join(LOUD.split())}"


def test_a_long_decision_fits_every_forges_limits_and_is_whole_in_the_file():
    proposal, file = request("@a " * 1000, "en")
    assert len(proposal.title) <= 255
    assert ("@a " * 1000).strip() in file.text


def test_a_chinese_project_gets_chinese_headings_and_no_empty_section():
    proposal, file = request("使用 PostgreSQL", "zh")
    assert re.findall("^#.*", file.text, re.MULTILINE) == ["# ADR-001：使用 PostgreSQL", "## 背景", "## 决策"]
    assert "批准为项目 shop 发起此请求" in proposal.body
