"""Terminals with few colours, and keyboards with other letters."""

import pytest
from textual import events

from rereview.screens.base.layouts import latin_twin
from rereview.screens.desk.screen import DeskScreen
from rereview.workspace.config.preferences import config_path
from rereview.workspace.context import Workspace
from tests.reviewing import first_version, second_version
from tests.screens.driving import driving


def desk(repo):
    return driving(lambda: DeskScreen(Workspace.open(repo.path), "up"), (120, 35))


def configure(text):
    config_path().parent.mkdir(parents=True)
    config_path().write_text(text)


async def press(ui, letters):
    for letter in letters:
        ui.app.post_message(events.Key(letter, letter))
        await ui.settle()


@pytest.mark.parametrize(("theme", "no_color"), [("light", "1"), ("ansi-dark", "")])
async def test_text_is_on_the_terminals_own_ground_in_one_of_its_colours(
    repo, monkeypatch, theme, no_color
):
    second_version(repo)
    configure(f'theme = "{theme}"')
    monkeypatch.setenv("NO_COLOR", no_color)
    used = set()
    async with desk(repo) as ui:
        for key in ("j", "c", "escape", "H", "escape", "T", "escape", "escape", "?"):
            await ui.keys(key)
            strips = ui.screen._compositor.render_strips()
            styles = {piece.style for strip in strips for piece in strip if piece.text.strip()}
            assert {style.bgcolor.name for style in styles if style.bgcolor} == {"default"}, key
            used |= {style.color.name for style in styles if style.color}
    assert used == {"default", *([] if no_color else ["red", "green", "yellow", "cyan", "magenta"])}


async def test_other_scripts_act_by_their_place_and_are_typed_as_they_are(repo):
    cli = first_version(repo)
    async with desk(repo) as ui:
        await press(ui, "ก")
        await ui.sees("Switch the keyboard to a Latin layout")
        await press(ui, "оξссон")
        await ui.keys("enter")
    assert (cli.finding("F1")["title"], cli.finding("F1")["location"]["line"]) == ("сон", 3)
    assert [*map(latin_twin, "ФъЪςבㅊ")] == [*"A]}wcc"]


async def test_a_users_key_wins_over_a_default_that_came_later(repo):
    first_version(repo)
    configure('[keys]\ndesk.raise = "#"\n')
    async with desk(repo) as ui:
        await ui.keys("#")
        assert "New finding" in ui.text
