import pytest
from textual.events import Paste

from rereview.actions.desk.loading import first_overview
from rereview.screens.base.keymap import key_id, keys_of, scopes
from rereview.screens.board.screen import BoardScreen
from rereview.screens.desk.screen import DeskScreen
from rereview.workspace.context import Workspace
from tests.reviewing import V2, V3, Cli, first_version, second_version, started
from tests.screens.driving import driving

HOSTILE = "list[int] [/x] \x1b]0;t\x07 \u202eevil"


def desk(repo, size=(160, 48), **options):
    return driving(lambda: DeskScreen(Workspace.open(repo.path), "up", **options), size)


async def test_brief_diff_and_finding_stand_side_by_side(repo):
    cli = second_version(repo)
    cli("brief", "up", cli.file("# Retry uploads\n\nNever retry 4xx.\n"))
    async with desk(repo) as ui:
        await ui.keys("J")
        for words in ("Brief r2 (changed)", "+ Never retry 4xx.", "v1 → v2", "Capped at 30"):
            assert words in ui.text
        assert "- return 2**attempt" in ui.text and "+ return min(2**attempt, 30)" in ui.text
        await ui.keys("K")
        assert str(ui.screen.desk.diff.selection().anchor) == "retry.py:10"
        await ui.keys("D")
        assert "base → v2" in ui.text
        await ui.keys("d", "tab", "left", "enter")
        assert "base → v1" in ui.text and "You are on v1" in ui.text


async def test_at_80_columns_the_brief_folds_away_and_one_key_brings_it(repo):
    second_version(repo)
    async with desk(repo, (80, 24)) as ui:
        assert "Try five times" not in ui.text and "? help" in ui.lines[-1]
        await ui.keys("b")
        assert "Try five times" in ui.text
        await ui.keys("escape", "a")
        assert all(words in ui.text for words in ("superseded", "Assessor", "enter record"))


async def test_nothing_is_preselected_and_the_core_refuses_in_its_own_words(repo):
    cli = second_version(repo)
    async with desk(repo) as ui:
        await ui.keys("J", "a", "enter")
        assert "There is no default" in ui.words and "[x]" not in ui.text and "[1" not in ui.text
        await ui.keys("4", "enter")
        assert "To call F1 'withdrawn' give a note that says why." in ui.words
        assert cli.finding("F1")["assessments"] == []
        await ui.keys("1", "r", "a", "ctrl+u")
        await ui.type("second")
        await ui.keys("enter")
    (assessment,) = cli.finding("F1")["assessments"]
    assert assessment["assessor"] == "second" and assessment["evidence"][-1]["exit_code"] == 0


async def test_a_command_that_the_user_did_not_type_is_shown_before_it_runs(repo):
    cli = second_version(repo)
    for accepted in (repo.path / ".git/rereview/accepted").iterdir():
        accepted.unlink()
    async with desk(repo) as ui:
        await ui.keys("J", "a", "1", "r", "enter")
        assert "Run this command?" in ui.text
        await ui.keys("enter")
        assert cli.finding("F1")["open"]
        await ui.keys("enter", "y")
        assert not ui.app.clipboard
    assert not cli.finding("F1")["open"]


async def test_the_worker_is_asked_for_a_reason(repo, monkeypatch):
    cli = first_version(repo)
    monkeypatch.setenv("REREVIEW_ACTOR", "worker-1")
    async with desk(repo) as ui:
        await ui.keys("A", "enter")
        assert "cannot pass their own work" in ui.words
        await ui.type("Alone")
        await ui.keys("enter")
    assert cli.show()["rounds"][0]["self_review"] == "Alone"


async def test_a_drafted_reason_for_passing_own_work_is_shown_again(repo, monkeypatch):
    second_version(repo)
    monkeypatch.setenv("REREVIEW_ACTOR", "worker-1")
    async with desk(repo) as ui:
        await ui.keys("J", "a", "1", "h", "enter")
        await ui.type("Alone")
        await ui.keys("escape", "a")
        assert "Own work Alone" in ui.words


async def test_the_desk_stays_on_its_version_and_will_not_approve_it_late(repo):
    cli = first_version(repo)
    async with desk(repo) as ui:
        await ui.keys("A")
        cli.work({"retry.py": V2})
        await ui.keys("enter")
        assert "v1 is no longer the latest" in ui.words
        await ui.keys("escape")
        await ui.sees("You are on v1; v2 by worker-1 is newer")
    assert cli.show()["rounds"] == []


async def test_one_key_submits_a_working_tree_that_differs(repo):
    cli = first_version(repo)
    repo.write({"retry.py": V3})
    async with desk(repo) as ui:
        await ui.sees("The working tree differs from v1")
        await ui.keys("S")
        assert "base → v2" in ui.text and "differs" not in ui.text
    assert len(cli.show()["versions"]) == 2


async def test_a_deleted_record_is_red_at_the_desk_and_on_top_of_the_handoff(repo, tmp_path):
    cli = first_version(repo)
    cli("reject", "up", "--message", "MARK-1")
    async with desk(repo) as ui:
        (repo.path / ".rereview/cycles/default/up/review-cycle-1.md").unlink()
        await ui.sees("(record-missing)")
        row = next(y for y, text in enumerate(ui.lines) if "⚠" in text)
        style = ui.screen.get_style_at(3, row)
        red, green, blue = style.color.triplet
        assert style.bold and red > 2 * max(green, blue)
        await ui.keys("H")
        assert "⚠ up:" in ui.lines[2] and "not handed over yet" in ui.text
        await ui.keys("s", "ctrl+u")
        await ui.type(str(tmp_path / "p.md"))
        await ui.keys("enter")
        assert "✓ handed over" in ui.text
    saved = (tmp_path / "p.md").read_text()
    assert saved.startswith("**⚠ up:") and "MARK-1" in saved and cli.show()["warnings"] == []


async def test_a_saved_handoff_holds_what_came_in_while_its_name_was_typed(repo):
    cli = first_version(repo)
    cli("reject", "up", "--message", "MARK-1")
    async with desk(repo) as ui:
        await ui.keys("H", "s")
        cli.find("MARK-2")
        await ui.sees("MARK-2")
        await ui.keys("enter")
        assert "✓ handed over" in ui.text
    assert "MARK-2" in (repo.path / ".git/rereview/handoffs/up.md").read_text()


async def test_a_closed_dialog_keeps_its_draft_and_a_saved_one_drops_it(repo):
    cli = first_version(repo)
    async with desk(repo) as ui:
        await ui.keys("c")
        await ui.type("Half")
        await ui.keys("escape", "j", "j", "v", "j", "c")
        await ui.type(" whole")
        await ui.keys("tab", "left", "ctrl+s", "c")
        assert ui.screen.values()["title"] == ""
    finding = cli.finding("F1")
    assert (finding["title"], finding["severity"]) == ("Half whole", "blocker")
    assert finding["location"]["end_line"] == finding["location"]["line"] + 1


async def test_findings_are_amended_and_anchored_anew_and_work_is_sent_back(repo):
    cli = second_version(repo)
    async with desk(repo) as ui:
        await ui.keys("J", "k", "p", "enter", "e")
        await ui.type("!")
        await ui.keys("enter", "M", "tab")
        await ui.type("Start over")
        await ui.keys("ctrl+s")
        assert "Exactly what worker-1 gets" in ui.text and "Start over" in ui.text
    finding = cli.finding("F1")
    assert finding["title"] == "The delay has no cap!" and finding["location"]["status"] == "same"


async def test_a_seen_mark_lasts_until_the_file_changes(repo):
    cli = started(repo)
    cli.work({"a.py": "alpha = 1\n", "b.py": "beta = 1\n"})
    async with desk(repo) as ui:
        await ui.keys("m", "m")
    cli.work({"b.py": "beta = 2\n"})
    async with desk(repo) as ui:
        assert "alpha = 1" not in ui.text and "beta = 2" in ui.text


async def test_the_editor_writes_long_text_and_opens_the_line(repo, tmp_path, monkeypatch):
    editor = tmp_path / "editor"
    editor.write_text(
        f'#!/bin/sh\necho "$@" > {tmp_path}/args\n[ $# = 1 ] && echo LONG > "$1"\ntrue\n'
    )
    editor.chmod(0o755)
    monkeypatch.setenv("EDITOR", str(editor))
    cli = second_version(repo)
    async with desk(repo) as ui:
        await ui.keys("J", "E")
        assert (tmp_path / "args").read_text() == f"+5 {repo.path}/retry.py\n"
        await ui.keys("y", "c", "T", "ctrl+o", "ctrl+s")
        assert ui.app.clipboard == "    return min(2**attempt, 30)"
    assert cli.finding("F3")["body"] == "LONG"


async def test_quitting_decides_nothing(repo):
    cli = first_version(repo)
    before = cli.json("log", "up")
    async with desk(repo) as ui:
        await ui.keys("j", "A", "escape")
        await ui.pilot.press("q")
    assert cli.json("log", "up") == before
    cli("gate", "up", code=3)


async def test_the_desk_as_it_stood_is_read_only(repo):
    cli = second_version(repo)
    raised = next(e["id"] for e in cli.json("log", "up")["events"] if e["kind"] == "finding")
    async with desk(repo, at_event=raised) as ui:
        await ui.keys("j", "f12")
        assert "cannot be changed" not in ui.words
        for key in ("R", "c", "a", "enter"):
            ui.app.clear_notifications()
            await ui.keys(key)
            assert "The past cannot be changed" in ui.words
        assert "base → v1" in ui.text and "read-only" in ui.text and "F2" not in ui.text


async def test_outside_text_is_shown_as_text_on_every_screen(repo):
    cli, path = Cli(repo), HOSTILE.replace("/", "")
    cli("new", "up", "--brief", cli.file(HOSTILE))
    cli.work({path: f"{HOSTILE}\n"})
    cli.find(HOSTILE, "--at", f"{path}:1", "--body", HOSTILE, "--repro", HOSTILE)
    cli.work({path: f"{HOSTILE}!\n"}, "--worker", HOSTILE, "--claim", f"F1={HOSTILE}")
    async with desk(repo) as ui:
        for keys in (["j"], ["a"], ["e"], ["B"], ["A"], ["H"], ["T"], ["y"], ["escape"]):
            await ui.keys(*keys)
            assert "list[int] [/x]" in ui.text and not set("\x1b\x07\u202e") & set(ui.text), keys
            if not isinstance(ui.screen, DeskScreen | BoardScreen):
                await ui.keys("escape")


async def test_a_finding_can_be_raised_on_a_path_that_is_shown_in_symbols(repo):
    cli = started(repo)
    cli.work({"tab\tbed.py": "x = 1\n"})
    async with desk(repo) as ui:
        await ui.keys("G", "c", "T", "enter")
    assert cli.finding("F1")["location"]["path"] == "tab\tbed.py"


async def test_footer_help_and_palette_come_from_the_one_list(repo):
    second_version(repo)
    async with desk(repo, (160, 90)) as ui:
        declared = [key for scope in ui.screen.SCOPES for key in keys_of(scope)]
        commands = list(ui.app.get_system_commands(ui.screen))
        assert [command.title for command in commands] == [key.help for key in declared]
        for key in declared:
            assert hasattr(ui.screen, f"action_{key.action.partition('(')[0]}")
        await ui.keys("question_mark")
        assert all(key.help[:40] in ui.text for key in declared)
        await ui.keys("escape", "colon")
        await ui.type("Request changes")
        await ui.sees("Request changes R")
        await ui.keys("enter")
        await ui.sees("Cannot reject up")


@pytest.mark.parametrize("scope", scopes())
def test_no_two_actions_of_a_screen_share_a_key_or_a_name(scope):
    keys = keys_of(scope) + (keys_of("diff") if scope == "desk" else [])
    pressed = [name for key in keys for name in key.keys.split(",")]
    assert len(set(pressed)) == len(pressed)
    assert len({key_id(scope, key) for key in keys}) == len(keys)


async def test_a_long_or_pasted_line_stays_whole_and_in_view(repo):
    first_version(repo)
    async with desk(repo, (80, 24)) as ui:
        await ui.keys("c")
        ui.app.post_message(Paste("word " * 20 + "\nsecond line\n\nthe END"))
        await ui.sees("second line the END")


async def test_a_finding_whose_code_is_gone_leads_to_where_it_was_removed(repo):
    lines = [f"value_{number} = {number}\n" for number in range(200)]
    cli = started(repo)
    cli.work({"a.py": "".join([*lines[:150], "launch(rockets)\n", *lines[150:]])})
    cli.find("First", "--at", "a.py:3")
    cli.find("Remove this", "--at", "a.py:151")
    cli("reject", "up")
    cli.work({"a.py": "".join(lines)})
    async with desk(repo) as ui:
        await ui.keys("J")
        assert ui.screen.desk.diff.selection().anchor.first == 150


async def test_approving_names_what_no_diff_of_the_whole_change_could_show(repo):
    cli = started(repo)
    cli.work({"logo.png": b"\x89PNG\x00", "a.py": "1\n"})
    cli.find("A nit", "--severity", "note")
    cli("reject", "up")
    cli.work({"a.py": "2\n"})
    cli.assess("F1", "still-open", "--note", "Fine.")
    async with desk(repo) as ui:
        await ui.keys("A")
        assert "Not reviewed: logo.png." in ui.text


@pytest.mark.parametrize("size", [(160, 48), (80, 24)])
async def test_a_desk_that_was_read_ahead_ends_up_the_same(repo, size):
    second_version(repo)
    overview = first_overview(Workspace.open(repo.path), "up", ignore_whitespace=False)
    async with desk(repo, size) as ui:
        expected = ui.text
    async with desk(repo, size, overview=overview) as ui:
        assert ui.text == expected
