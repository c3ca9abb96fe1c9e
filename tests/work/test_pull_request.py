from tests.support.gitea import OWNER, REVIEWER, GiteaRepository, running_gitea

OPTIONS = ("--json", "--pull-request", "--reviewer", REVIEWER, "--reviewer", "nobody", "--label", "agent")


def test_one_request_holds_the_product_and_work_after_its_merge_gets_the_next(shop):
    with running_gitea() as gitea:
        repo = GiteaRepository(gitea, default_branch="main", empty=True)
        repo.welcome(REVIEWER, "agent")
        url = f"{gitea.url}/{repo.path}"
        shop.git("remote", "add", "origin", url.replace("://", f"://{OWNER}:{gitea.token}@"))
        shop.git("push", "origin", "main")
        shop.environment |= {
            "DEVLOOP_FORGE_URL": url,
            "DEVLOOP_FORGE_KIND": "gitea",
            "DEVLOOP_FORGE_TOKEN": gitea.token,
        }

        summary = shop.work(*OPTIONS, code=1, DEVLOOP_FORGE_TOKEN="wrong")
        assert (shop.statuses, repo.requests) == (["passed"] * 3, [])
        assert "token is wrong" in summary["reasons"][0]

        opened = shop.work(*OPTIONS)["pull_request"]
        assert (opened["url"], opened["unknown_reviewers"]) == (f"{url}/pulls/1", ["nobody"])
        shop.project.post("/units/U-001/retry")
        shop.work(*OPTIONS, run="echo second > more.txt")

        (request,) = repo.requests
        assert (request["state"], request["reviewers"], request["labels"]) == ("open", [REVIEWER], ["agent"])
        assert (request["branch"], repo.text(shop.product, "more.txt")) == (shop.product, "second\n")
        assert repo.text("main", "U-001.txt") is None

        repo.set_state(1, "merged")
        assert shop.work(*OPTIONS)["pull_request"]["state"] == "merged"
        shop.project.post("/units/U-002/retry")
        shop.work(*OPTIONS, run="echo third > more.txt")

        _, later = repo.requests
        assert (later["state"], later["branch"]) == ("open", f"{shop.product}-2")
        assert [key for key in shop.project.units if key in later["body"]] == ["U-002"]
