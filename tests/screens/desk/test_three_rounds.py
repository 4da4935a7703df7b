from rereview.screens.board.starting import WelcomeScreen
from rereview.workspace.context import Workspace
from tests.reviewing import V1, V2, V3, Cli
from tests.screens.driving import driving
from tests.support import Repo


async def test_three_rounds_by_keyboard_with_the_worker_in_another_worktree(repo, tmp_path):
    repo.git("switch", "-qc", "up")
    repo.commit({"retry.py": V1}, "Retry uploads\n\nWait at most 30 seconds.")
    repo.git("worktree", "add", "-q", "-b", "lane", tmp_path / "lane")
    worker = Cli(Repo(tmp_path / "lane"))

    async with driving(lambda: WelcomeScreen(Workspace.open(repo.path))) as ui:

        async def raise_on(text, title):
            await ui.keys("g", "slash")
            await ui.type(text)
            await ui.keys("enter", "c")
            await ui.type(title)
            await ui.keys("enter")

        async def next_version(files, *claims):
            await ui.keys("escape")
            label = worker.json("show", "up")["versions"][-1]["label"]
            worker.work(files, *claims)
            await ui.sees(f"You are on {label}")
            await ui.keys("V")

        await ui.keys("enter")
        assert "Found 1 commit" in ui.text and "Wait at most 30 seconds." in ui.text
        await ui.keys("enter")
        assert "base → v1" in ui.text
        await raise_on("2**", "No cap")
        await raise_on("send().ok", "No timeout")
        await ui.keys("R", "enter")
        assert "Exactly what the worker gets" in ui.text
        await ui.keys("w")
        await ui.type("agent")
        await ui.keys("enter", "y")
        first = ui.app.clipboard
        assert first.index("No cap") < first.index("No timeout") < first.index("Wait at most")
        assert "At retry.py:5 in v1" in first and "--worker agent" in first

        await next_version({"retry.py": V2}, "--claim", "F1=Capped")
        assert "v1 → v2" in ui.text and "0 of 2 assessed" in ui.text
        await ui.keys("A")
        assert "F1 and F2 still need a decision" in ui.words
        await ui.keys("enter")
        assert "agent claims" in ui.words
        await ui.keys("a", "1", "h", "enter")
        assert ui.screen.desk.findings.selected.label == "F2"
        await ui.keys("a", "3", "n")
        await ui.type("Untouched")
        await ui.keys("enter", "R", "enter", "y")
        second = ui.app.clipboard
        assert "No timeout" in second and "Untouched" in second and "No cap" not in second

        await next_version({"retry.py": V3})
        await ui.keys("C", "a", "1", "h", "enter", "A", "enter")
        assert "reviewer approved v3" in ui.text and "⚠" not in ui.text

    worker("gate", "up")
    shown = worker.show()
    assert [r["verdict"] for r in shown["rounds"]] == ["changes_requested"] * 2 + ["approved"]
    told = [[a["transition"] for a in finding["assessments"]] for finding in shown["findings"]]
    assert told == [["fixed", "holds"], ["still-open", "fixed"]]
    store, events = Workspace.open(repo.path).store, worker.json("log", "up")["events"]
    handed = [store.blob(e["data"]["prompt"]).decode() for e in events if e["kind"] == "handoff"]
    assert handed == [first, second]
