from subprocess import DEVNULL, Popen

from rereview.actions.checks.running import run_checks
from rereview.screens.board.screen import BoardScreen
from rereview.screens.board.starting import WelcomeScreen
from rereview.workspace.context import Workspace
from tests.reviewing import V2, Cli, first_version
from tests.screens.driving import driving
from tests.support import EXECUTABLE


async def test_the_board_shows_lanes_turns_and_warnings_and_follows_the_store(repo):
    cli = first_version(repo)
    cli("new", "other", "--brief", cli.file("Something else"))
    cli("reject", "up", "--message", "Fix it.")
    async with driving(lambda: BoardScreen(Workspace.open(repo.path)), (80, 24)) as ui:
        assert "planned  2" in ui.text and "⚠" not in ui.text
        cli.work({"retry.py": V2})
        await ui.sees("⚠ not-delivered")
        assert "your turn   1 open" in ui.text
        await ui.keys("slash")
        await ui.type("warning")
        assert "1 of 2 reviews" in ui.text and "other" not in ui.text
        assert "submitted v2 without being handed round 1" in ui.words
        await ui.keys("enter", "enter")
        assert "v1 → v2" in ui.text
        await ui.keys("escape", "escape")
        assert "other" in ui.text


def board(repo, size=(120, 35)):
    return driving(lambda: BoardScreen(Workspace.open(repo.path)), size)


async def test_missions_stand_together_and_finished_reviews_wait_behind_a_key(repo):
    cli = first_version(repo)
    repo.commit()
    cli("submit", "up")
    cli("approve", "up")
    for name in ("login/form", "login/tokens", "dropped"):
        cli("new", name, "--brief", cli.file(f"About {name}"))
    cli("move", "login/form", "blocked", "--reason", "Waits for the [design]")
    cli("move", "login/tokens", "canceled")
    cli("move", "dropped", "canceled")
    async with board(repo) as ui:
        assert "login/  1 of 2 finished" in ui.text and "Waits for the [design]" in ui.text
        assert "approved  1" in ui.text and "About dropped" not in ui.text
        repo.git("switch", "-q", "main")
        repo.git("merge", "-q", "--squash", "work")
        repo.git("commit", "-qm", "Squashed")
        await ui.sees("3 finished reviews (1 merged, 2 canceled). f shows them.")
        await ui.keys("f")
        assert "merged into main" in ui.text and "About dropped" in ui.text


async def test_an_unanswered_dispute_is_the_reviewers_turn(repo):
    cli = first_version(repo)
    cli.find("The delay has no cap")
    cli("reject", "up")
    cli.hand_off()
    cli("reply", "up", "The caller caps it.", "--on", "F1", "--dispute", "--as", "worker-1")
    [row] = cli.json("list")["reviews"]
    assert (row["flag"], row["turn"]) == ("disputed", "reviewer")
    async with board(repo) as ui:
        assert "your turn" in ui.text and "worker-1 disputes F1: The caller caps it." in ui.text
        cli("reply", "up", "Not every caller.", "--on", "F1")
        assert cli.json("list")["reviews"][0]["turn"] == "worker"


async def test_a_version_that_a_check_sent_back_is_the_workers_turn(repo):
    cli = first_version(repo)
    cli.find("The delay has no cap", "--repro", "grep -q min retry.py")
    cli("accept", "grep -q min retry.py")
    cli("reject", "up")
    cli.hand_off()
    cli.work({"other.py": ""}, "--claim", "F1=Capped it")
    async with board(repo) as ui:
        assert "your turn" in ui.text
        run_checks(Workspace.open(repo.path), "up", may_bounce=True)
        await ui.sees("A check failed on v2")
        assert "(bounced)" in ui.text and "worker-1" in ui.text and "your turn" not in ui.text
    [row] = cli.json("list")["reviews"]
    assert (row["lane"], row["flag"], row["turn"]) == ("for_review", "bounced", "worker")


async def test_a_worker_is_shown_as_waiting_only_while_its_process_lives(repo):
    first_version(repo)
    command = [EXECUTABLE, "wait", "up", "--worker", "worker-1"]
    async with board(repo) as ui:
        await ui.keys("slash")  # Someone is typing, so the call leaves the board on show.
        with Popen(command, cwd=repo.path, stdout=DEVNULL, stderr=DEVNULL) as worker:
            try:
                await ui.sees("[waiting]")
                assert "worker-1 is waiting for the reviewer" in ui.text
            finally:
                worker.kill()
        for _ in range(200):
            if "waiting" not in ui.text:
                break
            await ui.pilot.pause(0.05)
        assert "waiting" not in ui.text and "your turn" in ui.text


async def test_the_agent_is_sent_the_handoff_and_its_death_is_shown(repo, tmp_path):
    cli, gate = first_version(repo), tmp_path / "gate"
    cli("reject", "up", "--message", "Cap the delay.")
    agent = f"grep Cap; until test -e {gate}; do sleep .1; done; echo out of credit; exit 7"
    (repo.path / ".git/rereview/config.toml").write_text(f"agent = '{agent}'\n")
    async with board(repo) as ui:
        await ui.keys("@", "enter")
        await ui.sees("[running]")
        gate.touch()
        await ui.sees("[exited 7]")
        assert "│ out of credit" in ui.text and "1 for you" in ui.text


async def test_a_loop_is_started_and_stopped_and_one_that_fails_needs_the_reviewer(repo, tmp_path):
    first_version(repo)
    reviewer = f"until test -e {tmp_path / 'gate'}; do sleep .1; done; exit 5"
    (repo.path / ".git/rereview/config.toml").write_text(f"reviewer = '{reviewer}'\n")
    async with board(repo) as ui:
        await ui.keys("&", "enter")
        await ui.sees("[reviewing]")
        assert "for you" not in ui.text
        await ui.keys("&", "y")
        await ui.sees("Stopped the work on up")
        (tmp_path / "gate").touch()
        await ui.keys("&", "enter")
        await ui.sees("[needs you]")


async def test_with_no_agent_set_none_is_chosen_and_the_form_says_what_to_do(repo):
    first_version(repo)
    async with board(repo) as ui:
        await ui.keys("@", "enter")
        assert "No coding agent is set" in ui.words


async def test_sync_asks_before_it_publishes_uncommitted_work(repo, tmp_path):
    first_version(repo)
    repo.git("init", "-q", "--bare", tmp_path / "origin.git")
    repo.git("remote", "add", "origin", tmp_path / "origin.git")
    async with board(repo) as ui:
        await ui.keys("Y")
        assert "may hold secrets" in ui.words
        await ui.keys("escape")
        await ui.sees("Withheld")
        await ui.keys("escape", "Y", "y")
    assert "Withheld" not in Cli(repo)("sync").stderr


async def test_a_start_that_is_refused_makes_no_review_and_keeps_the_form(repo):
    repo.write({"a.py": "a\n"})
    (repo.path / ".git/MERGE_HEAD").write_text(repo.git("rev-parse", "HEAD"))
    async with driving(lambda: WelcomeScreen(Workspace.open(repo.path))) as ui:
        await ui.keys("enter", "enter")
        assert "A merge is under way" in ui.words
        assert Cli(repo).json("list")["reviews"] == []
        (repo.path / ".git/MERGE_HEAD").unlink()
        await ui.keys("enter")
        assert "base → v1" in ui.text


async def test_outside_a_repository_only_the_demo_is_offered():
    async with driving(lambda: WelcomeScreen(None), (80, 24)) as ui:
        assert "Play a demo" in ui.text and "present changes" not in ui.text
