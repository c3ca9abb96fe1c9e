from tests.work.checkout import CODE, UNITS

RESOLVE = "grep -v '^[<=>]' shared.txt > kept; mv kept shared.txt"


def test_the_persons_checkout_is_left_as_it_was_in_a_monorepo(shop):
    shop.commit({"apps/shop/main.py": "", "apps/other/main.py": ""})
    (shop.folder / "README.md").write_text("Staged")
    shop.git("add", "README.md")
    (shop.folder / "apps/shop/draft.py").write_text("Untracked")
    hook = shop.folder / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)

    def state():
        asked = (("status", "--porcelain", "--branch", "--ignored"), ("rev-parse", "HEAD"), ("worktree", "list"))
        return [shop.git(*one) for one in asked]

    before = state()
    said = shop.work(within="apps/shop", GIT_INDEX_FILE=str(shop.folder / ".git/index"))

    assert state() == before
    assert "uncommitted changes" in said
    assert {name for name in shop.files() if name.endswith(".txt")} == {f"apps/shop/{key}.txt" for key in UNITS}
    assert shop.text("README.md") == "A shop"


def test_an_agent_may_commit_by_itself_on_a_branch_of_its_own(shop):
    shop.work(run=f'git switch -c "mine-$DEVLOOP_UNIT"; {CODE}; git add .; git commit -m "By the agent"')

    assert shop.git("log", "--format=%s", shop.product).splitlines() == ["By the agent"] * 3 + ["By a person"]
    assert shop.git("rev-parse", shop.branch("U-003")) == shop.git("rev-parse", shop.product)


def test_units_that_ran_side_by_side_are_merged_and_verified_together(fork):
    both_began = 'touch "$SEEN/$DEVLOOP_UNIT"; until [ -e "$SEEN/U-001" -a -e "$SEEN/U-002" ]; do sleep 0.05; done'
    coder = f'if grep -q "^## Now: resolve"; then {RESOLVE}; else {both_began}; echo $DEVLOOP_UNIT >> shared.txt; fi'

    fork.work("--attempts", 1, run=coder, verify="sort shared.txt | xargs")

    assert sorted(fork.text("shared.txt").split()) == UNITS
    assert "U-001 U-002" in [unit["evidence"]["output"] for unit in fork.project.units.values()]


def test_a_conflict_between_others_dependencies_never_passes_with_markers(fork):
    fork.pass_elsewhere("U-001", {"shared.txt": "one\n"})
    fork.pass_elsewhere("U-002", {"shared.txt": "two\n"})

    said = fork.work("--attempts", 2, run=f"{CODE}; git add .; git commit -m Done", code=1)

    assert fork.project.units["U-003"]["detail"] == "Conflict markers are left in shared.txt."
    assert "U-002 is not in the product" in said
    assert fork.text("shared.txt") == "one"

    fork.project.post("/units/U-003/retry")
    fork.work(run=RESOLVE)

    assert fork.text("shared.txt").split() == ["one", "two"]


def test_a_dependency_is_fetched_from_the_remote_or_found_in_the_base(fork, tmp_path):
    fork.git("init", "--bare", tmp_path / "origin")
    fork.git("remote", "add", "origin", tmp_path / "origin")
    fork.pass_elsewhere("U-001", {"pushed.txt": ""})
    fork.git("push", tmp_path / "origin", "theirs-U-001")
    fork.git("branch", "-D", "theirs-U-001")
    fork.commit({"squashed.txt": ""})
    fork.project.report(fork.project.units["U-002"], "passed", evidence={"commit": "--upload-pack=x"})

    summary = fork.work("--json")

    assert fork.note("U-003.files").split() == ["README.md", "pushed.txt", "squashed.txt"]
    assert "This unit builds on U-002, which passed with no commit" in fork.text("U-003.txt")
    assert (summary["product"]["holds"], summary["product"]["untraced"]) == (["U-001", "U-003"], ["U-002"])


def test_a_product_branch_that_the_person_has_checked_out_is_not_moved_under_them(shop):
    shop.work()
    shop.git("switch", shop.product)
    theirs = shop.commit({"polish.txt": ""})
    shop.project.post("/units/U-001/retry")

    product = shop.work("--json", run="touch redone.txt")["product"]

    assert (shop.git("rev-parse", "HEAD"), shop.git("status", "--porcelain")) == (theirs, "")
    assert not product["is_on_branch"]
    assert {"polish.txt", "redone.txt"} < set(shop.files(product["commit"]))

    shop.git("switch", "main")
    shop.commit({"later.txt": ""})
    assert "is not in the product. Once merged, the verification" in shop.work(verify="test ! -e later.txt", code=1)
    assert shop.git("rev-parse", shop.product) == product["commit"]
    shop.work()
    assert "later.txt" in shop.files()


def test_code_that_git_ignores_cannot_pass_a_unit_and_the_agent_is_told(shop):
    shop.commit({".gitignore": "lib/\n*.gen\n"})
    write = "mkdir -p lib a/新; echo code | tee lib/$DEVLOOP_UNIT a/新/x.gen > $DEVLOOP_UNIT.txt"
    mend = "test -f a/新/x.gen && git add --force lib"
    coder = f'if grep -q "without what git ignores: .*lib/"; then {mend}; else {write}; fi'

    shop.work("--attempts", 2, run=coder, verify='test -f "lib/$DEVLOOP_UNIT"')

    assert [name for name in shop.files() if "/" in name] == [f"lib/{key}" for key in UNITS]


def test_what_the_verification_commits_is_dropped(shop):
    shop.work(verify="touch $DEVLOOP_UNIT.litter; git add .; git commit -m Litter")

    assert shop.files() == ["README.md", *(f"{key}.txt" for key in UNITS)]


def test_the_files_of_a_repository_that_the_agent_makes_inside_reach_the_product(shop):
    inner = "git init -q $DEVLOOP_UNIT; (cd $DEVLOOP_UNIT; touch code; git init -q deep; touch deep/code; eval $THEN)"
    coder = f"""
        [ $DEVLOOP_UNIT = U-001 ] || THEN='git add code && git commit -m Inner'
        {inner}
        [ $DEVLOOP_UNIT != U-003 ] || (git add . && git commit -m Outer)"""

    shop.work("--attempts", 1, run=coder)

    assert shop.files() == ["README.md", *(f"{key}/{name}" for key in UNITS for name in ("code", "deep/code"))]
