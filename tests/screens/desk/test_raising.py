"""Saying things at the desk: questions, suggestions, replies, requirements and messages."""

from rereview.actions.conversation.replying import reply
from rereview.actions.log.ledger import load
from rereview.workspace.context import Workspace
from rereview_core.review.anchors import Anchor
from tests.reviewing import V1, first_version, second_version, started
from tests.screens.desk.test_desk import desk


def stored(repo, label):
    return load(Workspace.open(repo.path), "up").finding(label)


async def test_a_suggestion_starts_from_the_lines_and_shows_as_a_diff(repo):
    cli = first_version(repo)
    async with desk(repo) as ui:
        await ui.keys("tilde", "ctrl+s")
        assert "The lines are as they were" in ui.words
        await ui.keys(*", os")
        assert "as they were" not in ui.words
        assert "- import time" in ui.text and "+ import time, os" in ui.text
        await ui.keys("ctrl+s")
        assert "+ import time, os" in ui.text and "```" not in ui.text
        await ui.keys("e", "tab", "s", "ctrl+s")
    assert cli.finding("F1")["body"] == "```suggestion\nimport time, oss\n```"
    assert cli.finding("F1")["title"] == "Add , os"


async def test_a_question_can_name_several_places_and_the_pane_then_appears(repo):
    first_version(repo)
    async with desk(repo) as ui:
        assert ui.screen.desk.diff.outer_size.width == 128
        await ui.keys("Q", *"Why?", "tab", "tab", "tab", *", retry.py:5-6", "enter")
        assert "Findings · 1 open" in ui.text
    finding = stored(repo, "F1")
    assert (finding.kind, finding.also) == ("question", [Anchor("retry.py", 5, 6)])


async def test_lines_of_the_brief_become_requirements_or_get_a_finding(repo):
    cli = started(repo, "# Retry\n\n- Try **five** times.\n- Never retry\n  a 4xx.\n")
    cli.work({"retry.py": V1})
    async with desk(repo) as ui:
        assert "• Try five times." in ui.text
        await ui.keys("tab", "j", "j", "v", "j", "j", "equals_sign")
        assert "The brief · 0 of 2 met" in ui.text
        await ui.keys("c", *"Vague", "enter")
    assert stored(repo, "F2").title == "Never retry a 4xx."
    assert (stored(repo, "F3").about.kind, stored(repo, "F3").code) == ("brief", "  a 4xx.")


async def test_commit_by_commit_a_finding_goes_on_the_message_or_follows_its_line(repo):
    cli = started(repo)
    first = repo.commit({"retry.py": V1}, "wip\n\nThe BODY of it.")
    repo.commit({"retry.py": f"# Retries.\n\n{V1}"}, "Add a comment")
    cli("submit", "up")
    async with desk(repo) as ui:
        await ui.keys("f")
        assert "The BODY of it." in ui.text and "# Retries." not in ui.text
        await ui.keys("g", "c", *"Say what", "enter")
        await ui.keys("j", "j", "c", *"Unused", "enter", "f")
        assert "Add a comment" in ui.text
        await ui.keys("escape")
        assert "base → v1" in ui.text and "Add a comment" not in ui.text
    assert stored(repo, "F1").about[:2] == ("commit", first)
    assert stored(repo, "F2").anchor == Anchor("retry.py", 3, 3)


async def test_a_deleted_file_takes_a_finding(repo):
    repo.commit({"gone.py": "def needed():\n    return 1\n"})
    cli = started(repo)
    repo.git("rm", "-q", "gone.py")
    cli("submit", "up")
    async with desk(repo) as ui:
        await ui.keys("G", "c", *"Keep", "enter")
        assert "the deleted gone.py" in ui.words
    assert stored(repo, "F1").about[:2] == ("deleted", "gone.py")


async def test_a_question_of_the_worker_comes_first_and_is_answered_in_its_thread(repo):
    cli = second_version(repo)
    reply(Workspace.open(repo.path).acting_as("worker-1"), "up", "Is `30` fine?", "F1", "asks")
    async with desk(repo) as ui:
        assert "1 asked" in ui.lines[1] and "worker-1 asks: Is 30 fine?" in ui.text
        await ui.keys("r", *"Yes", "ctrl+j", *"go on", "enter")
        assert "asked" not in ui.lines[1] and "reviewer says: Yes" in ui.text
    assert cli.finding("F1")["thread"][-1]["text"] == "Yes\ngo on"


async def test_approving_names_what_was_passed_over_and_takes_a_message(repo):
    cli = started(repo)
    cli.work({"retry.py": V1, "tests/test_retry.py": "assert delay <= 30\n"})
    cli.find("A nit", "--severity", "minor", "--at", "retry.py:1")
    cli("reject", "up")
    cli.work({"tests/test_retry.py": "assert delay > 0\n"})
    async with desk(repo) as ui:
        assert "1 edit to tests · 1 unasked change" in ui.lines[1]
        await ui.keys("percent_sign")
        assert "│ -assert delay <= 30" in ui.text and "│ +assert delay > 0" in ui.text
        await ui.keys("escape", "3", "enter", "A")
        for words in (
            "Tests were edited: tests/test_retry.py",
            "1 change that no finding asked for: tests/test_retry.py:1",
            "Not marked as seen: retry.py",
            "F1 minor A nit",
        ):
            assert words in ui.words
        await ui.keys(*"Thanks", "enter")
    assert load(Workspace.open(repo.path), "up").verdicts[-1].message == "Thanks"


async def test_the_selected_lines_stay_in_view_above_every_form_on_a_small_screen(repo):
    cli = started(repo)
    cli.work({"a.py": "".join(f"value_{number} = 0\n" for number in range(1, 60))})
    cli.find("Anything")
    async with desk(repo, (80, 24)) as ui:
        await ui.keys("3", "0", "j", "v", "j", "j")
        for key in ("c", "Q", "tilde", "r", "e"):
            await ui.keys(key)
            assert "esc close" in ui.text, key
            assert all(f"{n} + value_{n} = 0" in ui.text for n in (31, 32, 33)), ui.text
            await ui.keys("escape")


async def test_a_draft_is_announced_and_does_not_outlive_its_version(repo):
    cli = first_version(repo)
    async with desk(repo) as ui:
        await ui.keys("c", *"Hm", "escape", "c")
        assert "Your draft is back" in ui.text
        await ui.keys("escape")
    cli.work({"retry.py": f"{V1}# more\n"})
    async with desk(repo) as ui:
        await ui.keys("c")
        assert ui.screen.values()["title"] == "" and "draft" not in ui.text


async def test_the_brief_shows_how_each_requirement_stands(repo):
    cli = started(repo, "# Retry\n\n- [ ] Try **five**\n  times.\n- [x] Wait.\n- Log.\n- Rest.\n")
    for text in ("Try **five** times.", "Wait.", "Log."):
        cli("require", "up", text)
    cli.work({"retry.py": V1})
    cli.assess("F3", "waived", "--note", "Later.")
    async with desk(repo) as ui:
        cli.assess("F1", "met", "--cite", "retry.py:1")
        await ui.sees("✓ Try five")
        assert all(words in ui.text for words in ("☐ Wait.", "- Log.", "• Rest."))
        await ui.keys("u")
        assert "☐ Try five" in ui.text


async def test_a_finding_on_a_message_shows_its_commit_and_is_decided_there(repo):
    cli = started(repo)
    repo.commit({"retry.py": V1}, "wip\n\nThe BODY of it.")
    cli("submit", "up")
    cli.find("Anything", "--at", "retry.py:1")
    async with desk(repo) as ui:
        await ui.keys("f", "g", "c", *"Say what", "enter")
    cli("reject", "up")
    cli.work({"more.py": "x = 1\n"})
    async with desk(repo) as ui:
        frame = ui.screen.desk
        await ui.keys("J")
        assert frame.commit.subject == "wip" and "1 fixed" in ui.text
        await ui.keys("escape")
        assert frame.commit is None
        await ui.keys("K", "J", "3")
        assert frame.commit.subject == "wip"
        assert "[x] the commit's message is unchanged" in ui.words
        await ui.keys(*"No", "enter")
        assert frame.commit is None and "1 of 2 assessed" in ui.text


async def test_a_line_of_one_commit_is_no_part_of_a_finding_on_its_message(repo):
    repo.commit({"a.py": "one\ncheck()\ntwo\n"})
    cli = started(repo)
    repo.commit({"a.py": "one\ntwo\n"}, "wip")
    cli("submit", "up")
    async with desk(repo) as ui:
        await ui.keys("f", "g", "]", "c", *"Say what")
        assert "About these removed lines" in ui.text
        await ui.keys("shift+tab", "right", "enter", "D")
        assert ui.screen.desk.commit is None
    assert stored(repo, "F1").about and stored(repo, "F1").body == ""
    cli("reject", "up")
    cli.work({"a.py": "zero\none\ntwo\n"})
    async with desk(repo) as ui:
        await ui.keys("g", "j", "j", "1", "c")
        assert "These are one commit's lines" in ui.words
        await ui.keys("enter")
    assert stored(repo, "F1").open


async def test_removed_lines_bear_the_mark_of_their_finding(repo):
    repo.commit({"a.py": "one\ncheck()\ntwo\n"})
    cli = started(repo)
    cli.work({"a.py": "one\ntwo\ndebug()\nthree\n"})
    cli.find("Drop this", "--at", "a.py:3")
    async with desk(repo) as ui:
        await ui.keys("g", "j", "j", "c", *"Keep this", "enter")
        assert "●  2 - check()" in ui.text and "●  2   two" not in ui.text
    cli("reject", "up")
    cli.work({"a.py": "one\ntwo\nthree\n"})
    async with desk(repo) as ui:
        assert "▶  3 - debug()" in ui.text and "▶ F1 Drop this" in ui.text
